-- Transposes a matrix of a fixed size.
local form = param("form", "alltoall",
                   { "alltoall", "alltoallv", "shift", "xor", "all_at_once", "ring" })
local block = (1 << 22) // nranks ^ 2

local function all_at_once()
  local requests = {}
  for peer = 0, nranks - 1 do
    if peer ~= rank then table.insert(requests, irecv(peer, block)) end
  end
  for i = 1, nranks - 1 do table.insert(requests, isend((rank + i) % nranks, block)) end
  waitall(requests)
end

for _ = 1, param("steps", 4) do
  compute(4e-3 / nranks)
  if form == "alltoall" then
    alltoall(block)
  elseif form == "alltoallv" then
    local sizes = {}
    for i = 1, nranks do sizes[i] = block end
    alltoallv(sizes, sizes)
  elseif form == "all_at_once" then
    all_at_once()
  else
    for i = 1, nranks - 1 do
      compute(1e-10 * block)
      if form == "xor" then
        sendrecv(rank ~ i, block, rank ~ i, block)
      elseif form == "ring" then
        sendrecv((rank + 1) % nranks, block, (rank - 1) % nranks, block)
      else
        local request = irecv((rank - i) % nranks, block)
        send((rank + i) % nranks, block)
        wait(request)
      end
    end
  end
  allreduce(8)
end
