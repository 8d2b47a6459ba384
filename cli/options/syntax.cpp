#include "cli/options/syntax.hpp"

#include <algorithm>
#include <iomanip>
#include <map>
#include <optional>
#include <sstream>
#include <utility>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst::cli {
namespace {

/// Shows an option's value by name, without CLI11's notes on types and counts.
struct PlainHelp : CLI::Formatter {
  std::string make_option_opts(const CLI::Option* option) const override {
    if (option->get_positional() || option->get_expected_max() == 0) return "";
    return " " + option->get_type_name() + (option->get_required() ? " (required)" : "");
  }
};

void add_option(CLI::App& app, const Option& option) {
  const bool is_named = option.names.starts_with('-');
  if (is_named && option.value_name.empty()) {
    app.add_flag_callback(option.names, [&option] { option.read(""); }, option.help);
    return;
  }
  const auto read_all = [&option](const CLI::results_t& values) {
    const Location where{std::string(split_words(option.names, ",").back())};
    for (const std::string& value : values) located(where, [&] { option.read(value); });
    return true;
  };
  CLI::Option* added = app.add_option(option.names, CLI::callback_t(read_all), option.help);
  added->type_name(option.value_name)->required(option.is_required && !option.read_program);
  if (is_named) added->take_all();
  if (option.is_in_order) added->trigger_on_parse();
  if (option.takes_many) added->expected(1, -1)->allow_extra_args();
}

[[noreturn]] void reject_extra(const CLI::App& app, const std::string& word) {
  std::vector<std::string> names;
  if (word.starts_with('-')) {
    for (const CLI::Option* option : app.get_options()) {
      for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
    }
  } else {
    for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  }
  if (names.empty()) throw InputError(fmt::format("\"{}\" is one argument too many", word));
  const std::vector<std::string_view> known(names.begin(), names.end());
  throw InputError(fmt::format("unknown {} \"{}\"; {}",
                               word.starts_with('-') ? "option" : "command", word,
                               suggest(word, known)));
}

}  // namespace

std::size_t position_among(std::string_view text, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, to_lower(text));
  if (found != names.end()) return found - names.begin();
  throw InputError(fmt::format("\"{}\" is unknown; {}", text, suggest(text, names)));
}

class Syntax::Parser {
 public:
  Parser(const Syntax& top, const std::string& version) : app_(top.summary_, top.name_) {
    constexpr std::size_t help_column = 30;
    app_.formatter(std::make_shared<PlainHelp>());
    app_.get_formatter()->column_width(help_column);
    app_.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app_.group("Commands")->allow_extras()->require_subcommand(0, 1);
    app_.set_help_flag("-h,--help", "Print this help");
    app_.set_version_flag("--version", top.name_ + " " + version, "Print the version");
    describe(app_, top);
  }

  ExitStatus run(std::span<char*> arguments) {
    const auto dashes = std::ranges::find(arguments, std::string_view("--"));
    if (dashes != arguments.end() && takes_program(arguments)) {
      program_.emplace(dashes + 1, arguments.end());
      arguments = {arguments.begin(), dashes};
    }
    try {
      app_.parse(static_cast<int>(arguments.size()), arguments.data());
    } catch (const CLI::Success& request) {
      app_.exit(request);
      return ExitStatus::done;
    } catch (const CLI::ParseError& error) {
      throw InputError(fmt::format("{}; see --help", error.what()));
    }
    for (const CLI::App* app = &app_;; app = app->get_subcommands().front()) {
      if (app->remaining_size() > 0) reject_extra(*app, app->remaining().front());
      if (const Syntax& syntax = *syntaxes_.at(app); syntax.action_) return act(*app, syntax);
      if (app->get_subcommands().empty()) {
        throw InputError("a command is needed\n\n" + std::string(trim(app_.help())));
      }
    }
  }

 private:
  bool takes_program(std::span<char*> arguments) const {
    const Syntax* command = syntaxes_.at(&app_);
    for (const char* word : arguments.subspan(1)) {
      const auto named = std::ranges::find(command->commands_, word, &Syntax::name_);
      if (named == command->commands_.end()) break;
      command = named->get();
    }
    return std::ranges::any_of(command->options_,
                               [](const Option& option) { return option.read_program != nullptr; });
  }

