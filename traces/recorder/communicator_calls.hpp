#pragma once

#include "traces/recorder/forms.hpp"

namespace tryst::recorder {

inline constexpr auto creating = in_turn([](Recorder& recorder, MPI_Comm parent, auto... rest) {
  Event& event = recorder.add(Event::Kind::create, recorder.comms.comm(parent));
  event.creation = recorder.comms.add(*last_of(rest...));
});

/// The new handle may not be asked anything until the request completes. It replays as
/// MPI_Comm_dup.
inline void add_duplicate(Recorder& recorder, MPI_Comm handle, const MPI_Comm* created) {
  const Comm& parent = recorder.comms.comm(handle);
  recorder.add(Event::Kind::create, parent).creation =
      recorder.comms.add_duplicate(*created, parent);
}

inline constexpr auto duplicating_later =
    in_turn([](Recorder& recorder, MPI_Comm parent, auto... rest) {
      add_duplicate(recorder, parent, std::get<sizeof...(rest) - 2>(std::tuple(rest...)));
    });

/// Only the members make this call, so the communicator is declared.
inline constexpr auto creating_among_members = in_turn([](Recorder& recorder, auto... arguments) {
  const MPI_Comm* created = last_of(arguments...);
  if (*created != MPI_COMM_NULL) recorder.comms.comm(*created);
});

/// Once the library has freed the handle, it may give it to another thread.
inline constexpr auto freeing_comm = [](Call& call, auto function, MPI_Comm* comm) {
  call.record([&](Recorder& recorder, Visit&) {
    if (comm) recorder.comms.forget_comm(*comm);
  });
  return in_turn([](auto&&...) {})(call, function, comm);
};

}  // namespace tryst::recorder
