#include "programs/mpi/engine/window.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace tryst::mpi {
namespace {

/// An order's parcel has this, the runs of the target's layout, the origin's data or room for what
/// is fetched, and last any value to compare with.
struct Order {
  CommId window = CommId::none;
  Rank origin = 0;
  std::int64_t displacement = 0;
  std::int64_t runs = 0;
  std::int64_t bytes = 0;
  int op = 0;
  int basic_type = 0;
  bool fetches = false;
  bool compares = false;
};

struct Run {
  std::int64_t offset = 0;
  std::int64_t bytes = 0;
};

std::int64_t start_of_data(const Order& order) {
  return static_cast<std::int64_t>(sizeof order + order.runs * sizeof(Run));
}

std::map<CommId, Win*>& windows() {
  static auto& all = *new std::map<CommId, Win*>;
  return all;
}

bool is_exposed(const Win& window, Word address, std::int64_t bytes) {
  const auto is_within = [&](Word base, std::int64_t size) {
    return address >= base && address + bytes <= base + size;
  };
  const auto after = window.attached.upper_bound(address);
  return is_within(window.own.base, window.own.size) ||
         (after != window.attached.begin() && std::apply(is_within, *std::prev(after)));
}

std::vector<std::span<std::byte>> places_of(const Order& order, std::span<const Run> runs) {
  // The origin may have left the call that makes the window before this rank has.
  const Win& window = *windows().at(windows().contains(order.window) ? order.window : CommId::none);
  std::vector<std::span<std::byte>> places;
  for (const auto [offset, bytes] : runs) {
    const Word address = window.own.base + order.displacement * window.own.unit + offset;
    if (!is_exposed(window, address, bytes)) {
      throw Error{mpi_err_rma_range, "rank " + std::to_string(order.origin) +
                                         " accesses memory outside this rank's window"};
    }
    places.emplace_back(pointer_in<std::byte>(address), bytes);
  }
  return places;
}

void serve(Parcel parcel) {
  const ParcelStore& parcels = Link::enter().parcels();
  const Scratch text = parcels.read({&parcel, 1});
  const auto& order = *reinterpret_cast<const Order*>(text.data());
  const auto places = places_of(
      order, {reinterpret_cast<const Run*>(&order + 1), static_cast<std::size_t>(order.runs)});
  const Parcel data = parcel.part(start_of_data(order), order.bytes);
  const Scratch given = parcels.read({&data, 1});

  const Scratch value(order.bytes);
  for (std::byte* next = value.data(); const auto place : places) {
    next = std::ranges::copy(place, next).out;
  }
  if (order.fetches) parcels.write(data, value.data());
  const bool differs =
      order.compares && !std::ranges::equal(value.span(), text.span().last(order.bytes));
  if (order.op == mpi_no_op || differs) return;

  const SharedType basic = Datatype::named(order.basic_type).share();
  Registry<Op>::at(order.op).apply(basic, order.bytes / basic->size, given.data(), value.data());
  for (const std::byte* next = value.data(); const auto place : places) {
    std::memcpy(place.data(), next, place.size());
    next += place.size();
  }
}

Order order_for(const Access& call, CommId window) {
  Order order{.window = window,
              .origin = Link::enter().rank(),
              .displacement = call.displacement,
              .bytes = (call.origin ? call.origin : call.result)->bytes(),
              .op = call.origin ? mpi_replace : mpi_no_op,
              .basic_type = mpi_byte,
              .fetches = call.result.has_value(),
              .compares = call.expected.has_value()};
  if (!call.origin) order.bytes = std::min(order.bytes, call.layout.bytes());
  require(order.bytes <= call.layout.bytes(), mpi_err_truncate,
          "the origin has more data than the target's count and datatype take");
  if (call.op == nullptr || order.bytes == 0) return order;
  require(call.op->is_predefined, mpi_err_op, "RMA takes only predefined operations");
  require(call.layout.type->basic != nullptr, mpi_err_type, "the datatype is a mixture of types");
  call.op->check(*call.layout.type);
  order.op = call.op->id;
  order.basic_type = call.layout.type->basic->id;
  return order;
}

std::vector<Run> runs_of(const Data& layout, std::int64_t bytes) {
  std::vector<Run> runs;
  auto add = [&](std::int64_t offset, std::int64_t length) {
    runs.push_back({offset, std::min(length, bytes)});
    bytes -= runs.back().bytes;
    return bytes > 0;
  };
  for_each_run(*layout.type, layout.count, 0, add);
  return runs;
}

Parcel deposit(Order& order, const Access& call, ParcelStore& parcels) {
  const std::vector<Run> runs = runs_of(call.layout, order.bytes);
  order.runs = std::ssize(runs);
  const std::vector<std::byte> room(call.origin ? 0 : order.bytes);
  std::vector pieces{Data::of_bytes(&order, sizeof order), Data::of(runs),
                     call.origin.value_or(Data::of(room))};
  if (call.expected) pieces.push_back(*call.expected);
  return parcels.deposit(pieces);
}

op::Access::Kind kind_of(const Access& call) {
  using enum op::Access::Kind;
  if (!call.origin) return get;
  return call.op != nullptr || call.expected ? accumulate : put;
}

}  // namespace

