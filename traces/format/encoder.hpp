#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "traces/format/event.hpp"

// The bytes of a rank's file, in the newest format.
namespace tryst::trace {

/// A block is packed once it has this much, since a reader holds one block of every rank.
inline constexpr std::size_t usual_block = 16 << 10;

std::string first_line_of(const Header& header);

/// A little-endian length, and a Zstandard frame with its checksum.
std::string packed_block(const std::uint8_t* data, std::size_t size);

/// The call stack of an event's `site`, as in stack_text.hpp.
using DescribeSite = std::function<std::string(std::uint32_t site)>;

/// Encodes one rank's events, each of which may refer to those before it.
class Encoder {
 public:
  struct Mark {
    std::size_t names = 0;
    std::size_t last_name = 0;
    RequestNumber last_request = 0;
    std::size_t sites = 0;
  };

  /// Without `describe`, no event may have a site.
  explicit Encoder(DescribeSite describe = {}) : describe_(std::move(describe)) {}

  /// More than the event can take.
  std::size_t room_for(const Event& event) const;

  /// Returns the end of what it has written.
  std::uint8_t* encode(const Event& event, std::uint8_t* out);

  Mark mark() const { return {names_.size(), last_name_, last_request_, sites_.size()}; }
  /// Forgets the events since the mark, none of which was a region's.
  void rewind(const Mark& mark);

 private:
  class Code;

  std::size_t find_or_add(std::string_view name);
  bool knows(std::uint32_t site) const { return site < numbers_.size() && numbers_[site] != 0; }
  std::string add_site(std::uint32_t site);

  DescribeSite describe_;
  /// The sites in the order of their numbers in the file, which start at 1; and the reverse.
  std::vector<std::uint32_t> sites_;
  std::vector<std::uint32_t> numbers_;
  std::map<std::string, std::size_t, std::less<>> texts_;
  std::vector<std::string> names_;
  /// For each name, the one that last came after it.
  std::vector<std::size_t> successors_{0};
  std::size_t last_name_ = 0;
  RequestNumber last_request_ = 0;
};

}  // namespace tryst::trace
