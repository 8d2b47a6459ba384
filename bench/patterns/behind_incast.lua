-- Ranks 2 to 5 flood rank 1, to which rank 0 then sends an empty message and gets one back. Rank 0
-- ends last, so what the run takes beyond its computing is that round trip.
local start = param("start", "30ms")
local total = param("total", "500ms")
local size = param("size", "256KiB")

if rank == 0 then
  compute(start)
  send(1, 0)
  recv(1, 0)
  compute(total - start)
elseif rank == 1 then
  local floods = {}
  for source = 2, 5 do floods[#floods + 1] = irecv(source, size) end
  recv(0, 0)
  send(0, 0)
  waitall(floods)
elseif rank <= 5 then
  send(1, size)
end
