#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "machine/keys/value.hpp"
#include "sim/files/file_guard.hpp"

// Commands declare their options through this, so that only syntax.cpp has to compile CLI11.
namespace tryst::cli {

/// A command returns one of the first two. The others stand for the errors of sim/error.hpp.
enum class ExitStatus : std::uint8_t {
  done,
  above_max_error,
  bad_input,
  deadlock,
  real_run_failed
};

/// An option such as "-m,--machine", or a positional argument such as "WORKLOAD".
struct Option {
  std::string names;
  /// What the help calls its value. Empty for a flag or a positional argument.
  std::string value_name;
  std::string help;
  /// Called for each value in turn. It may throw an InputError with no location.
  std::function<void(const std::string&)> read;
  bool is_required = false;
  bool takes_many = false;
  bool is_in_order = false;
  /// Set if the option names an output. It is called before the command runs.
  std::function<void()> claim;
  /// Set if a program may stand in its place: it gets the words after "--", if any, last of all.
  std::function<void(std::vector<std::string>)> read_program;

  Option& required() {
    is_required = true;
    return *this;
  }
  /// Options with this are read in the order of the command line, and not one after the other.
  Option& in_order() {
    is_in_order = true;
    return *this;
  }
};

/// The position of `text` among `names`, in any case. Throws an InputError with no location.
std::size_t position_among(std::string_view text, std::span<const std::string_view> names);

/// `names` are those of the enum's values.
template <class Enum>
Enum named_value(std::string_view text, std::span<const std::string_view> names) {
  return static_cast<Enum>(position_among(text, names));
}

/// The declaration of one command, or of a group of them.
class Syntax {
 public:
  Syntax(std::string name, std::string summary, std::string example);

  /// `Command` has `void declare(Syntax&)`, which binds options to its members, and
  /// `ExitStatus run()`. Its first members are made from `members`.
  template <class Command>
  void command(std::string name, std::string summary, std::string example, const auto&... members) {
    const auto command = std::make_shared<Command>(members...);
    Syntax& syntax = group(std::move(name), std::move(summary), std::move(example));
    command->declare(syntax);
    syntax.action_ = [command] { return command->run(); };
  }
  Syntax& group(std::string name, std::string summary, std::string example);

  void flag(std::string names, bool& field, std::string help);

  /// The field has any type with a Codec. If the option is repeated, the last one counts.
  template <class T>
  Option& option(std::string names, std::string value_name, T& field, std::string help) {
    return each(std::move(names), std::move(value_name), std::move(help),
                [&field](const std::string& text) { field = Codec<T>::read({text}); });
  }
  Option& each(std::string names, std::string value_name, std::string help,
               std::function<void(const std::string&)> read);
  /// Names something that the command writes. Before the command runs, it is refused if it cannot
  /// be written, and from then on it cannot be read.
  Option& output(std::string names, std::string value_name, std::string& path, std::string help,
                 OutputKind kind = OutputKind::file);
  /// For a repeatable option of the form KEY=VALUE.
  Option& pairs(std::string names, std::string value_name, std::string help,
                std::function<void(const std::string&, const std::string&)> read);
  /// Takes all the values that follow, as in `--from A B` or `-- mpirun -n 2 app`.
  Option& many(std::string names, std::string value_name, std::vector<std::string>& field,
               std::string help);

  /// Runs the command that the arguments name, or prints help. Throws InputError.
  ExitStatus run(std::span<char*> arguments, const std::string& version);
  /// Only reads the options, for a syntax with no commands. Double quotes keep a word together.
  void read(const std::string& line);

  /// The command's standard output is data, into which no program may print.
  void reserve_output() { is_output_reserved_ = true; }
  bool is_output_reserved() const { return is_output_reserved_; }

  const std::string& name() const { return name_; }
  const std::string& summary() const { return summary_; }
  const std::string& example() const { return example_; }
  const std::vector<Option>& options() const { return options_; }
  const std::vector<std::unique_ptr<Syntax>>& commands() const { return commands_; }

 private:
  class Parser;

  std::string name_;
  std::string summary_;
  std::string example_;
  std::vector<Option> options_;
  std::vector<std::unique_ptr<Syntax>> commands_;
  std::function<ExitStatus()> action_;
  bool is_output_reserved_ = false;
};

}  // namespace tryst::cli
