-- The ranks of one node put small messages into those of another, alone or from several threads.
local count = param("threads", 0, "count")
local rounds = param("rounds", 4, "count")
local half = nranks // 2
local window = win_create("4KiB")

local function stream()
  for _ = 1, rounds do
    for _ = 1, 64 do put(window, rank + half, 8) end
    flush(window, rank + half)
  end
end

if rank < half then
  lock(window, rank + half, "shared")
  if count > 0 then threads(count, stream) else stream() end
  unlock(window, rank + half)
end
