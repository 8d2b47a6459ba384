-- Ranks that need no grid.
local form = param("form", "even_odd", {
  "even_odd", "halving", "dissemination", "gather", "pipeline", "pairs", "half_way", "mirror",
  "levels", "random", "irregular", "put",
})
local left, right = (rank - 1) % nranks, (rank + 1) % nranks
local function shift(size) sendrecv(right, size, left, size) end
local function trade(peer, size) sendrecv(peer, size, peer, size) end
local function shuffled()
  local order = {}
  for i = 1, nranks do table.insert(order, math.random(i), i - 1) end
  return order
end
math.randomseed(7)
local window = form == "put" and win_create(4096)
local ahead = form == "pipeline" and irecv(left, 1000)
local steps = param("steps", 12)

local forms = {}
function forms.even_odd()
  if rank % 2 == 0 then send(right, 100000) end
  recv(left, 100000)
  if rank % 2 == 1 then send(right, 100000) end
end
function forms.halving()
  local bit = nranks // 2
  while bit >= 1 do
    trade(rank ~ bit, (1 << 18) * bit // nranks)
    bit = bit // 2
  end
end
function forms.dissemination()
  local bit = 1
  while bit < nranks do
    sendrecv((rank + bit) % nranks, 8, (rank - bit) % nranks, 8)
    bit = 2 * bit
  end
end
function forms.gather()
  if rank > 0 then send(0, 2000) end
  for _ = 1, rank == 0 and nranks - 1 or 0 do recv(ANY_SOURCE, 2000) end
  if rank == 0 then compute(1e-6 * nranks) end
  bcast(8)
end
function forms.pipeline(step)
  local later = step < steps and irecv(left, 1000)
  send(right, 1000)
  wait(ahead)
  ahead = later
end
function forms.pairs() trade(rank ~ 1, 5000) end
function forms.half_way() trade((rank + nranks // 2) % nranks, 5000) end
function forms.mirror() trade(nranks - 1 - rank, 5000) end
function forms.levels()
  for level = 0, 3 do shift(1 << (18 - 4 * level)) end
  allreduce(8)
end
function forms.random()
  shift(3000)
  local order = shuffled()
  for i, member in ipairs(order) do
    if member == rank then
      waitall({ irecv(order[(i - 2) % nranks + 1], 1000), isend(order[i % nranks + 1], 1000) })
    end
  end
end
function forms.irregular(step)
  shift(3000)
  if step == 3 or step == 4 or step == 9 then allgather(2000) end
end
function forms.put()
  fence(window)
  put(window, left, 4096)
  put(window, right, 4096)
  fence(window)
end

for step = 1, steps do
  compute("20us")
  forms[form](step)
end
if window then win_free(window) end
