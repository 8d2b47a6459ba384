#include "collectives/shapes/shipping.hpp"

#include <algorithm>
#include <tuple>

namespace tryst::coll {

namespace {

std::pair<Buffer, std::int64_t> address(Place place) {
  return {Buffer{place.buffer}, std::int64_t{place.offset}};
}

/// Lengthens the last copy if the new one continues it.
void add_copy(Stage& stage, Place from, Place to, Bytes bytes) {
  if (!stage.steps.empty()) {
    Step& last = stage.steps.back();
    if (last.kind == Step::Kind::copy && address(last.from + last.bytes) == address(from) &&
        address(last.to + last.bytes) == address(to)) {
      last.bytes += bytes;
      return;
    }
  }
  stage.copy(from, to, bytes);
}

/// Lays the parcels of one message end to end. Returns the copies that do it, and leaves each
/// parcel's offset within the message as its place.
Stage pack(std::span<Parcel> parcels) {
  Stage copies;
  Parcel previous;
  Place slot = scratch;
  for (Parcel& parcel : parcels) {
    if (address(parcel.place) != address(previous.place) || parcel.bytes != previous.bytes) {
      slot = slot + previous.bytes;
      add_copy(copies, parcel.place, slot, parcel.bytes);
      previous = parcel;
    }
    parcel.place = slot;
  }
  return copies;
}

bool lands_whole_at(Place start, std::span<const Parcel> packed) {
  return std::ranges::all_of(packed, [&](const Parcel& parcel) {
    return parcel.next_holder == parcel.destination &&
           address(start + Bytes(parcel.place.offset)) == address(parcel.final_place);
  });
}

}  // namespace

void Shipping::begin_stage() {
  for (std::vector<Stage>& stages : plan_) stages.emplace_back();
}

void Shipping::ship(std::span<Parcel> parcels, Tag tag) {
  std::ranges::sort(parcels, {}, [](const Parcel& p) {
    return std::tuple(p.holder, p.next_holder, address(p.place), p.bytes, p.destination,
                      address(p.final_place));
  });
  std::vector<std::pair<Rank, Step>> sends;
  for (auto first = parcels.begin(); first != parcels.end();) {
    const auto end = std::find_if(first, parcels.end(), [&](const Parcel& parcel) {
      return parcel.holder != first->holder || parcel.next_holder != first->next_holder;
    });
    if (first->holder != first->next_holder) ship_message({first, end}, tag, sends);
    first = end;
  }
  // Every rank posts its receives before its sends.
  for (const auto& [rank, step] : sends) plan_[rank].back().add(step);
}

void Shipping::ship_message(std::span<Parcel> parcels, Tag tag,
                            std::vector<std::pair<Rank, Step>>& sends) {
  const Rank sender = parcels.front().holder;
  const Rank receiver = parcels.front().next_holder;
  const Stage copies = pack(parcels);
  const Bytes bytes = Bytes(copies.steps.back().to.offset) + copies.steps.back().bytes;

  Place from = copies.steps.front().from;
  if (copies.steps.size() > 1) {
    from = allocate(sender, bytes);
    for (const Step& step : copies.steps) {
      plan_[sender].back().copy(step.from, from + Bytes(step.to.offset), step.bytes);
    }
  }
  sends.emplace_back(
      sender,
      Step{.kind = Step::Kind::send, .peer = receiver, .tag = tag, .bytes = bytes, .from = from});

  Place to = parcels.front().final_place;
  if (!lands_whole_at(to, parcels)) to = allocate(receiver, bytes);
  plan_[receiver].back().recv(sender, to, bytes, tag);
  for (Parcel& parcel : parcels) {
    parcel.holder = receiver;
    parcel.place = to + Bytes(parcel.place.offset);
  }
}

void Shipping::deliver(std::span<Parcel> parcels) {
  std::ranges::sort(parcels, {}, [](const Parcel& p) { return address(p.final_place); });
  for (const Parcel& parcel : parcels) {
    if (address(parcel.place) == address(parcel.final_place)) continue;
    add_copy(plan_[parcel.holder].back(), parcel.place, parcel.final_place, parcel.bytes);
  }
}

Place Shipping::allocate(Rank rank, Bytes bytes) {
  return scratch + std::exchange(scratch_used_[rank], scratch_used_[rank] + bytes);
}

}  // namespace tryst::coll
