#include "programs/mpi/binding/error_handling.hpp"

#include <map>
#include <utility>

#include "programs/mpi/abi/names.hpp"
#include "programs/mpi/engine/comm.hpp"
#include "programs/mpi/link/link.hpp"

namespace tryst::mpi {
namespace {

struct CodeTable {
  std::map<int, int> added_classes;
  /// Of a predefined class, the cause of its latest error.
  std::map<int, std::string> texts;
  int last = mpi_err_lastcode;
};

CodeTable& code_table() {
  static auto& table = *new CodeTable;
  return table;
}

}  // namespace

void raise(const Error& error, const std::optional<ErrorRoute>& route) {
  if (Link::phase() == Link::Phase::before_init) Link::fail("MPI_Init has not been called");
  if (Link::phase() == Link::Phase::finalized) Link::fail("MPI_Finalize has been called");
  const auto [handler, kind, id] = route ? *route : error_route_of(Comm::world());
  const std::string name = name_of_error(error.code);
  if (handler->is_fatal()) {
    Link::fail(error.cause + " (" + (name.empty() ? "error " + std::to_string(error.code) : name) +
               ")");
  }
  if (!name.empty()) code_table().texts[error.code] = error.cause;
  if (!handler->function) return;
  Word handle = handler->function.handle(kind, id);
  int code = error.code;
  handler->function.call(&handle, &code);
}

int ErrorCodes::add(std::optional<int> error_class) {
  CodeTable& table = code_table();
  if (error_class) class_of(*error_class);
  ++table.last;
  table.added_classes[table.last] = error_class.value_or(table.last);
  return table.last;
}

void ErrorCodes::describe(int code, std::string text) {
  require(code_table().added_classes.contains(code), mpi_err_arg,
          "the program has not added that code");
  code_table().texts[code] = std::move(text);
}

int ErrorCodes::class_of(int code) {
  const auto added = code_table().added_classes.find(code);
  if (added != code_table().added_classes.end()) return added->second;
  require(code >= 0 && code <= mpi_err_lastcode, mpi_err_arg, "there is no such error code");
  return code;
}

std::string ErrorCodes::text_of(int code) {
  class_of(code);
  const std::string& text = code_table().texts[code];
  if (code > mpi_err_lastcode) return text;
  const std::string name = name_of_error(code);
  return name.empty() ? "unknown error" : text.empty() ? name : name + ": " + text;
}

const int& ErrorCodes::last_used() { return code_table().last; }

}  // namespace tryst::mpi
