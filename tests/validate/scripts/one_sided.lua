-- Every RMA call, under every kind of epoch.
local peer = (rank + 1) % nranks
local window = win_create("64KiB")

fence(window)
put(window, peer, "16KiB", { stride = 2 })
fence(window)
get(window, peer, 7)
fence(window)

for _, mode in ipairs({ "shared", "exclusive" }) do
  lock(window, peer, mode)
  accumulate(window, peer, "8KiB", { stride = 2 })
  flush(window, peer)
  accumulate(window, peer, 5)
  unlock(window, peer)
end

lock_all(window)
get(window, peer, "64KiB")
flush_all(window)
unlock_all(window)
win_free(window)
