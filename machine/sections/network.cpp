#include "machine/sections/sections.hpp"

namespace tryst {

void declare_network(ParameterTable& table, NetworkConfig& network) {
  table.begin_section("network");
  table.add("model", network.model, {"latency", "flow", "packet"},
            "What transfers compete for. `latency`: only the NICs at their two ends. `flow`: every "
            "link, which they share fairly (max-min). `packet`: every link and switch buffer, "
            "packet by packet.");
  table.add("routing", network.routing, {"minimal", "valiant", "adaptive"},
            "`minimal`: shortest routes. `valiant`: routes through a random switch. `adaptive`: a "
            "choice between routes by their load.");
  table.add("latency", network.latency,
            "The time from NIC to NIC, without any hops between switches.");
  table.add("hop_latency", network.hop_latency,
            "Extra latency for each switch-to-switch link on the route.");
  table.add("link_bandwidth", network.link_bandwidth,
            "The rate of a link between two switches, in each direction.");
  table.add("global_bandwidth", network.global_bandwidth,
            "The rate of a link between two groups of a dragonfly, in each direction. The default "
            "is `link_bandwidth`.");
  table.add("injection_bandwidth", network.injection_bandwidth,
            "The rate between one NIC and its switch, in each direction.");
  table
      .add("flow_tolerance", network.flow_tolerance,
           "Flow model: a larger value recomputes the transfers' rates less often, which is "
           "quicker but coarser. 0 is exact max-min sharing, with no queues.")
      .between(0, 0.1);
  table
      .add("packet_size", network.packet_size,
           "The largest payload of a packet. In the flow model, a transfer of one packet waits in "
           "the links' queues, and no smaller part of a flow gets a route of its own.")
      .at_least(1);
  table.add("packet_header", network.packet_header,
            "Packet model: the bytes added to each packet on the wire.");
  table
      .add("buffer_size", network.buffer_size,
           "A switch's room for one virtual channel of one link. In the flow model it only limits "
           "the wait in a queue.")
      .at_least(1);
  table.add("congestion_control", network.congestion_control,
            "A NIC that is sent more than it can take slows those who send to it, as "
            "on Slingshot.");
  table
      .add("congestion_threshold", network.congestion_threshold,
           "Congestion control acts when more than this is queued for one NIC.")
      .at_least(1);
}

}  // namespace tryst
