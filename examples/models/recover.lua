local comm, done = COMM_WORLD, 0
while done < 100 do
  local ok = try(function()
    compute("1ms")
    allreduce(8, { comm = comm })
  end)
  if not ok then revoke(comm) end  -- frees the ranks that still wait in this step
  if agree(comm, ok) then
    done = done + 1
  else
    comm = shrink(comm)            -- repeat the step without the dead
  end
end
