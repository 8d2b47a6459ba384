#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "protocols/job_result.hpp"

namespace tryst {

class Endpoint;

/// What one end does with a message.
using ProtocolStep = void (*)(Endpoint&);

/// Numbers the descriptors of one kind as the program starts, so that a byte of a packet names one.
template <class Descriptor>
class Catalogue {
 public:
  static constexpr std::size_t capacity = 96;

  static std::uint8_t enrol(const Descriptor* descriptor) {
    all.at(count) = descriptor;
    return count++;
  }
  static const Descriptor& at(std::uint8_t id) { return *all[id]; }

 private:
  static inline std::array<const Descriptor*, capacity> all{};
  static inline std::uint8_t count = 0;
};

/// The two ends of a message. For RMA, the origin is the sender.
enum class Side : std::uint8_t { sender, receiver };

/// How much of a message's bytes a packet carries.
enum class Payload : std::uint8_t {
  none,
  whole,
  /// The first `nic.rendezvous_eager_size` bytes, and all but those.
  head,
  rest,
  /// An even share of the rest.
  stripe,
  fragment,
  /// All, from one of NCCL's kernels to another.
  slice,
};

/// One kind of packet in a protocol, or of notice from a NIC to its own host.
struct PacketType {
  enum class Reader : std::uint8_t {
    /// Whoever matched the message: software, or the NIC if it is offloaded.
    matcher,
    /// The NIC, whatever the host is doing, as in an RDMA read.
    nic,
    /// Software, at no cost: it finds a flag set.
    flag,
    /// A kernel on the GPU.
    gpu,
  };

  /// The part of the library that it is for.
  enum class Subject : std::uint8_t { protocol, envelope, flow_control, failure };

  std::string_view name;
  Side to = Side::receiver;
  Payload payload = Payload::none;
  /// The send is complete once this packet has left, or fits the socket buffer.
  bool completes_send = false;
  Reader reader = Reader::matcher;
  Subject subject = Subject::protocol;
  /// What its time under way counts as.
  Reason in_transit = Reason::transfer;
  /// For the subject `protocol`.
  ProtocolStep on_read = nullptr;
  std::uint8_t id = Catalogue<PacketType>::enrol(this);

  bool is_envelope() const { return subject == Subject::envelope; }
  /// It queues like data, even on a separate control channel.
  bool is_data() const { return payload != Payload::none && payload != Payload::head; }
};

/// A way to move a message. Its steps say what is sent and what completes; who takes each step,
/// and when, is not their concern.
struct Protocol {
  std::string_view name;
  /// For the deadlock report: what a send has done and waits for until it is matched.
  std::string_view unmatched_state;
  /// The send is complete after its first step, and so needs no request.
  bool completes_at_once = false;
  /// An unexpected payload is kept in a buffer, and must be copied out of it.
  bool buffers_unexpected = false;
  ProtocolStep on_send = nullptr;
  ProtocolStep on_match = nullptr;
  std::uint8_t id = Catalogue<Protocol>::enrol(this);
};

}  // namespace tryst
