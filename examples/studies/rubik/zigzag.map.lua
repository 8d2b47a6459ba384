-- Each group on a 4x4 square, folded into the third dimension.
local net = autobox():tile({ 1, 4, 4 }):map(box({ nranks }):tile({ 16 }))
place(net:zigzag(0, 2, 1, 1))
