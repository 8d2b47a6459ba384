-- Puts each group of 64 consecutive ranks on a 4x4x4 cube of nodes.
local app = box({ nranks }):tile({ 64 })
local net = autobox():tile({ 4, 4, 4 })
place(net:map(app))
