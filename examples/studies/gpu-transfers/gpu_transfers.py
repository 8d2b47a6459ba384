"""GPU buffers: what direct RDMA gains a halo exchange, and where NCCL overtakes MPI."""

from chart import Lines, size_name
from lab import Lab

GPUS = {"abci": 4, "lumi-g": 8}


def halo(lab: Lab) -> Lines:
    sizes = [4 << 10 << 2 * step for step in range(6)]

    def job(machine: str) -> str:
        ranks = 8 * GPUS[machine]
        return f"halo -m {machine} -n {ranks} --ppn {GPUS[machine]} -p buffer=gpu -p iterations=1"

    direct = {machine: lab.times({"size": sizes}, job(machine)) for machine in GPUS}

    def gain_over(machine: str, setting: str) -> list[float]:
        times = lab.times({"size": sizes}, job(machine), f"--set {setting}")
        return [times[size] / direct[machine][size] for size in sizes]

    def gain_while_computing(size: int) -> float:
        """For as long as the direct exchange takes, which is just enough to hide it."""
        on, off = (lab.tryst("run", job("lumi-g"), f"-p size={size} --set gpu_mpi.rdma={rdma}",
                             f"-p compute={direct['lumi-g'][size]:.9f}s")["time_s"]
                   for rdma in ("true", "false"))
        return float(off / on)

    gains = {"ABCI": gain_over("abci", "gpu_mpi.rdma=false"),
             "ABCI, against whole copies": gain_over("abci", "gpu_mpi.aware=false"),
             "LUMI-G": gain_over("lumi-g", "gpu_mpi.rdma=false"),
             "LUMI-G, while computing": list(lab.each(sizes, gain_while_computing).values())}
    lab.table(["Speed-up of direct RDMA, by face", *map(size_name, sizes)],
              ([name, *(f"{gain:.2f}" for gain in curve)] for name, curve in gains.items()))
    lab.finding("an eager face gains nothing over the pipeline",
                gains["ABCI"][0] == gains["LUMI-G"][0] == 1)
    lab.finding("on ABCI, the pipeline is faster for long faces", gains["ABCI"][-1] < 1)
    lab.finding("on LUMI-G, a long face gains most while the ranks compute",
                gains["LUMI-G, while computing"][-1] > max(gains["LUMI-G"][-1], 1.3))
    return Lines(title="Direct RDMA against staging, in a halo", x_label="Face", y_label="Speed-up",
                 x=sizes, log_x=True, ticks=[size_name(size) for size in sizes], series=gains,
                 levels={"No gain": 1})


def allreduce(lab: Lab) -> Lines:
    sizes = [4 << 3 * step for step in range(7 if lab.quick else 8)]
    node_counts = [1, 4] if lab.quick else [1, 4, 32]
    gains = {}
    for nodes in node_counts:
        times = lab.times({"library": ["mpi", "nccl"], "size": sizes}, "allreduce -m abci",
                          f"-n {nodes * GPUS['abci']} --ppn {GPUS['abci']} -p buffer=gpu")
        gains[f"{nodes} node{'s' * (nodes > 1)}"] = [times["mpi", size] / times["nccl", size]
                                                     for size in sizes]
    lab.table(["Speed-up of NCCL, by vector", *map(size_name, sizes)],
              ([name, *(f"{gain:.2f}" for gain in curve)]
               for name, curve in gains.items()))
    lab.finding("within a node, NCCL wins at every size", min(gains["1 node"]) > 1)
    lab.finding("between nodes, NCCL overtakes MPI between 2 and 16 KiB",
                all((gain > 1) == (size > 2 << 10) for name, curve in gains.items()
                    if name != "1 node" for size, gain in zip(sizes, curve)))
    lab.finding("from 1 MiB on, it wins at least threefold on any number of nodes",
                all(curve[sizes.index(1 << 20)] > 3 for curve in gains.values()))
    return Lines(title="NCCL against MPI, in an allreduce on ABCI", x_label="Vector",
                 y_label="Speed-up", x=sizes, log_x=True, log_y=True, series=gains,
                 levels={"No gain": 1},
                 ticks=[size_name(size) if i % 2 == 0 else "" for i, size in enumerate(sizes)])


def study(lab: Lab) -> None:
    lab.plot(halo(lab), allreduce(lab))
