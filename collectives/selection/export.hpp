#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "collectives/registry.hpp"

// Writes choices of algorithm in the forms that Tryst and the MPI libraries read.
namespace tryst::coll {

enum class Library : std::uint8_t { openmpi, mpich };

/// An algorithm with its options. No algorithm stands for the default choice.
struct Variant {
  const Algorithm* algorithm = nullptr;
  int radix = 0;
  Bytes segment;

  friend bool operator==(const Variant&, const Variant&) = default;
};

std::string to_string(const Variant& variant);

/// Whether the library has the variant, and can be told to use it.
bool offers(Library library, const Variant& variant);

/// Open MPI takes this algorithm's radix from one variable, and so has the same for all calls.
bool has_one_radix_in_open_mpi(const Algorithm& algorithm);

/// Whether Open MPI's rules for the collective can depend on the size.
bool has_rules_by_size_in_open_mpi(CollectiveKind kind);

/// Holds from its rank count and size up to those of the next pick. The first size of a rank count
/// also stands for smaller ones; fewer ranks than the first keep the default.
struct Pick {
  CollectiveKind kind = CollectiveKind::barrier;
  Rank ranks = 0;
  Bytes size;
  Variant variant;
};

struct Variable {
  std::string name;
  std::string value;
};

/// In these, the picks of one rank count ascend by size. `base` is the table with the defaults.
std::string selection_table_text(std::span<const Pick> picks, const std::string& base);
std::string open_mpi_rules_text(std::span<const Pick> picks);
std::vector<Variable> variables_for_rules(std::span<const Pick> picks,
                                          const std::string& rules_file);

/// The environment in which the library uses `variant` for every call.
std::vector<Variable> variables_forcing(Library library, const Variant& variant);

}  // namespace tryst::coll
