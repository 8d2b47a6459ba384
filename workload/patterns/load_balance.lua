-- A stencil cut into more objects than ranks, with a hot region that drifts, and a load balancer.
local names = { "none", "greedy", "refine", "topology", "hierarchical" }
local method = param("balancer", "refine", names)  -- none, greedy, refine, topology, hierarchical
local iterations = param("iterations", 20, "count")
local period = param("period", 10, "positive")     -- balance after step 1, and then this often
local per_rank = param("objects", 8, "positive")   -- on each rank, at the start
local shape = param("dims", nil, "shape")          -- the ranks' grid, such as 16x8x8
local work = param("compute", "100us")             -- for one step of a cold object
local spread = param("spread", 0.2)                -- objects differ by up to this share, at random
local hot = param("hot", 0.5)                      -- the hot box's share of each side of the grid
local peak = param("peak", 4)                      -- how many times as costly a hot object is
local drift = param("drift", 0.02)                 -- of the hot box, in objects a step on each axis
local face_size = param("size", "8KiB")            -- between two neighbouring objects, in each step
local state_size = param("state", "256KiB")        -- of an object that migrates
local tolerance = param("tolerance", 0.05)         -- ranks may stay this far above the mean load
local group_size = param("group", 64, "positive")  -- ranks under one hierarchical leader
local decision = param("decision", "10ns")         -- for a balancer to compare two loads or places

assert(spread >= 0 and spread <= 1, "-p spread must be from 0 to 1")
assert(hot >= 0 and hot <= 1, "-p hot must be from 0 to 1")
assert(peak >= 0 and tolerance >= 0, "-p peak and -p tolerance cannot be negative")

local RECORD = 16      -- bytes to tell of one object's load or move; assumed
local CANDIDATES = 16  -- ranks that the topology-aware balancer tries for an object

-- The objects and their loads ---------------------------------------------------------------------

