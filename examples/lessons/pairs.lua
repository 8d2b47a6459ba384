local size = param("size", "20KiB")
local half = nranks // 2  -- integer division

if rank < half then
  send(rank + half, size)
else
  recv(rank - half, size)
end
