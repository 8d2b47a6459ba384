-- Each group on a 2x2x4 block, which has the fewest hops.
local net = autobox():tile({ 2, 2, 4 }):map(box({ nranks }):tile({ 16 }))
place(net)
