"""Calls MPI through mpi4py."""

import importlib

world = importlib.import_module("mpi4py.MPI").COMM_WORLD


def settle() -> None:
    world.Barrier()  # barrier
    world.Bcast(bytearray(64))


for _ in range(3):
    settle()
