-- Seeded traffic for accuracy runs. Every rank draws the same plan, and takes its own part.
local kind = param("kind", "bulk", { "bulk", "exchanges", "collective", "pair" })
local draw = param("draw", 1, "count")  -- which pattern; bulk flows of draw 0 form a ring
local KiB = 1024

local state = draw * 7919 + #kind
local function between(low, high)
  state = state * 6364136223846793005 + 1442695040888963407
  return low + (state >> 33) % (high - low + 1)
end

local function one_of(list) return list[between(1, #list)] end

local function shuffled_ranks()
  local ranks = {}
  for i = 1, nranks do
    local j = between(1, i)
    ranks[i] = ranks[j]
    ranks[j] = i - 1
  end
  return ranks
end

-- All flows start at once, and no two join the same ranks, so no handshake waits behind data.
local function bulk()
  local requests, joined = {}, {}
  for flow = 0, nranks - 1 do
    local from, to, size = flow, (flow + 1) % nranks, 256 * KiB
    while draw > 0 do
      from, to, size = between(0, nranks - 1), between(0, nranks - 1), between(128, 384) * KiB
      if from ~= to and not joined[1 << from | 1 << to] then break end
    end
    joined[1 << from | 1 << to] = true
    if rank == to then requests[#requests + 1] = irecv(from, size) end
    if rank == from then requests[#requests + 1] = isend(to, size) end
  end
  waitall(requests)
end

-- In each step the ranks form rings of two or more, and pass a long message on after some work.
local function exchanges()
  for _ = 1, between(2, 3) do
    local order, length = shuffled_ranks(), one_of({ 2, 2, 4, nranks })
    for i = 0, nranks - 1 do
      local size, work, sends_first = between(66, 160) * KiB, between(0, 2) * 0.004, between(0, 1)
      if order[i + 1] == rank then
        local first = i - i % length
        local to, from = order[first + (i + 1) % length + 1], order[first + (i - 1) % length + 1]
        if work > 0 then compute(work) end
        if sends_first == 1 then
          waitall({ isend(to, size), irecv(from, 160 * KiB) })
        else
          waitall({ irecv(from, 160 * KiB), isend(to, size) })
        end
      end
    end
  end
end

local function collective()
  local choices = {
    { bcast, "binomial", 96, 256 },
    { reduce, "binomial", 96, 256 },
    { allreduce, "recursive_doubling", 66, 160 },
    { allreduce, "rabenseifner", 288, 512 },
    { allreduce, "ring", 528, 640 },
    { allgather, "ring", 66, 112 },
    { allgather, "recursive_doubling", 66, 96 },
    { allgather, "bruck", 66, 96 },
    { alltoall, "pairwise", 66, 112 },
    { alltoall, "linear", 66, 112 },
  }
  local call, algorithm, least, most = table.unpack(choices[draw % #choices + 1])
  call(between(least, most) * KiB, { algorithm = algorithm })
end

-- Two ranks repeat one call, of a size from 16 B to 1 MiB.
local function pair()
  local peer, least = 1 - rank, 16 << between(0, 15)
  local size = between(least, 2 * least) // 8 * 8
  local calls = {
    function()
      if rank == 0 then send(peer, size) end
      recv(peer, size)
      if rank == 1 then send(peer, size) end
    end,
    function() sendrecv(peer, size, peer, size) end,
    function()
      local requests = { irecv(peer, size), isend(peer, size) }
      compute("20us")
      waitall(requests)
    end,
    function() bcast(size, { algorithm = "binomial" }) end,
    function() allreduce(size, { algorithm = "recursive_doubling" }) end,
    function() allreduce(size, { algorithm = "rabenseifner" }) end,
    function() alltoall(size, { algorithm = "pairwise" }) end,
  }
  for _ = 1, size < 32 * KiB and 30 or 6 do calls[draw % #calls + 1]() end
end

assert(kind ~= "pair" or nranks == 2, "a pair is two ranks")
assert(kind ~= "exchanges" or nranks % 4 == 0, "exchanges need a multiple of four ranks")
assert(kind ~= "bulk" or (nranks >= 3 and nranks <= 64), "bulk flows need 3 to 64 ranks")
local patterns = { bulk = bulk, exchanges = exchanges, collective = collective, pair = pair }
patterns[kind]()
