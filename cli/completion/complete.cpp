#include "cli/completion/complete.hpp"

#include <algorithm>

#include "sim/text.hpp"

namespace tryst::cli {
namespace {

/// Follows the words before the cursor through the commands' declarations.
class LineReader {
 public:
  explicit LineReader(const Syntax& top) : syntax_(&top) {}

  void read(std::string_view word) {
    if (word.starts_with('-')) {
      const Option* option = option_named(word);
      awaiting_ = option && !option->value_name.empty() ? option : nullptr;
    } else if (awaiting_) {
      if (!awaiting_->takes_many) awaiting_ = nullptr;
    } else if (const Syntax* command = command_named(word)) {
      syntax_ = command;
    } else if (const Option* argument = next_argument()) {
      if (argument->names == "WORKLOAD") workload_ = word;
      if (!argument->takes_many) ++arguments_read_;
    }
  }

  Completions choices_for(std::string_view typed) const {
    if (typed.starts_with('-')) return option_names();
    if (const Option* option = awaiting_ ? awaiting_ : next_argument()) {
      return vocabulary_of(*option, typed, workload_);
    }
    Completions found;
    for (const auto& command : syntax_->commands()) found.words.push_back(command->name());
    return found.words.empty() ? option_names() : found;
  }

 private:
  const Option* option_named(std::string_view name) const {
    for (const Option& option : syntax_->options()) {
      if (std::ranges::count(split_words(option.names, ","), name) > 0) return &option;
    }
    return nullptr;
  }

  const Syntax* command_named(std::string_view name) const {
    for (const auto& command : syntax_->commands()) {
      if (command->name() == name) return command.get();
    }
    return nullptr;
  }

  const Option* next_argument() const {
    std::size_t passed = 0;
    for (const Option& option : syntax_->options()) {
      if (!option.names.starts_with('-') && passed++ == arguments_read_) return &option;
    }
    return nullptr;
  }

  Completions option_names() const {
    Completions found{{"--help"}};
    for (const Option& option : syntax_->options()) {
      if (!option.names.starts_with('-')) continue;
      found.words.emplace_back(split_words(option.names, ",").back());
    }
    return found;
  }

  const Syntax* syntax_;
  const Option* awaiting_ = nullptr;
  std::size_t arguments_read_ = 0;
  std::string workload_;
};

}  // namespace

Completions complete(const Syntax& top, std::string_view line) {
  const std::size_t last = line.find_last_of(" \t") + 1;
  const std::vector<std::string_view> words = split_words(line.substr(0, last));
  LineReader reader(top);
  for (std::size_t i = 1; i < words.size(); ++i) reader.read(words[i]);
  const std::string_view typed = line.substr(last);
  Completions found = reader.choices_for(typed);
  std::erase_if(found.words, [&](const std::string& word) { return !word.starts_with(typed); });
  return found;
}

}  // namespace tryst::cli
