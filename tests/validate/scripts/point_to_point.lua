-- Every point-to-point and completion call, on two ranks. Each assertion is a rule of MPI.
local peer = 1 - rank

local function check(status, tag, bytes)
  assert(status.source == peer and status.tag == tag and status.bytes == bytes)
end

local function send_modes()
  for tag, blocking in ipairs({ send, ssend, bsend, rsend }) do
    local incoming = irecv(peer, "1MiB", tag)
    barrier()
    blocking(peer, tag * 30000, tag)
    check(wait(incoming), tag, tag * 30000)
  end
  for tag, nonblocking in ipairs({ isend, issend, ibsend, irsend }) do
    local incoming = irecv(ANY_SOURCE, 100, ANY_TAG)
    barrier()
    check(waitall({ incoming, nonblocking(peer, tag, tag) })[1], tag, tag)
  end
  -- Only a buffer lets both ranks send this much first.
  bsend(peer, "1MiB")
  recv(peer, "1MiB")
end

local function synchronous_send_waits_for_its_receive()
  local request = issend(peer, 1)
  assert(not test(request))
  barrier()
  recv(peer, 1)
  wait(request)
end

local function persistent_requests()
  for _, init in ipairs({ send_init, ssend_init, bsend_init, rsend_init }) do
    local requests = { recv_init(peer, 64, 5), init(peer, 40, 5) }
    for _ = 1, 2 do
      start(requests[1])
      barrier()
      start(requests[2])
      check(waitall(requests)[1], 5, 40)
    end
    request_free(requests[1])
    request_free(requests[2])
  end
end

local function probes_and_cancel()
  assert(not iprobe(peer, 99))
  local outgoing = isend(peer, 70000, 6)
  check(probe(ANY_SOURCE, ANY_TAG), 6, 70000)
  assert(iprobe(peer, 6))
  recv(peer, 70000, 6)
  wait(outgoing)
  local never = irecv(peer, 8, 99)
  cancel(never)
  assert(wait(never).cancelled)
end

local function completions()
  local function post()
    local requests = { irecv(peer, 8, 7), irecv(peer, 8, 8) }
    send(peer, 8, 8)
    return requests
  end
  local function finish(requests)
    assert(not testall(requests))
    barrier()
    send(peer, 8, 7)
    poll_until(requests, "1us")
  end
  local function test_until_any(requests)
    local done, position
    repeat done, position = testany(requests) until done
    return position
  end
  for _, complete in ipairs({ waitany, test_until_any }) do
    local requests = post()
    assert(complete(requests) == 2)
    finish({ requests[1] })
  end
  local requests = post()
  local done = waitsome(requests)
  assert(#done == 1 and done[1] == 2)
  testsome({ requests[1] })
  finish({ requests[1] })
end

local function derived_types()
  for _, bytes in ipairs({ 0, 3, 4002, 100000 }) do
    local incoming = irecv(peer, 100000, 0, { stride = 2 })
    send(peer, bytes, 0, { stride = 3 })
    check(wait(incoming), 0, bytes)
  end
  sendrecv(PROC_NULL, 8, PROC_NULL, 8)
end

local function computations()
  local requests = { irecv(peer, "1MiB"), isend(peer, "1MiB"), compute("50us", { gpu = true }) }
  compute("20us", { poll_every = "5us" })
  compute("20us", { helper_among = 4 })
  sendrecv(peer, 8, peer, 8)
  waitall(requests)
end

send_modes()
synchronous_send_waits_for_its_receive()
persistent_requests()
probes_and_cancel()
completions()
derived_types()
computations()
