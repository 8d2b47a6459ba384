local size = param("size", "4KiB")
local algorithm = param("algorithm", "recursive_doubling")

allreduce(size, { algorithm = algorithm })
