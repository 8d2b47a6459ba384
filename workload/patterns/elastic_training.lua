-- Data-parallel training that survives failures: by going on with fewer ranks, or by a restart.
local recovery = param("recovery", "elastic", { "elastic", "restart" })
local spares = param("spares", 0, "count")         -- idle ranks, which replace the dead
local steps = param("iterations", 100, "positive")
local step_time = param("step_time", "90ms")       -- with all workers; fewer share the same batch
local model = param("model", "100MB")              -- of all gradients together
local fusion = param("fusion", "25MB")             -- the most that one allreduce takes
local checkpoint_every = param("checkpoint_every", 20, "positive")  -- steps; only for a restart
local checkpoint_time = param("checkpoint_time", "200ms")  -- to write one, and to read it
local restart_time = param("restart_time", "5s")   -- to launch the job again
local options = { algorithm = param("algorithm", nil, "text") }  -- of the gradients' allreduce

local wanted = nranks - spares
assert(wanted > 0, "the spares leave no rank to work")
local parts = math.max(1, math.ceil(model / math.max(fusion, 4)))
local everyone, workers = COMM_WORLD, COMM_NULL
local done, has_recovered = 0, false
local knows_progress = true

-- Tells all members of the communicator alike whether the action succeeded everywhere.
local function attempt(comm, action)
  local ok = try(action)
  if not ok then revoke(comm) end
  return (agree(comm, ok))
end

-- The first ranks work, so each death brings a spare in.
local function pick_workers()
  workers = comm_split(everyone, comm_rank(everyone) < wanted and 0 or UNDEFINED)
  if not workers or not has_recovered then return end
  if recovery == "elastic" then bcast(model, { comm = workers }) else compute(checkpoint_time) end
end

local on_gpu = { gpu = true }
local function step()
  local jobs, share = {}, step_time * wanted / comm_size(workers) / parts
  for part = 1, parts do jobs[part] = compute(share, on_gpu) end
  options.comm = workers
  for _, job in ipairs(jobs) do
    wait(job)
    allreduce(model // parts // 4 * 4, options)
  end
  if recovery == "restart" and (done + 1) % checkpoint_every == 0 and done + 1 < steps then
    compute(checkpoint_time)
  end
end

while true do
  if attempt(everyone, pick_workers) then
    knows_progress = workers ~= COMM_NULL
    while workers and done < steps and attempt(workers, step) do done = done + 1 end
  end
  -- Spares wait here. All workers have the same count, so the AND tells it to the rest.
  done = agree(everyone, knows_progress and done or -1)
  if done == steps then break end
  assert(done >= 0, "every worker has died")
  everyone, has_recovered = shrink(everyone), true
  if recovery == "restart" then
    done = done - done % checkpoint_every
    compute(restart_time)
  end
end
