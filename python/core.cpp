// The module tryst._core: it runs a command line within Python's process, and keeps what it says.

#include <chrono>
#include <future>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include <dlfcn.h>
#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "cli/execute.hpp"
#include "sim/cancellation.hpp"
#include "sim/files/installation.hpp"

namespace nb = nanobind;

namespace tryst::python {
namespace {

/// A user's names and files need not be UTF-8.
nb::str decoded(const std::string& text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

struct Transcript final : cli::Console {
  Transcript(bool redraws, bool wants_chart) : redraws_(redraws), wants_chart_(wants_chart) {}

  void print(std::string_view more) override { text += more; }
  void print_findings(const cli::Findings& findings, bool /*as_json*/) override {
    text += findings.text();
    json = findings.json();
  }
  void print_note(std::string_view note) override {
    const std::scoped_lock lock(mutex_);
    notes_ += note;
  }
  void print_warning(std::string_view warning) override { warnings.emplace_back(warning); }
  void print_error(std::string_view cause) override { error = cause; }
  bool can_redraw() const override { return redraws_; }
  bool shows_charts() const override { return wants_chart_; }
  void show_chart(std::string_view svg) override { chart = svg; }

  std::string take_notes() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(notes_, {});
  }

  std::string text;
  std::string json;
  std::string chart;
  std::string error;
  std::vector<std::string> warnings;

 private:
  bool redraws_;
  bool wants_chart_;
  std::mutex mutex_;
  std::string notes_;
};

/// A command on a thread of its own, which leaves the caller's free to take Python's signals.
class RunningCommand {
 public:
  RunningCommand(std::vector<std::string> words, cli::Console& console)
      : status_(std::async(std::launch::async, [words = std::move(words), &console]() mutable {
          std::vector<char*> arguments;
          arguments.reserve(words.size());
          for (std::string& word : words) arguments.push_back(word.data());
          return cli::execute(arguments, console);
        })) {}
  RunningCommand(const RunningCommand&) = delete;
  RunningCommand& operator=(const RunningCommand&) = delete;

  ~RunningCommand() {
    if (!status_.valid()) return;
    const Cancellation cancellation;
    const nb::gil_scoped_release release;
    status_.wait();
  }

  bool ends_within(std::chrono::milliseconds patience) const {
    const nb::gil_scoped_release release;
    return status_.wait_for(patience) == std::future_status::ready;
  }

  cli::ExitStatus status() { return status_.get(); }

 private:
  std::future<cli::ExitStatus> status_;
};

nb::dict execute(const std::vector<nb::bytes>& arguments, const nb::callable& show_notes,
                 bool can_redraw, bool wants_chart) {
  std::vector<std::string> words{"tryst"};
  for (const nb::bytes& word : arguments) words.emplace_back(word.c_str(), word.size());
  Transcript transcript(can_redraw, wants_chart);
  RunningCommand command(std::move(words), transcript);
  for (bool has_ended = false; !has_ended;) {
    has_ended = command.ends_within(std::chrono::milliseconds(50));
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (const std::string notes = transcript.take_notes(); !notes.empty())
      show_notes(decoded(notes));
  }

  nb::dict outcome;
  outcome["status"] = static_cast<int>(command.status());
  outcome["text"] = decoded(transcript.text);
  outcome["json"] = decoded(transcript.json);
  outcome["chart"] = decoded(transcript.chart);
  outcome["error"] = decoded(transcript.error);
  nb::list warnings;
  for (const std::string& warning : transcript.warnings) warnings.append(decoded(warning));
  outcome["warnings"] = warnings;
  return outcome;
}

std::filesystem::path programs_folder() {
  Dl_info module{};
  dladdr(reinterpret_cast<void*>(&execute), &module);
  return weakly_canonical(std::filesystem::canonical(module.dli_fname).parent_path() /
                          TRYST_PROGRAMS);
}

}  // namespace
}  // namespace tryst::python

NB_MODULE(_core, module) {
  const std::filesystem::path programs = tryst::python::programs_folder();
  tryst::stand_in_for(programs / "tryst");
  module.attr("programs_folder") = programs;
  module.attr("version") = TRYST_VERSION;
  module.def("execute", &tryst::python::execute);
}
