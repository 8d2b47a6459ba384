local size, work = param("size", "20KiB"), param("work", "30us")
local pieces = param("pieces", 1)

local request = rank == 0 and isend(1, size) or irecv(0, size)
for piece = 1, pieces do
  if piece > 1 then test(request) end
  compute(work / pieces)
end
wait(request)
