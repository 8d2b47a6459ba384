#include <array>
#include <utility>

#include "programs/mpi/binding/forms.hpp"
#include "programs/mpi/engine/messages.hpp"

namespace tryst::mpi {
namespace {

/// What MPI_Buffer_attach was given. It only limits the size of a message, which is copied anyway.
struct {
  Word address = 0;
  std::int64_t bytes = 0;
} attached_buffer;

template <SendMode Mode>
Start describe_send(const Elements& data, int destination, int tag, Comm& comm) {
  require(Mode != SendMode::buffered || destination == mpi_proc_null ||
              data.bytes() <= attached_buffer.bytes,
          mpi_err_buffer, "the message does not fit in the buffer of MPI_Buffer_attach");
  return sending(data, destination, tag, comm, Mode);
}

Start describe_receive(const Elements& data, int source, int tag, Comm& comm) {
  return receiving(data, source, tag, comm);
}

void send_and_receive(const Data& out, int destination, int out_tag, const Data& in, int source,
                      int in_tag, Comm& comm, Statuses status) {
  const Start send = sending(out, destination, out_tag, comm);
  const auto incoming = start_request(receiving(in, source, in_tag, comm));
  const auto outgoing = start_request(send);
  complete(std::array{incoming.get(), outgoing.get()}, op::Wait::Until::sendrecv, true);
  status.set(incoming->status);
  conclude(*incoming);
}

/// A message that a matching probe has taken. It is received at once, and kept until it is asked
/// for.
struct Message : Object<Message> {
  static constexpr HandleTraits handles{HandleClass::message, mpi_message_null, mpi_err_request,
                                        "message"};

  std::shared_ptr<Scratch> contents;
  std::shared_ptr<Request> receive;
};

[[gnu::constructor]] void predefine_message() {
  Registry<Message>::predefine(mpi_message_no_proc, std::make_shared<Message>());
}

bool probe_and_match(int source, int tag, Comm& comm, Handles<Message> handle, Statuses status,
                     bool is_blocking) {
  const std::optional<MessageStatus> found = probe(source, tag, comm, is_blocking);
  if (!found) return false;
  status.set(*found);
  if (source == mpi_proc_null) {
    handle.set(Registry<Message>::at(mpi_message_no_proc).share());
    return true;
  }
  const auto message = std::make_shared<Message>();
  message->contents = std::make_shared<Scratch>(found->bytes);
  message->receive = start_request(receiving(
      Data::of_bytes(message->contents->data(), found->bytes), found->source, found->tag, comm));
  handle.set(message);
  return true;
}

std::shared_ptr<Request> receive_matched(const Data& data, Handles<Message> handle) {
  const std::shared_ptr<Message> message = handle.at().share();
  handle.release();
  if (!message->receive) return start_request(receiving(data, mpi_proc_null, 0, Comm::world()));
  Request& request = *message->receive;
  request.finish = [&request, data, contents = message->contents] {
    data.unpack(contents->span());
    if (request.status.bytes <= data.bytes()) return;
    request.status.bytes = data.bytes();
    request.error = {{mpi_err_truncate, "the message is longer than the receive's buffer"},
                     error_route_of(*request.receiver)};
  };
  return message->receive;
}

void receive_into(Request& request, Statuses status) {
  complete(std::array{&request}, op::Wait::Until::one, true);
  status.set(request.status);
  conclude(request);
}

}  // namespace

#define TRYST_SEND(Name, name, mode)                                                 \
  TRYST_COUNTED(Name, name, Forms<describe_send<SendMode::mode>>::blocking)          \
  TRYST_COUNTED(I##name, i##name, Forms<describe_send<SendMode::mode>>::nonblocking) \
  TRYST_COUNTED(Name##_init, name##_init, Forms<describe_send<SendMode::mode>>::persistent)

TRYST_SEND(Send, send, standard)
TRYST_SEND(Ssend, ssend, synchronous)
TRYST_SEND(Bsend, bsend, buffered)
// The libraries take a ready send for a standard one, so programs get away with starting it early.
TRYST_SEND(Rsend, rsend, standard)

TRYST_COUNTED(Recv, recv,
              [](const Elements& data, int source, int tag, Comm& comm, Statuses status) {
                receive_into(*start_request(receiving(data, source, tag, comm), Form::blocking),
                             status);
              })
TRYST_COUNTED(Irecv, irecv, Forms<describe_receive>::nonblocking)
TRYST_COUNTED(Recv_init, recv_init, Forms<describe_receive>::persistent)

TRYST_COUNTED(Sendrecv, sendrecv,
              [](const Elements& out, int destination, int out_tag, const Elements& in, int source,
                 int in_tag, Comm& comm, Statuses status) {
                send_and_receive(out, destination, out_tag, in, source, in_tag, comm, status);
              })
// Nothing is delivered before the rank hands over, by when the send has its copy.
TRYST_COUNTED(Sendrecv_replace, sendrecv_replace,
              [](const Elements& data, int destination, int out_tag, int source, int in_tag,
                 Comm& comm, Statuses status) {
                send_and_receive(data, destination, out_tag, data, source, in_tag, comm, status);
              })

TRYST_MPI(Probe, probe, [](int source, int tag, Comm& comm, Statuses status) {
  status.set(*probe(source, tag, comm, true));
})
TRYST_MPI(Iprobe, iprobe, [](int source, int tag, Comm& comm, Flag flag, Statuses status) {
  const std::optional<MessageStatus> found = probe(source, tag, comm, false);
  if (flag.set(found.has_value())) status.set(*found);
})
TRYST_MPI(Mprobe, mprobe,
          [](int source, int tag, Comm& comm, Handles<Message> message, Statuses status) {
            probe_and_match(source, tag, comm, message, status, true);
          })
TRYST_MPI(Improbe, improbe,
          [](int source, int tag, Comm& comm, Flag flag, Handles<Message> message,
             Statuses status) {
            message.set(nullptr);
            flag.set(probe_and_match(source, tag, comm, message, status, false));
          })
TRYST_COUNTED(Mrecv, mrecv, [](const Elements& data, Handles<Message> message, Statuses status) {
  receive_into(*receive_matched(data, message), status);
})
TRYST_COUNTED(Imrecv, imrecv,
              [](const Elements& data, Handles<Message> message, Handles<Request> request) {
                request.set(receive_matched(data, message));
              })

TRYST_COUNTED(Buffer_attach, buffer_attach, [](void* buffer, Count bytes) {
  require(attached_buffer.bytes == 0, mpi_err_buffer, "a buffer is attached already");
  attached_buffer = {word_of(buffer), bytes};
})
TRYST_COUNTED(Buffer_detach, buffer_detach, [](Language language, Word* address, Counts bytes) {
  if (language != Language::fortran) *address = attached_buffer.address;
  bytes.set(std::exchange(attached_buffer, {}).bytes);
})

}  // namespace tryst::mpi
