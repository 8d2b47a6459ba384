# shellcheck shell=bash disable=SC2154  # tryst-testbed sets shape, hosts and rate
# Builds the testbed, inside its private namespaces. The outer one holds the switches and mpirun,
# which reaches the hosts over an "admin" network with no rate limit. MPI uses "data".

# on HOST COMMAND...
on() {
  nsenter --net="/run/netns/node$1" "${@:2}"
}

# slow_down DEVICE [PREFIX...]. The queue is deep enough never to drop a packet. An idle link lets
# a burst through, which is kept to one frame and the 200 us by which a timer may be late.
slow_down() {
  "${@:2}" ip link set dev "$1" gso_max_segs 1 up
  "${@:2}" tc qdisc add dev "$1" root tbf rate "${rate}mbit" burst $((1514 + 25 * rate)) limit 4mb
}

add_bridge() {
  ip link add name "$1" up type bridge
}

add_host() {
  ip netns add "node$1"
  # TCP must not slow down after a pause, nor carry anything over from one connection to the next.
  on "$1" sysctl -qw net.ipv4.{ip_forward=1,tcp_slow_start_after_idle=0,tcp_no_metrics_save=1} \
    net.ipv4.conf.{all,default}.rp_filter=0 -e net.ipv6.conf.{all,default}.disable_ipv6=1
  ip link add "admin$1" master admin up type veth peer name admin netns "node$1"
  on "$1" ip -batch - <<END
link set dev lo up
address add 10.77.0.$(($1 + 1))/24 dev admin
link set dev admin up
END
}

wire_switches() {
  local i side
  add_bridge left
  add_bridge right
  for ((i = 0; i < hosts; i++)); do
    ip link add "port$i" master "$(switch_of $i)" type veth peer name data netns "node$i"
    slow_down "port$i"
    slow_down data on $i
    on $i ip address add "10.78.0.$((i + 1))/24" dev data
    on $i ip route replace 10.78.0.0/24 dev data congctl cubic
  done
  [[ $shape == dumbbell ]] || return 0
  ip link add trunk-left type veth peer name trunk-right
  for side in left right; do
    ip link set dev "trunk-$side" master "$side"
    slow_down "trunk-$side"
  done
}

# The shorter way round. A tie goes up, except to node 0, as in the simulator's torus.
ring_routes() {
  local from=$1 ahead to gateway
  for ((ahead = 1; ahead < hosts; ahead++)); do
    to=$(((from + ahead) % hosts)) gateway=10.79.$(((from + hosts - 1) % hosts)).1
    if ((2 * ahead < hosts || (2 * ahead == hosts && to != 0))); then gateway=10.79.$from.2; fi
    echo "route add 10.78.0.$((to + 1)) via $gateway src 10.78.0.$((from + 1)) congctl cubic"
  done
}

wire_ring() {
  local i next
  for ((i = 0; i < hosts; i++)); do
    next=$(((i + 1) % hosts))
    on $i ip -batch - <<END
link add name data up type bridge
address add 10.78.0.$((i + 1))/32 dev data
link add name higher type veth peer name lower netns node$next
address add 10.79.$i.1/30 dev higher
END
    on $next ip address add "10.79.$i.2/30" dev lower
    slow_down higher on $i
    slow_down lower on $next
  done
  for ((i = 0; i < hosts; i++)); do ring_routes $i | on $i ip -batch -; done
}

# What mpirun calls in place of ssh.
write_agent() {
  cat >/run/agent <<'END'
#!/bin/sh
host=$1
shift
exec ip netns exec "$host" unshare --uts sh -c "hostname $host; $*"
END
  chmod +x /run/agent
}

build_cluster() {
  local i
  PATH+=:/usr/sbin:/sbin
  mount -t tmpfs testbed /run
  mkdir /run/mpi
  write_agent
  hostname testbed
  ip link set dev lo up
  add_bridge admin
  ip address add 10.77.0.254/24 dev admin
  for ((i = 0; i < hosts; i++)); do add_host $i; done
  if [[ $shape == ring ]]; then wire_ring; else wire_switches; fi
}
