-- Rank 0 sends a large message behind a computation, and hopes that the two overlap.
local size = param("size", "1MiB")
local request = rank == 0 and isend(1, size) or irecv(0, size)
compute("100us")
wait(request)