-- Objects form a periodic grid, of which each rank starts with a block. An object's `home`, like
-- each of `world.hosts`, stands for a rank.
local function new_world()
  local dims = dims_create(nranks, shape or 3)
  local block = dims_create(per_rank, #dims)
  local world = { axes = {}, objects = {}, hosts = {} }
  for d = 1, #dims do
    local extent = dims[d] * block[d]
    world.axes[d] = { extent = extent, width = math.ceil(hot * extent),
                      start = math.random(extent) - 1, speed = drift * (2 * math.random(2) - 3) }
  end
  for i = 1, nranks do world.hosts[i] = { id = i - 1 } end
  for i = 1, nranks * per_rank do
    world.objects[i] = { weight = 1 + spread * (2 * math.random() - 1), at = {}, neighbours = {} }
  end
  for i, object in ipairs(world.objects) do
    local stride, owner = #world.objects, 0
    for d, axis in ipairs(world.axes) do
      stride = stride // axis.extent
      local here = (i - 1) // stride % axis.extent
      object.at[d], owner = here, owner * dims[d] + here // block[d]
      for there = here - 1, here + 1, 2 do
        table.insert(object.neighbours, world.objects[i + (there % axis.extent - here) * stride])
      end
    end
    object.home = world.hosts[owner + 1]
  end
  return world
end

-- How much of each cell along an axis the hot box covers.
local function cover(axis, step)
  local shares = {}
  for cell = 0, axis.extent - 1 do
    local offset = (cell - axis.start - axis.speed * (step - 1)) % axis.extent
    local share = math.max(0, math.min(1, axis.width - offset))
    shares[cell] = share + math.max(0, math.min(axis.width, offset + 1 - axis.extent))
  end
  return shares
end

local function measure_loads(world, step)
  local covers = {}
  for d, axis in ipairs(world.axes) do covers[d] = cover(axis, step) end
  for _, host in ipairs(world.hosts) do host.load = 0 end
  for _, object in ipairs(world.objects) do
    local heat, at = peak - 1, object.at
    for d = 1, #at do heat = heat * covers[d][at[d]] end
    object.load = object.weight * (1 + heat)
    object.home.load = object.home.load + object.load
  end
end

-- The balancers: each changes objects' homes, knowing the loads of the last step ------------------

local effort = 0  -- comparisons so far, which cost `decision` each
local function lighter(a, b)
  effort = effort + 1
  return a.load < b.load
end
local function heavier(a, b) return lighter(b, a) end

local function sorted(list, order)
  local copy = table.move(list, 1, #list, 1, {})
  table.sort(copy, order)
  return copy
end

local function total_load(hosts)
  local total = 0
  for _, host in ipairs(hosts) do total = total + host.load end
  return total
end

local function move(object, host)
  object.home.load, object.home = object.home.load - object.load, host
  host.load = host.load + object.load
end

-- Gives the object to the top of a heap of hosts, and brings the lightest to the top again.
local function move_to_lightest(object, heap)
  move(object, heap[1])
  local parent, child = 1, 2
  while heap[child] do
    if heap[child + 1] and lighter(heap[child + 1], heap[child]) then child = child + 1 end
    if not lighter(heap[child], heap[parent]) then return end
    heap[parent], heap[child], parent, child = heap[child], heap[parent], child, 2 * child
  end
end

-- Offers the objects of each host above a limit to `relieve`, heaviest first. The limit rises until
-- all hosts are within it. `make_relieve` gets the limit and the hosts below it, lightest first.
local function shed_overload(hosts, make_relieve)
  local mean, slack = total_load(hosts) / #hosts, tolerance
  repeat
    local limit, donors, takers = mean * (1 + slack), {}, {}
    for _, host in ipairs(sorted(hosts, lighter)) do
      table.insert(host.load > limit and donors or takers, host)
    end
    local relieve, is_even = make_relieve(limit, takers), true
    for i = #donors, 1, -1 do
      for _, object in ipairs(sorted(donors[i].objects, heavier)) do
        if object.home == donors[i] and object.home.load > limit then relieve(object) end
      end
      is_even = is_even and donors[i].load <= limit
    end
    slack = math.max(2 * slack, 0.01)
  until is_even or slack > #hosts
end

local balancers = {}

-- Deals all objects afresh, heaviest first, each to the lightest rank.
function balancers.greedy(hosts, objects)
  local heap, nowhere = table.move(hosts, 1, #hosts, 1, {}), { load = 0 }
  for _, host in ipairs(hosts) do host.load = 0 end
  for _, object in ipairs(sorted(objects, heavier)) do
    object.home = nowhere
    move_to_lightest(object, heap)
  end
end

-- Moves only what is too much, to the lightest rank.
function balancers.refine(hosts)
  shed_overload(hosts, function(limit, heap)
    return function(object)
      if heap[1] and heap[1].load + object.load <= limit then move_to_lightest(object, heap) end
    end
  end)
end

local function nearest_first(origin, hosts)
  local rings, farthest, order = {}, 0, {}
  for _, host in ipairs(hosts) do
    local distance = hops(origin.id, host.id)
    rings[distance], farthest = rings[distance] or {}, math.max(farthest, distance)
    table.insert(rings[distance], host)
  end
  for distance = 0, farthest do
    local ring = rings[distance] or {}
    table.move(ring, 1, #ring, #order + 1, order)
  end
  effort = effort + #hosts
  return order
end

local function hops_to_neighbours(object, host)
  local total = 0
  for _, other in ipairs(object.neighbours) do total = total + hops(host.id, other.home.id) end
  effort = effort + #object.neighbours
  return total
end

-- Of the first few hosts with room for the object, the one nearest to its neighbours.
local function best_place(object, hosts, limit)
  local best, least, tried = nil, math.huge, 0
  for _, host in ipairs(hosts) do
    effort = effort + 1
    if host.load + object.load <= limit then
      local distance = hops_to_neighbours(object, host)
      if distance < least then best, least = host, distance end
      tried = tried + 1
      if tried == CANDIDATES then break end
    end
  end
  return best
end

-- As refine, but to a rank nearby.
function balancers.topology(hosts)
  shed_overload(hosts, function(limit, takers)
    local donor, nearby, too_heavy = nil, nil, math.huge
    return function(object)
      if object.load >= too_heavy then return end
      if object.home ~= donor then nearby = nearest_first(object.home, takers) end
      donor = object.home
      local host = best_place(object, nearby, limit)
      if host then move(object, host) else too_heavy = object.load end
    end
  end)
end

local function count(counts, key) counts[key] = (counts[key] or 0) + 1 end

local function first_by(order, list)
  local position = 1
  for i = 2, #list do position = order(list[i], list[position]) and i or position end
  return list[position], position
end

-- Runs `decide`, and charges its effort to the rank that leads these hosts.
local function led_by(hosts, decide)
  effort = 0
  decide()
  hosts[1].entry.effort = hosts[1].entry.effort + effort
end

-- Moves objects from one group's heaviest ranks to another's lightest, while both gain by it.
local function trade(donor, taker)
  while donor.surplus > 0 and taker.surplus < 0 do
    local object, position, host
    led_by(donor, function()
      host = first_by(heavier, donor)
      object, position = first_by(heavier, host.objects)
    end)
    if not object or object.load / 2 >= math.min(donor.surplus, -taker.surplus) then return end
    table.remove(host.objects, position)
    led_by(taker, function() move(object, (first_by(lighter, taker))) end)
    table.insert(object.home.objects, object)
    donor.surplus, taker.surplus = donor.surplus - object.load, taker.surplus + object.load
    count(donor[1].entry.offers.sent, taker[1].id)
    count(taker[1].entry.offers.received, donor[1].id)
  end
end

-- Rank 0 pairs groups by their total loads alone. Their leaders trade objects, and then refine.
local function balance_in_groups(hosts)
  local mean, groups, donors, takers = total_load(hosts) / #hosts, {}, {}, {}
  for first = 1, #hosts, group_size do
    local group = table.move(hosts, first, math.min(first + group_size - 1, #hosts), 1, {})
    group.surplus = total_load(group) - mean * #group
    table.insert(groups, group)
    table.insert(group.surplus > 0 and donors or takers, group)
  end
  while donors[1] and takers[1] do
    local donor, taker = donors[#donors], takers[#takers]
    trade(donor, taker)
    table.remove(donor.surplus < -taker.surplus and donors or takers)
  end
  for _, group in ipairs(groups) do led_by(group, function() balancers.refine(group) end) end
end

-- What each rank does in one period ---------------------------------------------------------------

local function balance(world)
  local hosts, objects = world.hosts, world.objects
  for _, host in ipairs(hosts) do host.objects = {} end
  for _, object in ipairs(objects) do
    object.old_home = object.home
    table.insert(object.home.objects, object)
  end
  if method == "hierarchical" then
    balance_in_groups(hosts)
  else
    led_by(hosts, function() balancers[method](hosts, objects) end)
  end

  local span, moves = method == "hierarchical" and group_size or nranks, {}
  for _, object in ipairs(objects) do
    local from, to = object.old_home, object.home
    if from ~= to then
      count(from.entry.migrations.sent, to.id)
      count(to.entry.migrations.received, from.id)
      count(moves, from.id // span)
      if to.id // span ~= from.id // span then count(moves, to.id // span) end
    end
  end
  for _, host in ipairs(hosts) do host.entry.moves = moves[host.id // span] or 0 end
end

local function plan_period(world, first, last)
  local entries = {}
  for _, host in ipairs(world.hosts) do
    host.entry = { loads = {}, faces = {}, effort = 0, migrations = { sent = {}, received = {} },
                   offers = { sent = {}, received = {} } }
    entries[host.id] = host.entry
  end
  if first > 1 and method ~= "none" then balance(world) end
  for _, object in ipairs(world.objects) do
    for _, other in ipairs(object.neighbours) do
      if other.home ~= object.home then count(object.home.entry.faces, other.home.id) end
    end
  end
  for step = first, last do
    measure_loads(world, step)
    for _, host in ipairs(world.hosts) do table.insert(host.entry.loads, host.load) end
  end
  return entries, world
end

-- The messages ------------------------------------------------------------------------------------

-- Sends each peer one message, of so many pieces.
local function exchange(sent, received, piece)
  local requests = {}
  for peer, pieces in pairs(received) do requests[#requests + 1] = irecv(peer, pieces * piece) end
  for peer, pieces in pairs(sent) do requests[#requests + 1] = isend(peer, pieces * piece) end
  waitall(requests)
end

local group, leaders = { comm = COMM_WORLD }, { comm = COMM_NULL }
if method == "hierarchical" then
  group.comm = comm_split(rank // group_size, rank)
  leaders.comm = comm_split(rank % group_size == 0 and 0 or UNDEFINED, rank)
end

local function decide_and_migrate(entry)
  gather(per_rank * RECORD, group)
  if leaders.comm then
    gather(RECORD, leaders)
    bcast(comm_size(leaders.comm) * RECORD, leaders)
    exchange(entry.offers.sent, entry.offers.received, RECORD)
  end
  compute(entry.effort * decision)
  if leaders.comm then exchange(entry.offers.received, entry.offers.sent, RECORD) end
  bcast((1 + entry.moves) * RECORD, group)
  exchange(entry.migrations.sent, entry.migrations.received, state_size)
end

local first, last = 1, 1
while first <= iterations do
  local entry = planned(function(world) return plan_period(world or new_world(), first, last) end)
  if first > 1 and method ~= "none" then decide_and_migrate(entry) end
  for _, amount in ipairs(entry.loads) do
    exchange(entry.faces, entry.faces, face_size)
    compute(amount * work)
    allreduce(8)
  end
  first, last = last + 1, math.min(last + period, iterations)
end
