"""How the network models and routings compare with each other, in simulated time."""

import json
import random
import subprocess

from frame import Bench, case

MIB = 1 << 20

Traffic = list[tuple[int, int, int]]


def dragonfly(groups: int, routers: int, nodes: int) -> str:
    return (f'kind = "dragonfly"\ngroups = {groups}\nrouters_per_group = {routers}\n'
            f"nodes_per_router = {nodes}")


def finish_s(bench: Bench, topology: str, traffic: Traffic, **network: str) -> float:
    settings = {"latency": "1us", "hop_latency": "100ns", "link_bandwidth": "10GB/s",
                "injection_bandwidth": "10GB/s", **network}
    machine = bench.write("models.toml", f"format = 1\n[topology]\n{topology}\n[network]\n"
                          + "".join(f'{key} = "{value}"\n' for key, value in settings.items()))
    matrix = bench.write("models.csv", "".join(f"{a},{b},{size}\n" for a, b, size in traffic))
    run = subprocess.run([bench.tryst_path, "run", matrix, "-m", machine, "--json"], check=True,
                         stdout=subprocess.PIPE)
    return float(json.loads(run.stdout)["time_s"])


def permutation(seed: int) -> Traffic:
    return [(a, b, MIB) for a, b in enumerate(random.Random(seed).sample(range(64), 64)) if a != b]


@case("flow-against-packet", "the packet model's time over the flow model's, on 64 nodes")
def flow_against_packet(bench: Bench) -> None:
    incast = [(node, 0, MIB) for node in range(1, 64)]
    halo = [(node, node + ((node // stride + way) % 4 - node // stride % 4) * stride, MIB)
            for node in range(64) for stride in (1, 4, 16) for way in (-1, 1)]
    bench.notes.append("Incast, halo, and four permutations:")
    for name, topology in {"fat tree": 'kind = "fat_tree"\nchildren = [8, 8]\nparents = [4]',
                           "dragonfly": dragonfly(8, 4, 2),
                           "torus 4x4x4": 'kind = "torus"\ndims = [4, 4, 4]',
                           "torus 8x8": 'kind = "torus"\ndims = [8, 8]'}.items():
        for buffer in ("unlimited", "32KiB"):
            ratios = [finish_s(bench, topology, traffic, model="packet", buffer_size=buffer)
                      / finish_s(bench, topology, traffic, model="flow")
                      for traffic in (incast, halo, *map(permutation, range(4)))]
            bench.notes.append(f"{name:12}{buffer:10}" + " ".join(f"{x:.2f}" for x in ratios))


@case("routings", "how many times faster than minimal routing, on two dragonflies")
def routings(bench: Bench) -> None:
    for groups, routers in ((9, 4), (17, 8)):
        topology, nodes = dragonfly(groups, routers, 2), groups * routers * 2
        shift = [(node, (node + 2 * routers) % nodes, MIB) for node in range(nodes)]
        uniform = [(a, b, MIB // 32) for a in range(nodes) for b in range(nodes) if a != b]
        for name, traffic in (("to the next group", shift), ("uniform", uniform)):
            for model in ("flow", "packet"):
                minimal, valiant, adaptive = (
                    finish_s(bench, topology, traffic, model=model, routing=routing,
                             buffer_size="32KiB") for routing in ("minimal", "valiant", "adaptive"))
                bench.notes.append(f"{groups} groups, {name}, {model}: Valiant "
                                   f"{minimal / valiant:.2f}, adaptive {minimal / adaptive:.2f}")
