#include "validate/rigs/real_rig.hpp"

#include <algorithm>
#include <deque>

#include <fmt/format.h>
#include <unistd.h>

#include "sim/files/files.hpp"
#include "sim/text.hpp"
#include "validate/launch/child.hpp"
#include "validate/launch/real_binding.hpp"
#include "validate/rigs/real_placement.hpp"

namespace tryst {
namespace {

/// Exists only if the launcher asks for it.
class Hostfile {
 public:
  Hostfile(const Launcher& launcher, const Placement& placement) {
    if (launcher.command.find("{hostfile}") == std::string::npos) return;
    const std::string text = hostfile_text(launcher, placement);
    path_ = std::filesystem::temp_directory_path() / "tryst-hosts-XXXXXX";
    close(mkstemp(path_.data()));
    write_atomically(path_, text);
  }
  Hostfile(const Hostfile&) = delete;
  Hostfile& operator=(const Hostfile&) = delete;
  ~Hostfile() { unlink(path_.c_str()); }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// The lines of a launch that are not records. The first errors are the cause, and the last ones
/// the launcher's summary, so a flood loses its middle.
class Chatter {
 public:
  void add(std::string_view line) {
    if (trim(line).empty()) return;
    if (lines_.size() == 2 * kept) {
      lines_.erase(lines_.begin() + kept);
      ++left_out_;
    }
    lines_.emplace_back(line);
  }

  std::string text() const {
    std::string text;
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      if (i == kept && left_out_ > 0)
        text += fmt::format("\n  ({} more)", counted(left_out_, "line"));
      text += "\n  | " + lines_[i];
    }
    return text;
  }

 private:
  static constexpr std::size_t kept = 30;

  std::deque<std::string> lines_;
  std::int64_t left_out_ = 0;
};

/// One launch: hands the plan to the runner, and takes down its results.
class Conversation {
 public:
  Conversation(const Launcher& launcher, const Plan& plan, const WantedPlacement& wanted,
               SampleLog* log)
      : launcher_(launcher),
        plan_(plan),
        wanted_(wanted),
        log_(log),
        plan_text_(format_plan(plan)),
        hostfile_(launcher, wanted.placement),
        command_(launch_command(launcher, wanted.placement, hostfile_.path()) +
                 runner_options(plan)),
        child_({"/bin/sh", "-c", command_}, timeout(), interrupts_) {}

  Measurement run() {
    while (const auto line = child_.read_line()) {
      if (holds_record(*line)) {
        hear(*line);
      } else {
        chatter_.add(*line);
      }
    }
    if (child_.has_timed_out()) {
      fail(fmt::format("did not end within {} (--timeout)", to_string(timeout())));
    }
    if (const int status = child_.finish(); status != 0) {
      fail(fmt::format("failed with exit status {}", status));
    }
    if (!has_ended_) fail("ended without its results");
    if (const std::string words = chatter_.text(); !words.empty()) {
      measurement_.warnings.push_back("The real run printed:" + words);
    }
    return measurement_;
  }

 private:
  Time timeout() const {
    return launcher_.timeout.value_or(default_launch_timeout + plan_.sampling.budget);
  }

  void hear(std::string_view line) {
    Record heard;
    try {
      heard = parse_record(line);
      add_record(measurement_.results, heard);
    } catch (const InputError& error) {
      fail(fmt::format("gave results that cannot be read ({})", error.what()));
    }
    if (log_) log_->add(plan_, heard);
    if (const auto* start = std::get_if<record::Start>(&heard)) {
      check_world_size(*start);
    } else if (std::holds_alternative<record::More>(heard)) {
      send_more();
    } else if (std::holds_alternative<record::Cases>(heard)) {
      if (std::ssize(measurement_.results.sites) != plan_.ranks) fail("did not place every rank");
      measurement_.placement = real_placement(measurement_.results.sites, launcher_.hosts, wanted_);
    } else if (std::holds_alternative<record::End>(heard)) {
      has_ended_ = measurement_.results.cases.size() == plan_.cases.size();
    }
  }

  void check_world_size(const record::Start& start) {
    if (start.ranks == plan_.ranks) return;
    const std::string hint =
        start.ranks > 1
            ? ""
            : fmt::format("; the launcher needs {{n}}, and must be that of {} (see --mpi)",
                          start.library);
    fail(fmt::format("has a world of {} instead of {}{}", counted(start.ranks, "rank"), plan_.ranks,
                     hint));
  }

  void send_more() {
    constexpr std::size_t line_length = 16'000;
    const std::string_view line = std::string_view(plan_text_).substr(sent_, line_length);
    sent_ += line.size();
    child_.write_line(line);
  }

  [[noreturn]] void fail(const std::string& what) {
    child_.finish();
    throw RealRunError(fmt::format("the real run {}\n  $ {}{}", what, command_, chatter_.text()));
  }

  const Launcher& launcher_;
  const Plan& plan_;
  const WantedPlacement& wanted_;
  SampleLog* log_;
  std::string plan_text_;
  std::size_t sent_ = 0;
  Chatter chatter_;
  Measurement measurement_;
  bool has_ended_ = false;

  // In this order, so that an interrupt takes effect once the processes and the file are gone.
  DeferredInterrupts interrupts_;
  Hostfile hostfile_;
  std::string command_;
  Child child_;
};

}  // namespace

Measurement RealRig::measure(const Plan& plan, const WantedPlacement& wanted) {
  Plan bound = plan;
  if (!bound.binding) bound.binding = launcher_.binding;
  Measurement measurement = Conversation(launcher_, bound, wanted, log_).run();
  for (std::size_t rank = 0; rank < bound.slots.size(); ++rank)
    measurement.placement[rank].slot = bound.slots[rank];
  if (const auto warning = unbound_warning(bound, measurement.results.sites))
    measurement.warnings.push_back(*warning);
  warn_of_oversubscription(measurement);
  return measurement;
}

}  // namespace tryst
