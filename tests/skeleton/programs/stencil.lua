-- A stencil on a grid that is made by hand, in most of the ways that programs do it.
local axes = param("axes", 3)
local periodic = param("periodic", "yyy")  -- y or n for each axis
local has_corners = param("corners", false)
local is_reversed = param("reversed", false)  -- the first axis varies fastest
local side = param("side", 0)  -- of the whole domain, for strong scaling
local form = param("form", "isend", { "isend", "sendrecv", "send", "any_source", "alltoallv" })
local skips_edges = param("skips_edges", true)

local extents, place, strides, stride = dims_create(nranks, axes), {}, {}, 1
for i = 1, axes do
  local axis = is_reversed and i or axes + 1 - i
  strides[axis], place[axis] = stride, rank // stride % extents[axis]
  stride = stride * extents[axis]
end

local function neighbour(offset, sign)
  local peer = 0
  for axis = 1, axes do
    local there = place[axis] + sign * offset[axis]
    if periodic:sub(axis, axis) == "n" and there % extents[axis] ~= there then return PROC_NULL end
    peer = peer + there % extents[axis] * strides[axis]
  end
  return peer
end

local function cells(offset)
  local count = 1
  for axis = 1, axes do
    if offset[axis] == 0 then count = count * (side > 0 and side // extents[axis] or 8 * axis) end
  end
  return count
end

local offsets, centre = {}, nil
for code = 0, 3 ^ axes - 1 do
  local offset, moves = {}, 0
  for axis = 1, axes do
    offset[axis] = math.tointeger(code // 3 ^ (axis - 1) % 3 - 1)
    moves = moves + math.abs(offset[axis])
  end
  if moves == 0 then centre = offset end
  if moves == 1 or (moves > 1 and has_corners) then table.insert(offsets, offset) end
end

local function exchange()
  local requests = {}
  local function post(call, peer, size, tag)
    if peer == PROC_NULL and skips_edges then return end
    if form == "any_source" and call == irecv then peer = ANY_SOURCE end
    table.insert(requests, call(peer, size, tag))
  end
  for tag, offset in ipairs(offsets) do
    local to, from, size = neighbour(offset, 1), neighbour(offset, -1), 8 * cells(offset)
    if form == "sendrecv" then
      sendrecv(to, size, from, size, tag)
    elseif form == "send" then
      post(irecv, from, size, tag)
      if to ~= PROC_NULL then send(to, size, tag) end
      if requests[1] then wait(table.remove(requests)) end
    else
      post(irecv, from, size, tag)
    end
  end
  if form == "sendrecv" or form == "send" then return end
  for tag, offset in ipairs(offsets) do
    post(isend, neighbour(offset, 1), 8 * cells(offset), tag)
  end
  compute(2e-9 * cells(centre))
  waitall(requests)
end

local function exchange_by_alltoallv()
  local sizes = {}
  for i = 1, nranks do sizes[i] = 0 end
  for _, offset in ipairs(offsets) do
    local peer = neighbour(offset, 1)
    if peer ~= PROC_NULL then sizes[peer + 1] = sizes[peer + 1] + 8 * cells(offset) end
  end
  alltoallv(sizes, sizes)
end

bcast(400)
for step = 1, param("steps", 12) do
  compute(1e-8 * cells(centre))
  if form == "alltoallv" then exchange_by_alltoallv() else exchange() end
  if step % 4 == 0 then allreduce(8) end
end
reduce(64)
