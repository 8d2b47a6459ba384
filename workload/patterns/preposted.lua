-- Rank 0 sends to rank 1, which has posted a chosen share of its receives in advance.
local size = param("size", "256KiB")
local iterations = param("iterations", 100, "count")  -- each is one message
local share = param("share", 0.5)                     -- from 0 to 1
local library = param("library", "mpi", { "mpi", "nccl", "rccl" })  -- mpi or nccl

assert(share >= 0 and share <= 1, "-p share must be from 0 to 1")
if nranks == 1 or rank > 1 then return end

-- The receiver asks for each message, so it alone decides whether the receive is there first.
local ASK, DATA = 1, 0
local function in_time(count) return math.floor(count * share + 0.5) end

-- NCCL has no probe, so its sender tells through MPI that it has started.
local function by_nccl(is_in_time)
  local options = { library = library }
  local request
  if rank == 0 then
    recv(1, 0, ASK)
    request = isend(1, size, DATA, options)
    send(1, 0, ASK)
  else
    if is_in_time then request = irecv(0, size, DATA, options) end
    sendrecv(0, 0, 0, 0, ASK)
    request = request or irecv(0, size, DATA, options)
  end
  wait(request)
end

for message = 1, iterations do
  local is_in_time = in_time(message) > in_time(message - 1)
  if library ~= "mpi" then
    by_nccl(is_in_time)
  elseif rank == 0 then
    recv(1, 0, ASK)
    send(1, size, DATA)
  elseif is_in_time then
    local request = irecv(0, size, DATA)
    send(0, 0, ASK)
    wait(request)
  else
    send(0, 0, ASK)
    probe(0, DATA)
    recv(0, size, DATA)
  end
end
