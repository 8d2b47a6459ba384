local size = param("size", "4KiB")
local other = 1 - rank

if param("safe", false) then
  sendrecv(other, size, other, size)
else
  send(other, size)
  recv(other, size)
end
