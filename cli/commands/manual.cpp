#include <filesystem>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands/commands.hpp"
#include "sim/files/files.hpp"
#include "sim/text.hpp"

namespace tryst::cli {
namespace {

/// So that roff takes none of it for a request.
std::string roff_text(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text) {
    switch (c) {
      case '\\':
        escaped += "\\e";
        break;
      case '-':
        escaped += "\\-";
        break;
      case '\'':
        escaped += "\\(aq";
        break;
      case '\n':
        escaped += "\n\\&";
        break;
      default:
        escaped += c;
    }
  }
  return escaped;
}

std::string roff_entry(std::string_view term, std::string_view meaning) {
  return fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff_text(term), roff_text(meaning));
}

std::string synopsis_of(const Syntax& syntax, const std::string& words) {
  if (!syntax.commands().empty()) return words + " COMMAND ...";
  std::string line = words + " [OPTION...]";
  for (const Option& option : syntax.options()) {
    if (!option.names.starts_with('-')) {
      line += option.is_required ? " " + option.names : " [" + option.names + "]";
    } else if (option.is_required) {
      line += fmt::format(" {} {}", split_words(option.names, ",").front(), option.value_name);
    }
  }
  return line;
}

/// `path` is such as {"tryst", "machine", "show"}.
void write_pages(const Syntax& syntax, std::vector<std::string> path,
                 const std::filesystem::path& folder) {
  path.push_back(syntax.name());
  const std::string title = fmt::format("{}", fmt::join(path, "-"));
  std::string page =
      fmt::format(".TH {} 1 \"\" Tryst\n.SH NAME\n{} \\- {}\n.SH SYNOPSIS\n{}\n", title, title,
                  roff_text(syntax.summary()),
                  roff_text(synopsis_of(syntax, fmt::format("{}", fmt::join(path, " ")))));

  page += syntax.commands().empty() ? ".SH OPTIONS\n" : ".SH COMMANDS\n";
  for (const Option& option : syntax.options()) {
    const std::string names = fmt::format("{}", fmt::join(split_words(option.names, ","), ", "));
    page += roff_entry(names + " " + option.value_name, option.help);
  }
  for (const auto& command : syntax.commands()) {
    page += roff_entry(fmt::format("{}-{}(1)", title, command->name()), command->summary());
    write_pages(*command, path, folder);
  }
  page += roff_entry("-h, --help", "Print this help");

  page += fmt::format(".SH EXAMPLE\n.EX\n{}\n.EE\n", roff_text(syntax.example()));
  page +=
      ".SH EXIT STATUS\n0 done, 1 an error above \\-\\-max\\-error, 2 bad input, 3 deadlock, "
      "4 a real run failed.\n.SH SEE ALSO\nThe manual, in share/doc/tryst of the installation.\n";
  write_atomically(folder / (title + ".1"), page);
}

struct Manual {
  const Syntax& top;
  std::string folder;

  void declare(Syntax& syntax) {
    syntax.output("-o,--output", "FOLDER", folder, "Where the pages go", OutputKind::folder)
        .required();
  }

  ExitStatus run() const {
    std::filesystem::create_directories(folder);
    write_pages(top, {}, folder);
    return ExitStatus::done;
  }
};

}  // namespace

void add_manual(Syntax& tryst) {
  tryst.command<Manual>("manual", "Write a man page for each command", "tryst manual -o man/man1",
                        tryst);
}

}  // namespace tryst::cli
