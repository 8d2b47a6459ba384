#include "programs/run/program_command.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <optional>

#include <fcntl.h>
#include <fmt/format.h>
#include <gelf.h>
#include <unistd.h>

#include "sim/error.hpp"
#include "sim/files/file_guard.hpp"
#include "sim/text.hpp"

namespace tryst::live {
namespace {

namespace fs = std::filesystem;

enum class Linking : std::uint8_t { not_elf, dynamic, fixed };

Linking linking_of(const fs::path& path) {
  std::error_code ignored;
  const int file =
      fs::is_regular_file(path, ignored) ? open(path.c_str(), O_RDONLY | O_CLOEXEC) : -1;
  elf_version(EV_CURRENT);
  Elf* elf = elf_begin(file, ELF_C_READ, nullptr);
  Linking linking = elf_kind(elf) == ELF_K_ELF ? Linking::fixed : Linking::not_elf;
  GElf_Phdr segment;
  for (int i = 0; linking == Linking::fixed && gelf_getphdr(elf, i, &segment) != nullptr; ++i) {
    if (segment.p_type == PT_INTERP) linking = Linking::dynamic;
  }
  elf_end(elf);
  close(file);
  return linking;
}

bool is_executable(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

std::optional<fs::path> find_on_path(const std::string& name) {
  if (name.find('/') != std::string::npos)
    return is_executable(name) ? std::optional(name) : std::nullopt;
  const char* folders = std::getenv("PATH");
  for (const std::string_view folder : split_words(folders ? folders : "", ":")) {
    if (is_executable(fs::path(folder) / name)) return fs::path(folder) / name;
  }
  return std::nullopt;
}

std::string as_command(const fs::path& file) {
  return shell_word(file.has_parent_path() ? file.string() : "./" + file.string());
}

void refuse_source(const fs::path& file) {
  static const std::map<std::string, std::string_view> compilers{
      {".c", "tryst-cc"},     {".cc", "tryst-c++"},   {".cpp", "tryst-c++"},
      {".cxx", "tryst-c++"},  {".f", "tryst-fort"},   {".for", "tryst-fort"},
      {".f77", "tryst-fort"}, {".f90", "tryst-fort"}, {".f95", "tryst-fort"},
      {".f03", "tryst-fort"}, {".f08", "tryst-fort"}};
  const std::string extension = to_lower(file.extension().string());
  const std::string source = shell_word(file.string());
  if (extension == ".py") {
    throw InputError({file}, fmt::format("a Python program goes after --, with its interpreter:\n"
                                         "  tryst run -n 4 -- python3 {}",
                                         source));
  }
  if (!compilers.contains(extension)) return;
  throw InputError({file}, fmt::format("this is source code; compile it, and run the program:\n"
                                       "  {} -g -O2 {} -o {}\n  tryst run -n 4 -- {}",
                                       compilers.at(extension), source,
                                       shell_word(file.stem().string()), as_command(file.stem())));
}

}  // namespace

std::string ProgramCommand::text() const {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + shell_word(word);
  return line;
}

fs::path executable_of(const ProgramCommand& command) {
  constexpr auto launchers =
      std::to_array<std::string_view>({"mpirun", "mpiexec", "orterun", "prterun", "srun", "aprun"});
  const std::string& name = command.words.front();
  if (std::ranges::find(launchers, fs::path(name).stem().string()) != launchers.end()) {
    throw InputError({name},
                     "leave the launcher out: Tryst starts the ranks, and -n says how many");
  }
  const std::optional<fs::path> path = find_on_path(name);
  if (!path) {
    refuse_source(name);
    throw InputError({name}, is_executable(name)
                                 ? "it is not on the PATH; write " + as_command(name)
                             : fs::exists(name) ? "it is not executable"
                                                : "there is no such program");
  }
  if (linking_of(*path) == Linking::fixed) {
    throw InputError({name},
                     "it is linked statically, so Tryst cannot take the place of its MPI "
                     "library; link it dynamically, or build it with tryst-cc");
  }
  note_input(*path);
  return *path;
}

void refuse_program_file(const std::string& file) {
  refuse_source(file);
  if (linking_of(file) == Linking::not_elf) return;
  throw InputError(
      {file}, fmt::format("a program goes after --:\n  tryst run -n 4 -- {}", as_command(file)));
}

}  // namespace tryst::live
