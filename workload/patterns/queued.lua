-- Collectives start back to back and are then awaited together, as in nccl-tests.
local names = {
  "allreduce", "bcast", "reduce", "allgather", "reduce_scatter", "alltoall", "gather", "scatter",
}
local name = param("collective", "allreduce", names)
local size = param("size", "1MiB")              -- as in that collective's own pattern
local iterations = param("iterations", 20, "count")
local options = {
  algorithm = param("algorithm", nil, "text"),  -- the library's choice if not given
  k = param("k", nil, "positive"),              -- the algorithm's radix, or NCCL's channels
}

local requests = {}
for i = 1, iterations do requests[i] = _G["i" .. name](size, options) end
waitall(requests)
