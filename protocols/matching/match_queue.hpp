#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "protocols/core/envelope.hpp"
#include "protocols/core/ids.hpp"

namespace tryst {

class MatchIndex;

/// Receives or messages, oldest first. Wildcards may be in the entries or in the queries, but not
/// in both. A short queue is searched as a library would; a long one is indexed, and the depth
/// that a library would have searched is computed.
class MatchQueue {
 public:
  struct Entry {
    Envelope envelope;
    /// no_id marks a gap in an indexed queue.
    std::uint32_t id = no_id;
    HiddenWildcards hidden;
  };

  struct Found {
    std::uint32_t id = no_id;
    /// The entries before it, or all of them if nothing matched.
    std::uint32_t passed = 0;
    std::uint32_t position = 0;

    explicit operator bool() const { return id != no_id; }
  };

  MatchQueue();
  MatchQueue(MatchQueue&& other) noexcept;
  MatchQueue& operator=(MatchQueue&& other) noexcept;
  ~MatchQueue();

  std::uint32_t size() const { return size_; }
  bool has_wildcards() const { return wildcards_ > 0 || hidden_wildcards_ > 0; }

  std::uint32_t oldest() const { return entries_.empty() ? no_id : entries_.front().id; }
  void prefetch_oldest() const { __builtin_prefetch(entries_.data()); }

  void push(const Envelope& envelope, std::uint32_t id, HiddenWildcards hidden = {});
  /// The oldest entry that matches. The result is valid until the queue changes.
  Found find(const Envelope& query);
  /// The entries that a library would have passed, in which `found` was the result for `query`. It
  /// stops sooner if a hidden wildcard would have matched.
  std::uint32_t depth_as_posted(const Envelope& query, const Found& found);
  void erase(const Found& found);
  /// Tells whether the entry was there.
  bool erase_id(std::uint32_t id);

  /// The oldest `most` matches of a query, where neither it nor any entry has a wildcard.
  std::vector<std::uint32_t> equal_to(const Envelope& query, std::size_t most);
  std::vector<std::uint32_t> ids() const;

 private:
  static constexpr std::uint32_t longest_unindexed = 32;

  [[gnu::noinline]] Found find_in_index(const Envelope& query);
  [[gnu::noinline]] void leave_gap(std::uint32_t position);
  void compact();

  std::vector<Entry> entries_;
  std::unique_ptr<MatchIndex> index_;
  std::uint32_t size_ = 0;
  std::uint32_t wildcards_ = 0;
  std::uint32_t hidden_wildcards_ = 0;
  /// Only gaps come before this position.
  std::uint32_t front_ = 0;
};

}  // namespace tryst
