local size = param("size", "4KiB")
local prepost = param("prepost", false)
local pause = param("pause", "8us")
local DATA = 1  -- a tag
local GO = 2    -- another

if rank == 0 then
  send(1, size, DATA)
  compute(pause)
  send(1, 0, GO)
elseif prepost then
  local request = irecv(0, size, DATA)
  recv(0, 0, GO)
  wait(request)
else
  recv(0, 0, GO)
  recv(0, size, DATA)
end
