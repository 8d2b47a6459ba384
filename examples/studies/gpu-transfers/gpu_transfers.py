"""GPU buffers: what direct RDMA gains a halo exchange, and where NCCL overtakes MPI."""

from math import log2

from chart import Lines, size_name
from lab import Lab, crossing

RANKS_PER_NODE = 4
STAGED = "--env UCX_IB_GPU_DIRECT_RDMA=no"


def halo(lab: Lab) -> Lines:
    sizes = [16 << 10 << 2 * step for step in range(6)]
    job = f"halo -m abci -n {8 if lab.quick else 64} --ppn {RANKS_PER_NODE} -p buffer=gpu"

    def times(*options: str) -> dict[int, float]:
        return lab.times({"size": sizes}, job, "-p iterations=2", *options)

    direct, staged = times(), times(STAGED)
    # The computation is as long as the direct exchange, so it could just hide that.
    overlapped = {way: lab.each(sizes, lambda size: lab.tryst(
        "run", job, f"-p iterations=2 -p size={size} -p compute={direct[size] / 2:.9f}s",
        "--set mpi.progress=thread", way)["time_s"]) for way in ("", STAGED)}
    by_program = times("--set gpu_mpi.aware=false")
    gains = {"Over MPI's pipeline": [staged[size] / direct[size] for size in sizes],
             "Over the program's own copies": [by_program[size] / direct[size] for size in sizes],
             "Over the pipeline, while computing":
                 [overlapped[STAGED][size] / overlapped[""][size] for size in sizes]}
    lab.table(["Speed-up of direct RDMA, by face", *map(size_name, sizes)],
              ([name, *(f"{gain:.2f}" for gain in curve)] for name, curve in gains.items()))
    pipeline = gains["Over MPI's pipeline"]
    lab.finding("an eager face gains nothing", pipeline[0] == 1)
    lab.finding("the gain over the pipeline is largest for a face of a few fragments",
                max(pipeline) > pipeline[-1] and max(pipeline) > 1.1)
    return Lines(title="Direct RDMA in a halo exchange", x_label="Face", y_label="Speed-up",
                 x=sizes, log_x=True, ticks=[size_name(size) for size in sizes], series=gains,
                 levels={"No gain": 1})


def allreduce(lab: Lab) -> Lines:
    sizes = [4 << 3 * step for step in range(7 if lab.quick else 8)]
    node_counts = [1, 4] if lab.quick else [1, 4, 32]
    gains = {}
    for nodes in node_counts:
        times = lab.times({"library": ["mpi", "nccl"], "size": sizes}, "allreduce -m abci",
                          f"-n {nodes * RANKS_PER_NODE} --ppn {RANKS_PER_NODE} -p buffer=gpu")
        gains[f"{nodes} node{'s' * (nodes > 1)}"] = [times["mpi", size] / times["nccl", size]
                                                     for size in sizes]
    lab.table(["Speed-up of NCCL, by vector", *map(size_name, sizes), "Overtakes at"],
              ([name, *(f"{gain:.2f}" for gain in curve), overtaking(sizes, curve)]
               for name, curve in gains.items()))
    lab.finding("within a node, NCCL wins at every size", min(gains["1 node"]) > 1)
    lab.finding("from 1 MiB on, it wins at least threefold on any number of nodes",
                all(curve[sizes.index(1 << 20)] > 3 for curve in gains.values()))
    return Lines(title="NCCL against MPI in an allreduce", x_label="Vector", y_label="Speed-up",
                 x=sizes, log_x=True, log_y=True, series=gains, levels={"No gain": 1},
                 ticks=[size_name(size) if i % 2 == 0 else "" for i, size in enumerate(sizes)])


def overtaking(sizes: list[int], gains: list[float]) -> str:
    if gains[0] > 1:
        return "every size"
    return size_name(1 << round(crossing([log2(size) for size in sizes], gains, 1)))


def study(lab: Lab) -> None:
    lab.plot(halo(lab), allreduce(lab))
