-- Every collective in one form, on the world, on a part of it and on a graph.
local algorithm = param("algorithm", nil, "text")
local form = param("form", "blocking", { "blocking", "nonblocking", "persistent" })
local block = param("block", 24)

local calls = {
  barrier = { barrier, ibarrier, barrier_init },
  bcast = { bcast, ibcast, bcast_init },
  reduce = { reduce, ireduce, reduce_init },
  allreduce = { allreduce, iallreduce, allreduce_init },
  gather = { gather, igather, gather_init },
  gatherv = { gatherv, igatherv, gatherv_init },
  scatter = { scatter, iscatter, scatter_init },
  scatterv = { scatterv, iscatterv, scatterv_init },
  allgather = { allgather, iallgather, allgather_init },
  allgatherv = { allgatherv, iallgatherv, allgatherv_init },
  alltoall = { alltoall, ialltoall, alltoall_init },
  alltoallv = { alltoallv, ialltoallv, alltoallv_init },
  reduce_scatter = { reduce_scatter, ireduce_scatter, reduce_scatter_init },
  scan = { scan, iscan, scan_init },
  exscan = { exscan, iexscan, exscan_init },
  neighbor_alltoallv = { neighbor_alltoallv, ineighbor_alltoallv, neighbor_alltoallv_init },
}

-- The nonblocking and persistent ones are all under way at once.
local requests = {}
local function call(name, ...)
  if form == "blocking" then
    calls[name][1](...)
  else
    requests[#requests + 1] = calls[name][form == "nonblocking" and 2 or 3](...)
  end
end

local function call_all(comm)
  local me, size = comm_rank(comm), comm_size(comm)
  local options = { comm = comm, algorithm = algorithm }
  local rooted = { comm = comm, algorithm = algorithm, root = size - 1 }
  local uneven, sent, received = {}, {}, {}
  for other = 0, size - 1 do
    uneven[other + 1] = block * other
    sent[other + 1] = block * (me + 2 * other)
    received[other + 1] = block * (other + 2 * me)
  end

  call("barrier", options)
  for _, name in ipairs({ "bcast", "reduce", "gather", "scatter" }) do call(name, block, rooted) end
  for _, name in ipairs({ "allreduce", "allgather", "alltoall", "scan", "exscan" }) do
    call(name, block, options)
  end
  call("gatherv", uneven, rooted)
  call("scatterv", uneven, rooted)
  call("allgatherv", uneven, options)
  call("reduce_scatter", uneven, options)
  call("alltoallv", sent, received, options)
end

local reversed = comm_split(rank == 0 and UNDEFINED or 0, -rank)
local graph = dist_graph_create({
  { destination = (rank + 1) % nranks, bytes = block },
  { destination = (rank + 2) % nranks, bytes = block * (rank + 1) },
})
call_all(COMM_WORLD)
if rank > 0 then call_all(reversed) end
call("neighbor_alltoallv", { comm = graph, algorithm = algorithm })

if form == "persistent" then startall(requests) end
waitall(requests)