  void read_program(const CLI::App& app, const Option& option) const {
    const bool is_named = app.count(option.names) > 0;
    if (program_ && (is_named || program_->empty())) {
      throw InputError(fmt::format("give either a {} or, after --, a program", option.names));
    }
    if (!program_ && !is_named && option.is_required)
      throw InputError(option.names + " is required; see --help");
    option.read_program(program_.value_or(std::vector<std::string>()));
  }

  ExitStatus act(const CLI::App& app, const Syntax& command) const {
    for (const Option& option : command.options_) {
      if (option.read_program) read_program(app, option);
      if (option.claim) option.claim();
    }
    return command.action_();
  }

  void describe(CLI::App& app, const Syntax& syntax) {
    syntaxes_[&app] = &syntax;
    app.footer("Example:\n  " + syntax.example_);
    for (const Option& option : syntax.options_) add_option(app, option);
    for (const auto& command : syntax.commands_) {
      describe(*app.add_subcommand(command->name_, command->summary_), *command);
    }
  }

  CLI::App app_;
  std::map<const CLI::App*, const Syntax*> syntaxes_;
  std::optional<std::vector<std::string>> program_;
};

Syntax::Syntax(std::string name, std::string summary, std::string example)
    : name_(std::move(name)), summary_(std::move(summary)), example_(std::move(example)) {}

Syntax& Syntax::group(std::string name, std::string summary, std::string example) {
  return *commands_.emplace_back(
      std::make_unique<Syntax>(std::move(name), std::move(summary), std::move(example)));
}

Option& Syntax::each(std::string names, std::string value_name, std::string help,
                     std::function<void(const std::string&)> read) {
  options_.push_back({std::move(names), std::move(value_name), std::move(help), std::move(read)});
  return options_.back();
}

void Syntax::flag(std::string names, bool& field, std::string help) {
  each(std::move(names), "", std::move(help), [&field](const std::string&) { field = true; });
}

Option& Syntax::output(std::string names, std::string value_name, std::string& path,
                       std::string help, OutputKind kind) {
  Option& option = each(std::move(names), std::move(value_name), std::move(help),
                        [&path](const std::string& text) {
                          if (text.empty()) throw InputError("it is empty");
                          if (text.starts_with('-'))
                            throw InputError(
                                fmt::format("it needs a file's name, and got \"{0}\"; write ./{0} "
                                            "for a file of that name, or /dev/stdout",
                                            text));
                          path = text;
                        });
  option.claim = [&path, kind, name = option.names.substr(0, option.names.find(','))] {
    if (!path.empty()) claim_output(path, name, kind);
  };
  return option;
}

Option& Syntax::pairs(std::string names, std::string value_name, std::string help,
                      std::function<void(const std::string&, const std::string&)> read) {
  auto split = [form = value_name, read = std::move(read)](const std::string& text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) throw InputError(fmt::format("\"{}\" is not {}", text, form));
    read(std::string(trim(text.substr(0, equals))), std::string(trim(text.substr(equals + 1))));
  };
  return each(std::move(names), std::move(value_name), std::move(help), std::move(split));
}

Option& Syntax::many(std::string names, std::string value_name, std::vector<std::string>& field,
                     std::string help) {
  Option& option = each(std::move(names), std::move(value_name), std::move(help),
                        [&field](const std::string& text) { field.push_back(text); });
  option.takes_many = true;
  return option;
}

ExitStatus Syntax::run(std::span<char*> arguments, const std::string& version) {
  return Parser(*this, version).run(arguments);
}

void Syntax::read(const std::string& line) {
  std::vector<std::string> words{name_};
  std::istringstream stream(line);
  for (std::string word; stream >> std::quoted(word);) words.push_back(word);
  std::vector<char*> arguments;
  arguments.reserve(words.size());
  for (std::string& word : words) arguments.push_back(word.data());

  action_ = [] { return ExitStatus::done; };
  run(arguments, "");
}

}  // namespace tryst::cli
