#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "traces/format/event.hpp"

// The order and range of an event's fields in a file, for the writer and the reader alike. A `Code`
// has number(field, least, most), time(field), request(field), name(field), text(field),
// site(field) and list(field, each), and tells the file's format().
namespace tryst::trace::layout {

inline constexpr std::int64_t any_int = std::numeric_limits<std::int32_t>::max();
inline constexpr std::int64_t largest_size = std::int64_t{1} << 48;
inline constexpr std::int64_t most_polls = std::int64_t{1} << 48;
inline constexpr std::size_t longest_name = 100;
inline constexpr std::size_t most_names = 2000;
inline constexpr std::size_t largest_block = std::size_t{64} << 20;

void choice(auto& code, auto& field, auto last) {
  code.number(field, 0, static_cast<std::int64_t>(last));
}

void size(auto& code, auto& field) { code.number(field, 0, largest_size); }

void sizes(auto& code, auto& list) {
  code.list(list, [&](auto& item) { size(code, item); });
}

void result(auto& code, auto& field) {
  choice(code, field.outcome, Result::Outcome::abandoned);
  if (field.outcome != Result::Outcome::matched) return;
  code.number(field.source, 0, any_int);
  code.number(field.tag, 0, any_int);
  size(code, field.bytes);
}

void address(auto& code, auto& event) {
  code.number(event.comm, 0, any_int);
  code.number(event.peer, no_peer, any_int);
}

void data(auto& code, auto& event) {
  code.number(event.bytes, unknown_size.count(), largest_size);
  size(code, event.element);
  choice(code, event.is_strided, true);
}

void message(auto& code, auto& event) {
  address(code, event);
  code.number(event.tag, any_tag, any_int);
  data(code, event);
  code.number(event.buffer, 0, any_int);
  code.request(event.request);
}

void polls(auto& code, auto& field) {
  code.number(field.count, 1, most_polls);
  code.time(field.spin);
  code.time(field.work);
  code.number(field.stretches, 0, most_polls);
}

void completions(auto& code, auto& event) {
  choice(code, event.until, op::Wait::Until::sendrecv);
  choice(code, event.is_poll, true);
  code.list(event.completions, [&](auto& completion) {
    code.request(completion.request);
    result(code, completion.result);
  });
}

void creation(auto& code, auto& field) {
  code.number(field.number, 1, any_int);
  code.number(field.size, 0, any_int);
  code.number(field.rank, 0, any_int);
  code.number(field.color, 0, any_int);
  choice(code, field.is_window, true);
  if (code.format() >= 2) choice(code, field.gathers_keys, true);
}

void arguments(auto& code, auto& event) {
  using enum Event::Kind;
  switch (event.kind) {
    case send:
      message(code, event);
      choice(code, event.mode, SendMode::ready);
      break;
    case receive:
      message(code, event);
      result(code, event.result);
      break;
    case probe:
      address(code, event);
      code.number(event.tag, any_tag, any_int);
      choice(code, event.is_poll, true);
      result(code, event.result);
      break;
    case Event::Kind::polls:
      layout::polls(code, event.polls);
      break;
    case complete:
      completions(code, event);
      break;
    case collective:
      choice(code, event.collective, CollectiveKind::exscan);
      address(code, event);
      data(code, event);
      code.request(event.request);
      sizes(code, event.sizes);
      sizes(code, event.receive_sizes);
      code.name(event.algorithm);
      code.number(event.radix, 0, any_int);
      size(code, event.segment);
      break;
    case create:
      code.number(event.comm, 0, any_int);
      creation(code, event.creation);
      if (code.format() >= 2) code.request(event.request);
      break;
    case declare:
      creation(code, event.creation);
      code.list(event.members, [&](auto& member) { code.number(member, 0, any_int); });
      break;
    case access:
      choice(code, event.access, op::Access::Kind::accumulate);
      address(code, event);
      data(code, event);
      break;
    case synchronise:
      choice(code, event.synchronisation, op::Synchronise::Kind::free);
      address(code, event);
      break;
    case end:
      if (code.format() >= 2) code.time(event.outside);
      break;
    case region:
      code.text(event.region);
      choice(code, event.opens, true);
      break;
    case device:
      code.time(event.device_work);
      code.request(event.request);
      break;
    case local:
    case unmodelled:
      break;
  }
}

/// A set of bits, and the fields that they say are there.
template <class AnyEvent>
void extras(auto& code, AnyEvent& event) {
  constexpr int is_unfinished = 1;
  constexpr int has_site = 2;
  constexpr int was_interrupted = 4;
  constexpr int has_pace = 8;
  constexpr int has_slept = 16;
  // The two highest bits are the path.
  constexpr int path_unit = 32;
  int bits = (event.is_unfinished ? is_unfinished : 0) | (event.site != 0 ? has_site : 0) |
             (event.interrupted > Time() ? was_interrupted : 0) | (event.pace != 0 ? has_pace : 0) |
             (event.has_slept ? has_slept : 0) | static_cast<int>(event.path) * path_unit;
  code.number(bits, 0, (static_cast<int>(DataPath::nccl) + 1) * path_unit - 1);
  if constexpr (!std::is_const_v<AnyEvent>) {
    event.is_unfinished = (bits & is_unfinished) != 0;
    event.has_slept = (bits & has_slept) != 0;
    event.path = static_cast<DataPath>(bits / path_unit);
  }
  if ((bits & has_site) != 0) code.site(event.site);
  if ((bits & was_interrupted) != 0) code.time(event.interrupted);
  if ((bits & has_pace) != 0) code.number(event.pace, 1, any_int);
}

void event(auto& code, auto& event) {
  choice(code, event.kind, code.format() >= 2 ? Event::Kind::device : Event::Kind::end);
  code.name(event.function);
  choice(code, event.continues, true);
  if (code.format() >= 2) extras(code, event);
  code.number(event.thread, 0, any_int);
  code.time(event.compute);
  code.time(event.duration);
  arguments(code, event);
}

}  // namespace tryst::trace::layout
