local messages = param("messages", 4)
local reversed = param("reversed", true)
local requests = {}  -- an array, from 1

for i = 1, messages do
  if rank == 1 then
    requests[i] = irecv(0, 0, i)
  elseif reversed then
    requests[i] = isend(1, 0, messages + 1 - i)
  else
    requests[i] = isend(1, 0, i)
  end
end
waitall(requests)
