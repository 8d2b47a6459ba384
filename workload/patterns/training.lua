-- Data-parallel training as in Horovod: gradients are fused and reduced while the GPU makes more.
local model = param("model", "100MB")              -- of all gradients together
local tensors = param("tensors", 160, "positive")  -- of equal size
local forward = param("forward", "30ms")
local backward = param("backward", "60ms")
local fusion = param("fusion", "128MiB")           -- the fusion buffer; 0 reduces each tensor alone
local cycle = param("cycle", "1ms")                -- how often ranks agree on what is ready
local ways = { "gather", "cache", "none" }
local coordination = param("coordination", "gather", ways)  -- gather, cache or none
local iterations = param("iterations", 1, "count")
local options = {
  algorithm = param("algorithm", nil, "text"),     -- of the gradients' allreduce
  k = param("k", nil, "positive"),                 -- the algorithm's radix
  buffer = param("buffer", nil, { "host", "gpu" }),  -- of the gradients: host or gpu
  library = param("library", "mpi", { "mpi", "nccl", "rccl" }),  -- for the gradients: mpi or nccl
}

local NAME_BYTES = 64  -- to describe one tensor; assumed
local tensor_size = model // tensors // 4 * 4
local per_buffer = math.max(1, fusion // math.max(tensor_size, 1))

-- Rank 0 hears what each rank has ready and announces the order, lengths first. With Horovod's
-- response cache, a bit for each tensor does instead.
local function agree_on(count)
  if coordination == "gather" then
    gather(4)
    gather(count * NAME_BYTES)
    bcast(4)
    bcast(count * NAME_BYTES)
  elseif coordination == "cache" then
    allreduce((tensors + 63) // 64 * 8, { element_size = 8 })
  end
end

-- A cycle takes the tensors that an undisturbed GPU makes in it, so that every run, simulated or
-- real, fuses the same ones.
local function cycle_of(tensor)
  return cycle > 0 and math.ceil(tensor * backward / tensors / cycle - 1e-9) or tensor
end

local on_gpu = { gpu = true }
loop(iterations, function()
  wait(compute(forward, on_gpu))
  local made, first = {}, 1
  for tensor = 1, tensors do
    if tensor == tensors or cycle_of(tensor + 1) > cycle_of(tensor) then
      local count = tensor - first + 1
      made[#made + 1] = { count = count, job = compute(backward * count / tensors, on_gpu) }
      first = tensor + 1
    end
  end
  -- NCCL's calls queue on a stream, so the CPU goes on to the next bucket.
  local queued = {}
  for _, group in ipairs(made) do
    wait(group.job)
    agree_on(group.count)
    for left = group.count, 1, -per_buffer do
      local size = math.min(left, per_buffer) * tensor_size
      if options.library == "mpi" then
        allreduce(size, options)
      else
        queued[#queued + 1] = iallreduce(size, options)
      end
    end
  end
  if #queued > 0 then waitall(queued) end
end)
