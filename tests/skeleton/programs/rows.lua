-- Work along the rows and the columns of a grid.
local form = param("form", "alltoall", { "alltoall", "summa", "pairwise", "butterfly", "diagonal" })
local rows, columns = table.unpack(dims_create(nranks, 2))
local row, column = rank // columns, rank % columns
local in_row, in_column
if form == "alltoall" or form == "summa" then
  in_row, in_column = comm_split(COMM_WORLD, row), comm_split(COMM_WORLD, column)
end
local share = (1 << 22) // nranks

for _ = 1, param("steps", 4) do
  compute(1e-9 * share)
  if form == "alltoall" then
    alltoall(share // columns, { comm = in_row })
    compute(1e-9 * share)
    alltoall(share // rows, { comm = in_column })
  elseif form == "summa" then
    for k = 0, columns - 1 do
      bcast(share, k, { comm = in_row })
      bcast(share, k % rows, { comm = in_column })
      compute(1e-9 * share)
    end
  elseif form == "pairwise" then
    for i = 1, columns - 1 do
      local first, size = row * columns, share // columns
      sendrecv(first + (column + i) % columns, size, first + (column - i) % columns, size)
    end
    for i = 1, rows - 1 do
      local size = share // rows
      sendrecv((rank + i * columns) % nranks, size, (rank - i * columns) % nranks, size)
    end
  else
    local bit = 1
    while bit < columns do
      sendrecv(rank ~ bit, 65536 // rows, rank ~ bit, 65536 // rows)
      bit = 2 * bit
    end
    local across = column * columns + row
    if form == "diagonal" then sendrecv(across, 65536 // rows, across, 65536 // rows) end
  end
end
