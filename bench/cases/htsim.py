"""The packet model against htsim, on a permutation of 2 MB flows in a fat tree of 1,024 nodes."""

import random
import re

from frame import Bench, Failure, Ratio, case

NODES = 1024
FLOW_BYTES = 2_000_000
PACKET_BYTES = 4000

# htsim's defaults: three levels of 16-port switches, 100 Gb/s and 1 us a link.
MACHINE = f"""
format = 1
[topology]
kind = "fat_tree"
children = [8, 8, 16]
parents = [8, 8]
[network]
model = "packet"
routing = "valiant"
latency = "2us"
hop_latency = "1us"
link_bandwidth = "100Gb/s"
injection_bandwidth = "100Gb/s"
packet_size = "{PACKET_BYTES}B"
buffer_size = "60kB"
"""

# Its NDP answers each data packet with an acknowledgement and a pull. They count as its work,
# though our credits do not count as ours.
HTSIM_PACKETS_PER_DATA_PACKET = 3


def links_between(source: int, destination: int) -> int:
    return 2 if source // 8 == destination // 8 else 4 if source // 64 == destination // 64 else 6


def last_finish_s(output: str) -> float:
    times_us = re.findall(r"finished at (\S+)", output)
    if len(times_us) != NODES:
        raise Failure(f"htsim finished {len(times_us)} of {NODES} flows")
    return max(map(float, times_us)) * 1e-6


@case("packet-permutation", "2 MB from each node of a 1,024-node fat tree, packet by packet")
def permutation(bench: Bench) -> None:
    order = random.Random(1).sample(range(NODES), NODES)
    pairs = list(zip(order, order[1:] + order[:1]))
    hops = FLOW_BYTES // PACKET_BYTES * sum(links_between(*pair) for pair in pairs)

    machine = bench.write("fat-tree.toml", MACHINE)
    matrix = bench.write("permutation.csv", "".join(f"{a},{b},{FLOW_BYTES}\n" for a, b in pairs))
    ours = bench.tryst("Tryst", matrix, "-m", machine)
    bench.notes.append(f"Tryst: {hops / ours.wall_s / 1e6:.1f} million packet hops a second.")

    htsim = bench.peer("HTSIM_NDP")
    if not htsim:
        return
    flows = "".join(f"{a}->{b} id {a + 1} start 0 size {FLOW_BYTES}\n" for a, b in pairs)
    connections = bench.write("permutation.cm", f"Nodes {NODES}\nConnections {NODES}\n{flows}")
    theirs = bench.measure(
        "htsim", [htsim, "-nodes", NODES, "-tm", connections, "-mtu", PACKET_BYTES,
                  *"-strat ecmp_host -paths 64 -q 15 -cwnd 50 -end 1000".split()], last_finish_s)
    bench.compare("The same flows, against htsim", ours, [theirs])
    bench.ratios.append(Ratio("Packet hops a second, against htsim",
                              theirs.wall_s / ours.wall_s / HTSIM_PACKETS_PER_DATA_PACKET, 5,
                              theirs.is_cut_off))
