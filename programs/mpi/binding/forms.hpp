#pragma once

#include <utility>

#include "programs/mpi/binding/entry.hpp"
#include "programs/mpi/engine/request.hpp"

namespace tryst::mpi {

/// The MPI functions that one description of a call gives.
template <auto Describe>
struct Forms;

template <class... Parameters, Start (*Describe)(Parameters...)>
struct Forms<Describe> {
  static void blocking(Parameters... parameters) { run(Describe(parameters...)); }

  static void nonblocking(Parameters... parameters, Handles<Request> request) {
    request.set(start_request(Describe(parameters...)));
  }

  static void persistent(Parameters... parameters, Handles<Request> handle) {
    const auto request = std::make_shared<Request>();
    request->is_active = false;
    request->restart = Describe(parameters...);
    handle.set(request);
  }

  static void persistent_with_info(Parameters... parameters, Info* /*info*/,
                                   Handles<Request> handle) {
    persistent(parameters..., handle);
  }
};

}  // namespace tryst::mpi

#define TRYST_COLLECTIVE(Name, name, ...)                          \
  TRYST_COUNTED(Name, name, Forms<__VA_ARGS__>::blocking)          \
  TRYST_COUNTED(I##name, i##name, Forms<__VA_ARGS__>::nonblocking) \
  TRYST_COUNTED(Name##_init, name##_init, Forms<__VA_ARGS__>::persistent_with_info)
