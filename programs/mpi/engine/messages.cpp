#include "programs/mpi/engine/messages.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "programs/mpi/link/link.hpp"

namespace tryst::mpi {
namespace {

/// By first use, since the addresses themselves differ from run to run.
std::uint32_t number_of_buffer(Word address) {
  constexpr std::size_t most_told_apart = 4096;
  static auto& numbers = *new std::unordered_map<Word, std::uint32_t>;
  if (numbers.size() > most_told_apart) numbers.clear();
  return numbers.try_emplace(address, static_cast<std::uint32_t>(numbers.size() + 1)).first->second;
}

op::PointToPoint message_of(const Data& data, Rank place, Tag tag, CommId context) {
  return op::PointToPoint{.bytes = Bytes(data.bytes()),
                          .peer = place,
                          .tag = tag,
                          .comm = context,
                          .buffer = number_of_buffer(data.address),
                          .stride = static_cast<std::uint16_t>(data.is_dense() ? 1 : 2)};
}

void post_send(Request& request, const Data& data, op::PointToPoint call, Form form) {
  if (call.peer == no_peer) return;
  Link& link = Link::enter();
  const Parcel parcel = link.parcels().deposit({&data, 1});
  call.form = form;
  call.request = link.open_slot();
  request.issue(live::record::Send{{call}, parcel}, call.request, form);
}

void post_receive(Request& request, const Data& data, op::PointToPoint call, Form form,
                  Comm& comm) {
  if (call.peer == no_peer) return;
  Link& link = Link::enter();
  const auto deliver = [&link, data, route = error_route_of(comm),
                        owner = request.share()](std::span<const Parcel> parts) {
    link.parcels().collect(parts, {&data, 1});
    if (owner->receiver) owner->status.bytes = std::min(parts.front().bytes, data.bytes());
    if (parts.front().bytes <= data.bytes()) return;
    owner->error = {{mpi_err_truncate, "the message is longer than the receive's buffer"}, route};
  };
  call.form = form;
  call.request = link.open_slot({deliver});
  request.issue(live::record::Receive{{call}, !comm.errhandler->is_fatal()}, call.request, form);
}

Rank source_in(const Comm& comm, int source) {
  return source == mpi_any_source ? any_source : comm.place_of(source);
}

Tag checked_tag(int tag) {
  require(tag >= 0, mpi_err_tag, "the tag is negative");
  return tag;
}

Tag wanted_tag(int tag) { return tag == mpi_any_tag ? any_tag : checked_tag(tag); }

}  // namespace

Start sending(Data data, int destination, int tag, Comm& comm, SendMode mode) {
  op::PointToPoint call =
      message_of(data, comm.place_of(destination), checked_tag(tag), comm.context());
  call.mode = mode;
  return [data = std::move(data), call](Request& request, Form form) {
    post_send(request, data, call, form);
  };
}

Start receiving(Data data, int source, int tag, Comm& comm) {
  const op::PointToPoint call =
      message_of(data, source_in(comm, source), wanted_tag(tag), comm.context());
  return [data = std::move(data), call, comm = comm.share()](Request& request, Form form) {
    request.receiver = comm;
    request.status = {.source = call.peer == no_peer ? mpi_proc_null : mpi_any_source};
    post_receive(request, data, call, form, *comm);
  };
}

std::optional<MessageStatus> probe(int source, int tag, Comm& comm, bool is_blocking) {
  const op::Probe call{source_in(comm, source), wanted_tag(tag), comm.context(), is_blocking};
  if (call.peer == no_peer) return MessageStatus{.source = mpi_proc_null};
  Link& link = Link::enter();
  const std::vector<Status> found = (is_blocking ? link.ask(call) : link.poll(call)).statuses;
  if (found.empty()) return std::nullopt;
  return MessageStatus{comm.rank_at(found[0].source), found[0].tag, found[0].bytes.count()};
}

Start exchanging(Exchange exchange, Comm& comm) {
  return [exchange = std::move(exchange), comm = comm.share(), context = comm.hidden_context()](
             Request& request, Form /*form*/) {
    for (const auto& [peer, data, lane] : exchange.receives) {
      post_receive(request, data, message_of(data, comm->place_of(peer), lane, context),
                   Form::nonblocking, *comm);
    }
    for (const auto& [peer, data, lane] : exchange.sends) {
      post_send(request, data, message_of(data, comm->place_of(peer), lane, context),
                Form::nonblocking);
    }
    request.finish = exchange.finish;
  };
}

}  // namespace tryst::mpi