bool Epochs::may_access(int target) const {
  return is_fenced || locks_all || locked.contains(target) ||
         (targets && std::ranges::find(*targets, target) != targets->end());
}

std::shared_ptr<Win> Win::create(Comm& parent, int flavor, Segment own, const Info* info) {
  parent.require_intra();
  require(own.size >= 0, mpi_err_size, "the size is negative");
  require(own.unit > 0, mpi_err_disp, "the displacement unit is not positive");
  auto window = std::make_shared<Win>();
  window->flavor = flavor;
  window->own = own;
  add_hints(window->hints, info);
  if (flavor == mpi_win_flavor_allocate) {
    window->own.base = word_of(window->allocated.emplace(own.size).data());
  }
  Link::enter().serve_by(serve);
  windows()[CommId::none] = window.get();
  window->comm = duplicate(parent, {.is_window = true, .window_bytes = Bytes(own.size)});
  windows()[window->comm->context()] = window.get();
  return window;
}

void Win::free() {
  require(!epochs.is_passive() && !epochs.targets && !epochs.exposure, mpi_err_rma_sync,
          "an epoch is still open");
  synchronise(op::Synchronise::Kind::free);
  windows().erase(comm->context());
  shared.release();
}

void Win::access(const Access& call) {
  if (comm->place_of(call.target) == no_peer) return;
  require(epochs.may_access(call.target), mpi_err_rma_sync,
          "no fence, lock or MPI_Win_start has opened an epoch for that target");
  Order order = order_for(call, comm->context());
  if (order.bytes == 0) return;

  Link& link = Link::enter();
  ParcelStore& parcels = link.parcels();
  const Parcel parcel = deposit(order, call, parcels);
  link.after_next_answer([&parcels, parcel, order, result = call.result] {
    const Parcel fetched = parcel.part(start_of_data(order), order.bytes);
    if (result) parcels.collect({&fetched, 1}, {&*result, 1});
    parcels.release(parcel.offset);
  });

  live::record::Access access{{Bytes(order.bytes), call.target, order.window,
                               static_cast<std::uint16_t>(order.runs > 1 ? 2 : 1), kind_of(call)},
                              parcel};
  if (!call.origin || !call.result) return link.log(access);
  // A single value comes back with the acknowledgement. Within a node the libraries have it at
  // once, and programs count on that.
  if (call.layout.count * call.layout.type->primitives > 1) {
    live::record::Access fetch{access.call};
    fetch.call.kind = op::Access::Kind::get;
    link.log(fetch);
  }
  access.is_exchange = true;
  link.ask(access);
}

void Win::synchronise(op::Synchronise::Kind kind, int target) const {
  Link::enter().ask(op::Synchronise{comm->context(), target, kind});
}

}  // namespace tryst::mpi
