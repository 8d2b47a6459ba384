#include "programs/mpi/abi/names.hpp"

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <optional>

namespace tryst::mpi {
namespace {

struct Name {
  /// None for an error class.
  std::optional<HandleClass> kind;
  const int* value;
  const char* text;
};

constexpr std::initializer_list<Name> names{
    {std::nullopt, &mpi_success, "mpi_success"},
#define NUMBER(...)
#define KEY NUMBER
#define ERROR(name, ...) {std::nullopt, &(name), #name},
#define HANDLE(kind, name, ...) {HandleClass::kind, &(name), #name},
#include "programs/mpi/abi/constants.def"
#undef NUMBER
#undef KEY
#undef ERROR
#undef HANDLE
};

std::string find_name(std::optional<HandleClass> kind, int value) {
  const auto* name = std::ranges::find_if(
      names, [&](const Name& each) { return each.kind == kind && *each.value == value; });
  std::string text = name == names.end() ? "" : name->text;
  for (char& letter : text) letter = static_cast<char>(std::toupper(letter));
  return text;
}

}  // namespace

std::string name_of_handle(HandleClass kind, int id) { return find_name(kind, id); }

std::string name_of_error(int code) { return find_name(std::nullopt, code); }

}  // namespace tryst::mpi
