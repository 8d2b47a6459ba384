#pragma once

#include <memory>

#include "programs/mpi/objects/object.hpp"

namespace tryst::mpi {

struct Errhandler : Object<Errhandler> {
  static constexpr HandleTraits handles{HandleClass::errhandler, mpi_errhandler_null, mpi_err_arg,
                                        "error handler"};

  Callback function;

  bool is_fatal() const { return !function && id != mpi_errors_return; }

  static std::shared_ptr<Errhandler> predefined(int id) {
    return Registry<Errhandler>::at(id).share();
  }
};

/// An object's error handler, and what that is told of the object.
struct ErrorRoute {
  std::shared_ptr<Errhandler> handler;
  HandleClass kind = HandleClass::comm;
  int id = 0;
};

/// An error that is not for the handler of the call's own object.
struct RoutedError : Error {
  ErrorRoute route;
};

template <HasHandles T>
ErrorRoute error_route_of(const T& object) {
  return {object.errhandler, T::handles.kind, object.id};
}

}  // namespace tryst::mpi
