local size = param("size", "20KiB")
local work = param("work", "30us")
local pieces = param("pieces", 1)
local request

if rank == 0 then
  request = isend(1, size)
else
  request = irecv(0, size)
end
for piece = 1, pieces do
  if piece > 1 then test(request) end
  compute(work / pieces)
end
wait(request)
