#include "traces/simgrid/actions.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"
#include "traces/simgrid/collectives.hpp"

namespace tryst::trace::simgrid {
namespace {

struct Action {
  std::string_view name;
  std::string_view function;
  Event::Kind kind = Event::Kind::local;
  SendMode mode = SendMode::standard;
};

constexpr auto actions = [] {
  using enum Event::Kind;
  return std::to_array<Action>({
      {"init"},
      {"finalize"},
      {"compute"},
      {"sleep"},
      {"location"},
      {"comm_size"},
      {"comm_split"},
      {"comm_dup"},
      {"sendrecv"},
      {"wait"},
      {"waitall"},
      {"test"},
      {"send", "MPI_Send", send},
      {"isend", "MPI_Isend", send},
      {"ssend", "MPI_Ssend", send, SendMode::synchronous},
      {"issend", "MPI_Issend", send, SendMode::synchronous},
      {"bsend", "MPI_Bsend", send, SendMode::buffered},
      {"ibsend", "MPI_Ibsend", send, SendMode::buffered},
      {"recv", "MPI_Recv", receive},
      {"irecv", "MPI_Irecv", receive},
      {"barrier", "MPI_Barrier", collective},
      {"bcast", "MPI_Bcast", collective},
      {"reduce", "MPI_Reduce", collective},
      {"allreduce", "MPI_Allreduce", collective},
      {"scan", "MPI_Scan", collective},
      {"exscan", "MPI_Exscan", collective},
      {"gather", "MPI_Gather", collective},
      {"gatherv", "MPI_Gatherv", collective},
      {"scatter", "MPI_Scatter", collective},
      {"scatterv", "MPI_Scatterv", collective},
      {"allgather", "MPI_Allgather", collective},
      {"allgatherv", "MPI_Allgatherv", collective},
      {"alltoall", "MPI_Alltoall", collective},
      {"alltoallv", "MPI_Alltoallv", collective},
      {"reducescatter", "MPI_Reduce_scatter", collective},
      {"waitany", "MPI_Waitany", unmodelled},
      {"testany", "MPI_Testany", unmodelled},
      {"testall", "MPI_Testall", unmodelled},
  });
}();

const Action* find_action(std::string_view name) {
  const auto* action = std::ranges::find_if(
      actions, [&](const Action& known) { return equal_ignoring_case(known.name, name); });
  return action == actions.end() ? nullptr : action;
}

[[noreturn]] void reject_action(std::string_view name) {
  std::vector<std::string_view> names(actions.size());
  std::ranges::transform(actions, names.begin(), &Action::name);
  name = name.substr(0, 40);
  throw InputError(fmt::format("unknown action \"{}\"; {}", name, suggest(name, names)));
}

/// SimGrid's replay takes a receive with no count for one of any size.
Bytes buffer_size(std::int64_t count, Bytes type) {
  return count > 0 ? type * count : unknown_size;
}

}  // namespace

bool is_action(std::string_view name) { return find_action(name) != nullptr; }

void RankActions::read(std::span<const std::string_view> words) {
  const Action* action = find_action(words.front());
  if (!action) reject_action(words.front());
  if (has_ended_) throw InputError(fmt::format("rank {} goes on after its finalize", rank_));

  Arguments arguments(words.subspan(1), ranks_, default_type_);
  Event event{.kind = action->kind, .function = action->function, .mode = action->mode};
  if (event.kind == Event::Kind::local) {
    read_other(action->name, arguments);
  } else if (event.kind == Event::Kind::collective) {
    const Time reducing = read_collective(action->name, arguments, rank_, event);
    add(std::move(event));
    builder_.compute(rank_, reducing);
  } else if (event.kind == Event::Kind::unmodelled) {
    arguments.skip_rest();
    add(std::move(event));
  } else {
    read_message(std::move(event), !action->name.starts_with('i'), arguments);
  }
  arguments.expect_end();
}

void RankActions::read_other(std::string_view name, Arguments& arguments) {
  if (name == "compute") return builder_.compute(rank_, arguments.flops());
  if (name == "sleep") return builder_.compute(rank_, arguments.seconds());
  if (name == "sendrecv") return read_sendrecv(arguments);
  if (name == "wait") return read_wait(arguments);
  if (name == "test") return read_test(arguments);
  if (name == "waitall") wait_for_all();
  if (name == "finalize") end();
  if (name == "init") {
    has_init_ = true;
    default_type_ = arguments.are_left() ? 8_B : 1_B;
  }
  if (name == "comm_size" && arguments.are_left()) {
    if (const std::int64_t size = arguments.count(); size > ranks_) {
      throw InputError(fmt::format(
          "comm_size is {}, but there are only the actions of {}: name the index or the folder",
          size, counted(ranks_, "rank")));
    }
  }
  arguments.skip_rest();
}

void RankActions::read_message(Event event, bool is_blocking, Arguments& arguments) {
  const bool is_send = event.kind == Event::Kind::send;
  event.peer = is_send ? arguments.peer() : arguments.source();
  event.tag = arguments.tag();
  if (is_send && event.tag == any_tag) throw InputError("a send needs a tag");
  const std::int64_t count = is_send ? arguments.count() : arguments.count_or_none();
  event.element = arguments.type();
  event.bytes = is_send ? event.element * count : buffer_size(count, event.element);
  if (!is_blocking) {
    event.request = builder_.new_request(rank_);
    active_.emplace(is_send ? Key{rank_, event.peer, event.tag} : Key{event.peer, rank_, event.tag},
                    event.request);
  }
  add(std::move(event));
}

void RankActions::read_sendrecv(Arguments& arguments) {
  constexpr std::string_view function = "MPI_Sendrecv";
  const std::int64_t sent = arguments.count();
  const Rank destination = arguments.peer();
  const std::int64_t received = arguments.count_or_none();
  const Rank source = arguments.source();
  const Bytes out = arguments.type() * sent;
  const Bytes in = buffer_size(received, arguments.type());
  const RequestNumber receive = builder_.new_request(rank_);
  const RequestNumber send = builder_.new_request(rank_);
  add({.kind = Event::Kind::receive,
       .function = function,
       .request = receive,
       .peer = source,
       .bytes = in});
  add({.kind = Event::Kind::send,
       .function = function,
       .continues = true,
       .request = send,
       .peer = destination,
       .bytes = out});
  add({.kind = Event::Kind::complete,
       .function = function,
       .continues = true,
       .until = op::Wait::Until::sendrecv,
       .completions = {{receive}, {send}}});
}

/// A receive that was posted with wildcards may be named by what it got.
RankActions::Requests::node_type RankActions::take(Requests& requests, Key key) {
  const auto [source, destination, tag] = key;
  for (const Key& posted :
       {key, Key{any_source, destination, tag}, Key{source, destination, any_tag},
        Key{any_source, destination, any_tag}}) {
    const auto [first, end] = requests.equal_range(posted);
    if (first != end) return requests.extract(first);
  }
  return {};
}

void RankActions::read_wait(Arguments& arguments) {
  const Key key{arguments.source(), arguments.peer(), arguments.tag()};
  auto request = take(active_, key);
  if (!request) request = take(tested_, key);
  if (!request)
    throw InputError("no isend or irecv with this source, destination and tag is active");
  add({.kind = Event::Kind::complete, .function = "MPI_Wait", .completions = {{request.mapped()}}});
}

void RankActions::read_test(Arguments& arguments) {
  if (arguments.are_left()) {
    tested_.insert(take(active_, {arguments.source(), arguments.peer(), arguments.tag()}));
  }
  add({.kind = Event::Kind::polls, .function = "MPI_Test"});
}

void RankActions::wait_for_all() {
  Event event{
      .kind = Event::Kind::complete, .function = "MPI_Waitall", .until = op::Wait::Until::all};
  active_.merge(tested_);
  for (const auto& [key, request] : active_) event.completions.push_back({request});
  std::ranges::sort(event.completions, {}, &Completion::request);
  active_.clear();
  add(std::move(event));
}

void RankActions::end() {
  if (!active_.empty() || !tested_.empty()) wait_for_all();
  add({.kind = Event::Kind::end, .function = "MPI_Finalize"});
  has_ended_ = true;
}

}  // namespace tryst::trace::simgrid
