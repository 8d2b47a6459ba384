local size, work = param("size", "20KiB"), param("work", "30us")
local layout = { contiguous = param("contiguous", true) }

local request = rank == 0 and isend(1, size, layout) or irecv(0, size, layout)
compute(work)
wait(request)
