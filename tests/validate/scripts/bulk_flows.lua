-- Each rank sends a long message, of a size of its own, to a few others at once.
local stride = param("stride", 5, "positive")
local requests = {}
for flow = 1, 3 do
  local shift = (flow * stride) % nranks
  local from = (rank - shift) % nranks
  local function size_from(sender) return (1 + (sender * stride + flow) % 4) * 65536 end
  requests[#requests + 1] = irecv(from, size_from(from), flow)
  requests[#requests + 1] = isend((rank + shift) % nranks, size_from(rank), flow)
end
waitall(requests)
