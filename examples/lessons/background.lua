local size = param("size", "20KiB")
local work = param("work", "30us")
local in_a_row = param("contiguous", true)
local layout = { contiguous = in_a_row }
local request

if rank == 0 then
  request = isend(1, size, layout)
else
  request = irecv(0, size, layout)
end
compute(work)
wait(request)
