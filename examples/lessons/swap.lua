local size = param("size", "4KiB")
local safe = param("safe", false)
local other = 1 - rank

if safe then
  sendrecv(other, size, other, size)
else
  send(other, size)
  recv(other, size)
end
