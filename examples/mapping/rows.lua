-- An alltoall within each group of consecutive ranks, with all its messages under way at once.
local group = param("group", 64, "count")
local comm = comm_split(COMM_WORLD, rank // group, rank)
alltoall(param("size", "64KiB"), { comm = comm, algorithm = "linear" })
