max_line_length = 100

-- What a pattern may use besides Lua's own library; docs/tasks/patterns.md describes each.
local names = [[
  rank nranks seed param compute loop region pcontrol threads planned hops
  ANY_SOURCE ANY_TAG PROC_NULL COMM_WORLD COMM_NULL REQUEST_NULL UNDEFINED
  sendrecv probe iprobe cancel start startall request_free poll_until
  wait waitall waitany waitsome test testall testany testsome
  comm_split comm_dup comm_free comm_rank comm_size dist_graph_create dist_graph_neighbors
  dims_create grid_peer cart_create cart_sub cart_coords cart_rank cart_shift
  win_create win_free put get accumulate fence lock unlock flush lock_all unlock_all flush_all
  win_fence win_lock win_unlock win_flush win_lock_all win_unlock_all win_flush_all
  try die revoke is_revoked agree shrink get_failed ack_failed comm_members
  comm_revoke comm_is_revoked comm_agree comm_shrink comm_get_failed comm_ack_failed
]]
local in_three_forms = [[
  send ssend bsend rsend recv barrier bcast reduce allreduce scan exscan
  gather gatherv scatter scatterv allgather allgatherv alltoall alltoallv
  reduce_scatter reduce_scatter_block neighbor_alltoallv
]]

local calls = {}
for name in (names .. in_three_forms:gsub("%S+", "%0 i%0 %0_init")):gmatch("%S+") do
  calls[#calls + 1] = name
end
stds.pattern = { read_globals = calls }
std = "lua54+pattern"

-- It runs in the plain interpreter.
files["tests/workload/scripts/generate.lua"] = { std = "lua54" }

-- Mapping scripts have a library of their own; docs/tasks/mapping.md describes it.
stds.mapping = { read_globals = { "nranks", "ppn", "box", "autobox", "place" } }
files["examples/**/*.map.lua"] = { std = "lua54+mapping" }
