-- Eight shifts at once, of 0.25 to 1.25 MiB. No two flows end together.
local requests = {}
for shift = 1, 8 do
  local distance = shift * shift * 13 + shift
  local size = 256 * 1024 + (rank * 7919 + shift * 104729) * 61 % (1024 * 1024)
  requests[2 * shift - 1] = irecv((rank - distance) % nranks, 1280 * 1024)
  requests[2 * shift] = isend((rank + distance) % nranks, size)
end
waitall(requests)
