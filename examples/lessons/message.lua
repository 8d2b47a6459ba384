local size = param("size", "4KiB")
local late = param("late", "10us")

if rank == 0 then
  send(1, size)
else
  compute(late)
  recv(0, size)
end
