local size, DATA, GO = param("size", "4KiB"), 1, 2
if rank == 0 then
  send(1, size, DATA)
  compute(param("pause", "8us"))
  send(1, 0, GO)
else
  local early = param("prepost", false) and irecv(0, size, DATA)
  recv(0, 0, GO)
  wait(early or irecv(0, size, DATA))
end
