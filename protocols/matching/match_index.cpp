#include "protocols/matching/match_index.hpp"

#include <algorithm>

namespace tryst {
namespace {

unsigned shape_of(const Envelope& envelope) {
  return (envelope.source == any_source ? 1U : 0U) | (envelope.tag == any_tag ? 2U : 0U);
}

/// Different envelopes may share a key, so a chain's entries are still compared.
std::uint64_t blanked_key(const Envelope& envelope, unsigned shape) {
  const Rank source = (shape & 1U) != 0 ? any_source : envelope.source;
  const Tag tag = (shape & 2U) != 0 ? any_tag : envelope.tag;
  return (pair_key(source, tag) + mix_bits(static_cast<std::uint64_t>(envelope.context))) &
         ~(1ULL << 63);
}

}  // namespace

std::uint32_t MatchIndex::find(std::span<const MatchQueue::Entry> entries, const Envelope& query) {
  catch_up(entries, shape_of(query));
  Chains& chains = by_shape_[shape_of(query)];

  std::uint32_t oldest = no_id;
  for (unsigned shape = 0; shape < shapes; ++shape) {
    if (!has_entry_of_shape_[shape]) continue;
    Chain* chain = chains.by_key.find(blanked_key(query, shape));
    if (!chain) continue;
    while (chain->head != no_id && entries[chain->head].id == no_id) {
      chain->head = chains.next[chain->head];
    }
    std::uint32_t i = chain->head;
    while (i != no_id && (entries[i].id == no_id || !entries[i].envelope.matches(query))) {
      i = chains.next[i];
    }
    oldest = std::min(oldest, i);
  }
  return oldest;
}

void MatchIndex::catch_up(std::span<const MatchQueue::Entry> entries, unsigned query_shape) {
  Chains& chains = by_shape_[query_shape];
  chains.by_key.reserve(entries.size());
  for (auto i = static_cast<std::uint32_t>(chains.next.size()); i < entries.size(); ++i) {
    chains.next.push_back(no_id);
    if (entries[i].id == no_id) continue;
    has_entry_of_shape_[shape_of(entries[i].envelope)] = true;
    Chain& chain = chains.by_key[blanked_key(entries[i].envelope, query_shape)];
    (chain.head == no_id ? chain.head : chains.next[chain.tail]) = i;
    chain.tail = i;
  }
}

void MatchIndex::add_gap(std::uint32_t position) {
  while (position >= gaps_.size()) {
    const std::uint32_t total = gaps_.back();
    gaps_.resize(2 * gaps_.size());
    gaps_.back() = total;
  }
  for (std::size_t i = position; i < gaps_.size(); i |= i + 1) ++gaps_[i];
}

std::uint32_t MatchIndex::gaps_before(std::uint32_t position) const {
  std::uint32_t gaps = 0;
  for (std::size_t i = std::min<std::size_t>(position, gaps_.size()); i > 0; i &= i - 1) {
    gaps += gaps_[i - 1];
  }
  return gaps;
}

}  // namespace tryst
