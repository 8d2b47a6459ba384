-- Recursive doubling as a user would write it, for a power of two of ranks.
local distance = 1
while distance < nranks do
  local peer = rank ~ distance
  sendrecv(peer, 8, peer, 8)
  distance = 2 * distance
end
