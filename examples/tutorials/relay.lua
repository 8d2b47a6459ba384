local size = param("size", "12KiB")         -- of the whole message
local pieces = param("pieces", 1, "positive")

for _ = 1, pieces do
  if rank > 0 then recv(rank - 1, size // pieces) end
  if rank < nranks - 1 then send(rank + 1, size // pieces) end
end
