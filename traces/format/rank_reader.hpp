#pragma once

#include <cstdint>
#include <forward_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "traces/format/event.hpp"

namespace tryst::trace {

/// Where one rank's bytes are: in the file of this name or, if they were converted, in `memory`.
struct RankFile {
  std::string name;
  std::shared_ptr<const std::string> memory;
  /// The bytes of its tail, if the rank left one.
  std::shared_ptr<const std::string> tail;
  /// No more are read.
  std::int64_t most_events = INT64_MAX;
  /// The number in Trace::sites of each of the file's call stacks, once the trace is surveyed.
  std::shared_ptr<const std::vector<std::uint32_t>> sites;
};

/// As many of them as there are. Throws InputError.
std::string read_bytes(const RankFile& file, std::size_t offset, std::size_t size);

/// Reads one rank's events in order. It holds one block, and no open file.
class RankReader {
 public:
  /// Throws InputError if the file is not a rank's, or is of a newer format.
  explicit RankReader(RankFile file);

  const Header& header() const { return header_; }

  /// False after the `end`, or else after the last good event.
  bool next(Event& event);

  /// How many events have been read.
  std::int64_t position() const { return position_; }

  /// The call stacks met so far, unless the file has `sites`. Events then number these from 1.
  const std::vector<std::string>& stacks() const { return stacks_; }

  /// Why the events stopped before the end of the file, if they did.
  const std::string& damage() const { return damage_; }

 private:
  class Decoder;

  bool read_block();
  bool read_tail();
  bool stop(std::string_view damage);

  RankFile file_;
  Header header_;
  int format_ = 0;
  std::size_t offset_ = 0;
  std::vector<std::uint8_t> block_;
  std::size_t used_ = 0;
  std::int64_t position_ = 0;
  bool is_in_tail_ = false;
  bool has_ended_ = false;
  std::string damage_;
  std::forward_list<std::string> texts_;
  std::vector<std::string_view> names_;
  std::vector<std::string_view> regions_;
  std::vector<std::string> stacks_;
  std::int64_t sites_ = 0;
  RequestNumber last_request_ = 0;
};

}  // namespace tryst::trace
