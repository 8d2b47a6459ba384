#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "machine/machine.hpp"
#include "sim/formats/variable_values.hpp"

namespace tryst {

/// One variable while it is applied, and the keys that it sets. Errors are InputErrors with no
/// location.
class Variable {
 public:
  /// `environment` has each variable under its usual name, as `name` is.
  Variable(Machine& machine, const Environment& environment, std::string_view name,
           VariableEffect& effect)
      : machine_(machine), environment_(environment), name_(name), effect_(effect) {}

  std::string_view name() const { return name_; }
  std::string_view text() const { return effect_.value; }
  std::string_view as_one_of(const std::vector<std::string_view>& choices) const;
  /// The number, with a warning if the library passed over some of the text.
  std::int64_t taken(LeadingNumber number);

  Machine& machine() { return machine_; }
  const Environment& environment() const { return environment_; }
  std::optional<std::string_view> value_of(std::string_view other) const;

  void set(std::string_view key, std::string_view value);
  void set(std::string_view key, Bytes value) { set(key, to_exact_string(value)); }
  /// For a library's own default.
  void set_if_unset(std::string_view key, std::string_view value);
  /// For a change that is no key of its own.
  void note(VariableEffect::Change change) { effect_.changes.push_back(std::move(change)); }

  /// These take a clause.
  void warn(std::string_view what);
  void pass_over(std::string_view cause);

 private:
  Machine& machine_;
  const Environment& environment_;
  std::string_view name_;
  VariableEffect& effect_;
};

/// The part of an MPI library that reads a variable.
enum class VariableReader : std::uint8_t {
  open_mpi,
  /// Its own transports, which it does not use on UCX.
  open_mpi_btl,
  open_mpi_openib,
  mpich,
  cray_mpich,
  intel_mpi,
  ucx,
  ucx_mlx5,
  libfabric_cxi,
  libfabric_rxm,
  /// Beside any MPI.
  nccl,
};

struct KnownVariable {
  std::string_view name;
  VariableReader reader = VariableReader::open_mpi;
  void (*apply)(Variable&) = nullptr;
};

/// Those for eager limits, progress and matching.
std::span<const KnownVariable> protocol_variables();
/// Those of Cray MPICH alone: for NICs, shared memory and the order of ranks.
std::span<const KnownVariable> cray_variables();
/// Those for GPU buffers in MPI, and NCCL's.
std::span<const KnownVariable> gpu_variables();
/// Those that choose the algorithms of collectives.
std::vector<KnownVariable> collective_variables();

}  // namespace tryst
