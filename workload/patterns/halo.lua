-- A stencil code: each rank of a grid swaps faces with its neighbours.
local size = param("size", "8KiB")         -- of each face
local iterations = param("iterations", 10, "count")
local work = param("compute", "0s")        -- between posting and waiting
local dimensions = param("dimensions", 3, "positive")
local shape = param("dims", nil, "shape")  -- such as 16x8x8; balanced if not given
local periodic = param("periodic", true)

-- The last dimension varies fastest. A message's tag is the direction in which it travels.
local dims = dims_create(nranks, shape or dimensions)
local faces = 2 * #dims
local neighbours = {}
local stride = nranks
for d = 1, #dims do
  local extent = dims[d]
  stride = stride // extent
  local here = rank // stride % extent
  for side = 0, 1 do
    local there = here + 2 * side - 1
    local exists = extent > 1 and (periodic or there % extent == there)
    neighbours[2 * d - 1 + side] = exists and rank + (there % extent - here) * stride
  end
end

local requests = {}
for _ = 1, iterations do
  for face = 1, faces do
    local peer = neighbours[face]
    requests[face] = peer and irecv(peer, size, (face - 1) ~ 1)
  end
  for face = 1, faces do
    local peer = neighbours[face]
    requests[faces + face] = peer and isend(peer, size, face - 1)
  end
  if work > 0 then compute(work) end
  waitall(requests)
end
