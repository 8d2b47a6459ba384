-- Random traffic without wildcards, which cannot deadlock. Every rank draws the same messages, and
-- each has a size of its own, so a receive's status tells which one it got.
local state = param("program", 1)
local function draw(bound)
  state = (state * 6364136223846793005 + 1442695040888963407)
  return (state >> 33) % bound
end

local comms = { COMM_WORLD, comm_dup(COMM_WORLD) }
local serial = 0

local function draw_calls()
  local calls = {}
  for _ = 1, 10 + draw(20) do
    serial = serial + 1
    local source, destination = draw(nranks), draw(nranks)
    local bytes = ({ 0, 3000, 70000 })[draw(3) + 1] + serial
    local tag, options = draw(3), { comm = comms[draw(2) + 1] }
    local start_send = draw(4) == 0 and issend or isend
    -- The two halves of a message land anywhere among their ranks' calls.
    local send_at, receive_at = draw(1000), draw(1000)
    if rank == source then
      table.insert(calls, send_at % (#calls + 1) + 1, function()
        return start_send(destination, bytes, tag, options)
      end)
    end
    if rank == destination then
      table.insert(calls, receive_at % (#calls + 1) + 1, function()
        return irecv(source, "80kB", tag, options)
      end)
    end
  end
  return calls
end

for _ = 1, 2 do
  local requests = {}
  for i, call in ipairs(draw_calls()) do
    requests[i] = call()
    if math.random(4) == 1 then compute(math.random(20) * 1e-6, { poll_every = "7us" }) end
  end
  waitall(requests)
end
