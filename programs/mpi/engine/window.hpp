#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "programs/mpi/datatypes/op.hpp"
#include "programs/mpi/engine/shared_memory.hpp"

namespace tryst::mpi {

/// The memory that one rank exposes.
struct Segment {
  Word base = 0;
  std::int64_t size = 0;
  int unit = 1;
};

/// Which ranks this one may access, and which may access it.
struct Epochs {
  bool is_fenced = false;
  bool locks_all = false;
  std::set<int> locked;
  /// From MPI_Win_start and MPI_Win_post.
  std::optional<std::vector<int>> targets;
  std::shared_ptr<Request> exposure;

  bool is_passive() const { return locks_all || !locked.empty(); }
  bool may_access(int target) const;
};

/// One RMA call. The target carries it out itself, while it waits in MPI, at the moment at which
/// the simulator lets the origin make it.
struct Access {
  int target = 0;
  std::int64_t displacement = 0;
  /// Its address is not used.
  Data layout;
  std::optional<Data> origin;
  std::optional<Data> result;
  /// Null in a put or a get.
  Op* op = nullptr;
  /// Of MPI_Compare_and_swap.
  std::optional<Data> expected;
};

struct Win : Object<Win> {
  static constexpr HandleTraits handles{HandleClass::win, mpi_win_null, mpi_err_win, "window"};

  /// Collective.
  static std::shared_ptr<Win> create(Comm& parent, int flavor, Segment own, const Info* info);
  void free();

  void access(const Access& call);
  void synchronise(op::Synchronise::Kind kind, int target = op::Synchronise::all_targets) const;

  std::shared_ptr<Comm> comm;
  int flavor = 0;
  Segment own;
  /// Of a dynamic window: the size of each piece, by its address.
  std::map<Word, std::int64_t> attached;
  /// Of a shared one: every rank's.
  std::vector<Segment> segments;
  SharedMemory shared;
  std::optional<Scratch> allocated;
  Epochs epochs;

  std::shared_ptr<Errhandler> errhandler = Errhandler::predefined(mpi_errors_are_fatal);
  Attributes attributes;
  Hints hints;
  std::string name;
};

}  // namespace tryst::mpi
