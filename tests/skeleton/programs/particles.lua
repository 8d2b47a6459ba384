-- As molecular dynamics does: ghosts go along one axis after another, and carry those of the axes
-- before. Every fifth step, particles move between ranks and the lists are made anew.
local side, cutoff = 48, 2
local extents = dims_create(nranks, 3)
extents = { extents[3], extents[2], extents[1] }
local grid = cart_create(COMM_WORLD, extents, true)
local volume = side ^ 3 / nranks

local function ghosts(axis)
  local count = cutoff
  for other = 1, 3 do
    local margin = other < axis and 2 * cutoff or 0
    if other ~= axis then count = count * (side / extents[other] + margin) end
  end
  return math.floor(count)
end

local function swap(axis, direction, size, announces)
  local from, to = cart_shift(grid, axis, direction)
  if to == rank then return end
  if announces then sendrecv(to, 4, from, 4) end
  local request = irecv(from, size)
  send(to, size)
  wait(request)
end

for step = 1, param("steps", 20) do
  local rebuilds = step % 5 == 0
  compute(1e-9 * volume)
  for axis = 1, 3 do
    local size = (rebuilds and 64 or 24) * ghosts(axis)
    for direction = -1, 1, 2 do swap(axis, direction, size, rebuilds) end
  end
  compute((rebuilds and 2e-7 or 4e-8) * volume)
  for axis = 3, 1, -1 do
    for direction = -1, 1, 2 do swap(axis, direction, 24 * ghosts(axis)) end
  end
  if step % 10 == 0 then allreduce(48) end
end
