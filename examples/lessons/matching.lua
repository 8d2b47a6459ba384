local n, reversed = param("messages", 4), param("reversed", true)
local requests = {}
for i = 1, n do
  if rank == 0 then
    requests[i] = isend(1, 0, reversed and n + 1 - i or i)
  else
    requests[i] = irecv(0, 0, i)
  end
end
waitall(requests)
