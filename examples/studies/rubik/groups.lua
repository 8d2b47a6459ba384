-- An alltoall within each group of 16 consecutive ranks, or within the first group alone.
local GROUP = 16
local size = param("size", "256KiB")
if param("alone", false) and rank >= GROUP then return end

local first, requests = rank - rank % GROUP, {}
for i = 1, GROUP - 1 do
  requests[#requests + 1] = irecv(first + (rank - i) % GROUP, size)
  requests[#requests + 1] = isend(first + (rank + i) % GROUP, size)
end
waitall(requests)
