"""GPU buffers: what direct RDMA gains a halo exchange, and where NCCL overtakes MPI."""

from chart import Lines, size_name
from job import Job
from lab import Lab

GPUS = {"abci": 4, "lumi-g": 8}


def halo(lab: Lab) -> Lines:
    sizes = [4 << 10 << 2 * step for step in range(6)]

    jobs = {machine: Job("halo", machine=machine, ranks=8 * gpus, ppn=gpus,
                         params={"buffer": "gpu", "iterations": 1})
            for machine, gpus in GPUS.items()}
    direct = {machine: job.times({"size": sizes}) for machine, job in jobs.items()}

    def gain_over(machine: str, switched_off: str) -> list[float]:
        times = jobs[machine].but(settings={switched_off: False}).times({"size": sizes})
        return [times[size] / direct[machine][size] for size in sizes]

    def gain_while_computing(size: int) -> float:
        """For as long as the direct exchange takes, which is just enough to hide it."""
        params = {"size": size, "compute": f"{direct['lumi-g'][size]:.9f}s"}
        times = jobs["lumi-g"].but(params=params).times({"gpu_mpi.rdma": [True, False]})
        return times[False] / times[True]

    gains = {"ABCI": gain_over("abci", "gpu_mpi.rdma"),
             "ABCI, against whole copies": gain_over("abci", "gpu_mpi.aware"),
             "LUMI-G": gain_over("lumi-g", "gpu_mpi.rdma"),
             "LUMI-G, while computing": [gain_while_computing(size) for size in sizes]}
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
        job = Job("allreduce", machine="abci", ranks=nodes * GPUS["abci"], ppn=GPUS["abci"],
                  params={"buffer": "gpu"})
        times = job.times({"library": ["mpi", "nccl"], "size": sizes})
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
