-- The lines, tilted into diagonals.
local net = autobox():tile({ 1, 2, 8 }):map(box({ nranks }):tile({ 16 }))
place(net:tilt(0, 2, 1):tilt(1, 2, 1))
