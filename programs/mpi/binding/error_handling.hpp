#pragma once

#include <optional>
#include <string>

#include "programs/mpi/objects/errhandler.hpp"

namespace tryst::mpi {

/// Calls the handler, or without a route that of MPI_COMM_WORLD. A fatal one ends the run.
void raise(const Error& error, const std::optional<ErrorRoute>& route);

/// The classes and codes of errors, with those that the program has added.
class ErrorCodes {
 public:
  /// A class if none is given.
  static int add(std::optional<int> error_class);
  static void describe(int code, std::string text);

  static int class_of(int code);
  static std::string text_of(int code);
  /// It stays where it is, as an attribute must.
  static const int& last_used();
};

}  // namespace tryst::mpi
