local size = param("size", "1MiB")          -- of each message
local left, right = (rank - 1) % nranks, (rank + 1) % nranks

loop(param("iterations", 10, "count"), function()
  local requests = { irecv(left, size), isend(right, size) }
  compute("1ms")
  waitall(requests)
  allreduce(8, { algorithm = "recursive_multiplying", k = 4 })
end)
