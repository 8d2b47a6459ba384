#pragma once

#include <vector>

#include "traces/recorder/forms.hpp"

// Each describer reads only the arguments that MPI makes significant on this rank.
namespace tryst::recorder {

using Collective = CollectiveKind;

inline Event& add_collective(Recorder& recorder, Collective kind, MPI_Comm comm, int root = 0) {
  Event& event = recorder.add(Event::Kind::collective, recorder.comms.comm(comm), root);
  event.collective = kind;
  return event;
}

/// The "w" calls have a type for each peer.
template <class Types>
MPI_Datatype type_at(Types types, std::size_t peer) {
  if constexpr (std::is_same_v<Types, MPI_Datatype>) {
    return types;
  } else {
    return types[peer];
  }
}

std::vector<Bytes> sizes_of(const auto* counts, auto types, Rank ranks) {
  std::vector<Bytes> sizes;
  sizes.reserve(ranks);
  for (Rank rank = 0; rank < ranks; ++rank) {
    sizes.push_back(size_of(counts[rank], type_at(types, rank)));
  }
  return sizes;
}

/// Only a reduction has the same type on every rank, so only it keeps its element's size.
inline void describe_vector(Event& event, MPI_Count count, MPI_Datatype type) {
  event.bytes = size_of(count, type);
  if (count > 0) event.element = size_of(1, type);
}

inline constexpr auto barrier = [](Recorder& recorder, MPI_Comm comm, auto...) {
  add_collective(recorder, Collective::barrier, comm);
};

inline constexpr auto bcast = [](Recorder& recorder, auto, MPI_Count count, MPI_Datatype type,
                                 int root, MPI_Comm comm, auto...) {
  Event& event = add_collective(recorder, Collective::bcast, comm, root);
  event.bytes = size_of(count, type);
};

inline constexpr auto reduce = [](Recorder& recorder, auto, auto, MPI_Count count,
                                  MPI_Datatype type, auto, int root, MPI_Comm comm, auto...) {
  describe_vector(add_collective(recorder, Collective::reduce, comm, root), count, type);
};

constexpr auto reducing(Collective kind) {
  return
      [=](Recorder& recorder, auto, auto, MPI_Count count, MPI_Datatype type, auto, MPI_Comm comm,
          auto...) { describe_vector(add_collective(recorder, kind, comm), count, type); };
}

inline constexpr auto reduce_scatter = [](Recorder& recorder, auto, auto, const auto* counts,
                                          MPI_Datatype type, auto, MPI_Comm comm, auto...) {
  Event& event = add_collective(recorder, Collective::reduce_scatter, comm);
  event.sizes = sizes_of(counts, type, recorder.comms.comm(comm).size);
  event.element = size_of(1, type);
};

constexpr auto rooted(Collective kind) {
  return [=](Recorder& recorder, auto, MPI_Count out_count, MPI_Datatype out_type, auto,
             MPI_Count in_count, MPI_Datatype in_type, int root, MPI_Comm comm, auto...) {
    Event& event = add_collective(recorder, kind, comm, root);
    const bool receives = (recorder.comms.comm(comm).rank == root) == (kind == Collective::gather);
    event.bytes = receives ? size_of(in_count, in_type) : size_of(out_count, out_type);
  };
}

void add_rooted_vector(Recorder& recorder, Collective kind, const auto* counts,
                       MPI_Datatype root_type, MPI_Count own_count, MPI_Datatype own_type, int root,
                       MPI_Comm handle) {
  Event& event = add_collective(recorder, kind, handle, root);
  if (const Comm& comm = recorder.comms.comm(handle); comm.rank == root) {
    event.sizes = sizes_of(counts, root_type, comm.size);
  } else {
    event.bytes = size_of(own_count, own_type);
  }
}

inline constexpr auto gatherv = [](Recorder& recorder, auto, MPI_Count count, MPI_Datatype type,
                                   auto, const auto* counts, auto, MPI_Datatype root_type, int root,
                                   MPI_Comm comm, auto...) {
  add_rooted_vector(recorder, Collective::gatherv, counts, root_type, count, type, root, comm);
};

inline constexpr auto scatterv = [](Recorder& recorder, auto, const auto* counts, auto,
                                    MPI_Datatype root_type, auto, MPI_Count count,
                                    MPI_Datatype type, int root, MPI_Comm comm, auto...) {
  add_rooted_vector(recorder, Collective::scatterv, counts, root_type, count, type, root, comm);
};

constexpr auto among_all(Collective kind) {
  return [=](Recorder& recorder, auto, auto, auto, auto, MPI_Count count, MPI_Datatype type,
             MPI_Comm comm, auto...) {
    Event& event = add_collective(recorder, kind, comm);
    event.bytes = size_of(count, type);
  };
}

inline constexpr auto allgatherv = [](Recorder& recorder, auto, auto, auto, auto,
                                      const auto* counts, auto, MPI_Datatype type, MPI_Comm comm,
                                      auto...) {
  Event& event = add_collective(recorder, Collective::allgatherv, comm);
  event.sizes = sizes_of(counts, type, recorder.comms.comm(comm).size);
};

inline constexpr auto alltoallv = [](Recorder& recorder, const void* out, const auto* out_counts,
                                     auto, auto out_types, auto, const auto* in_counts, auto,
                                     auto in_types, MPI_Comm comm, auto...) {
  Event& event = add_collective(recorder, Collective::alltoallv, comm);
  const Rank ranks = recorder.comms.comm(comm).size;
  event.receive_sizes = sizes_of(in_counts, in_types, ranks);
  event.sizes = out == MPI_IN_PLACE ? event.receive_sizes : sizes_of(out_counts, out_types, ranks);
};

}  // namespace tryst::recorder
