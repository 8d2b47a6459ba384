-- Each group on two lines side by side, as the default order has it.
local net = autobox():tile({ 1, 2, 8 }):map(box({ nranks }):tile({ 16 }))
place(net)
