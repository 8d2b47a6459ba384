#include <algorithm>

#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/completion/complete.hpp"
#include "cli/terminal/output.hpp"
#include "generated/completion_scripts.hpp"
#include "sim/error.hpp"

namespace tryst::cli {
namespace {

struct Completion {
  const Syntax& top;
  std::string shell;
  std::optional<std::string> line;

  void declare(Syntax& syntax) {
    syntax.option("SHELL", "", shell, "bash or zsh").required();
    syntax.option("--line", "TEXT", line,
                  "Print the completions of this line (for the script's own use)");
  }

  ExitStatus run() const {
    const auto& scripts = embedded::completion_scripts;
    const auto* const script = std::ranges::find(scripts, shell, &EmbeddedFile::name);
    if (script == scripts.end()) {
      throw InputError(fmt::format("\"{}\" is neither bash nor zsh", shell));
    }
    if (!line) {
      print(script->text);
      return ExitStatus::done;
    }
    const Completions found = complete(top, *line);
    print(found.includes_files ? "files\n" : "words\n");
    for (const std::string& word : found.words) print(word + '\n');
    return ExitStatus::done;
  }
};

}  // namespace

void add_completion(Syntax& tryst) {
  tryst.command<Completion>("completion", "Print a script that completes commands in a shell",
                            "source <(tryst completion bash)", tryst);
}

}  // namespace tryst::cli
