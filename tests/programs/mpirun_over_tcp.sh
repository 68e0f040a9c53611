#!/usr/bin/env bash
# usage: mpirun_over_tcp.sh SLOW_LINK MICROSECONDS -n RANKS PROGRAM... As mpirun, but each rank is on a host of its own:
# a network namespace, which packets take that long to reach. It gives status 77 where namespaces cannot be made.
set -euo pipefail
self=$(realpath "$0")
PATH=$PATH:/usr/sbin

# mpirun calls this in place of ssh. The hosts divide the cores.
if [[ $1 == 10.0.0.* ]]; then
  read -ra cores <<<"$NETWORK_CORES"
  each=$((${#cores[@]} / NETWORK_HOSTS > 0 ? ${#cores[@]} / NETWORK_HOSTS : 1))
  own=$(IFS=, && echo "${cores[*]:(${1##*.} - 2) * each % ${#cores[@]}:each}")
  exec ip netns exec "$1" unshare --uts taskset -c "$own" sh -c "hostname host-${1##*.}; ${*:2}"
fi

if [[ ! -v NETWORK_HOSTS ]]; then
  isolated=(unshare --map-root-user --net --mount)
  "${isolated[@]}" ip tuntap add probe mode tun || exit 77
  NETWORK_CORES=$(awk '$1 == "Cpus_allowed_list:" { print $2 }' /proc/self/status | tr , '\n' |
    while IFS=- read -r first last; do seq "$first" "${last:-$first}"; done | xargs)
  NETWORK_HOSTS=$4 NETWORK_CORES=$NETWORK_CORES exec "${isolated[@]}" "$self" "$@"
fi

# mpirun itself stays here, at 10.0.0.1.
mount -t tmpfs none /run
exec {ready}< <(exec "$1" "$2" $((NETWORK_HOSTS + 1)))
link=$!
trap 'ip netns list | cut -d" " -f1 | xargs -rn1 ip netns pids | xargs -r kill -KILL 2>/dev/null || true; kill $link' EXIT
read -ru "$ready"
hosts=()
for ((number = 1; number <= NETWORK_HOSTS + 1; ++number)); do
  there=()
  if ((number > 1)); then
    hosts+=("10.0.0.$number")
    there=(-netns "10.0.0.$number")
    ip netns add "10.0.0.$number"
    ip link set "link$number" netns "10.0.0.$number"
  fi
  ip "${there[@]}" address add "10.0.0.$number/24" dev "link$number"
  ip "${there[@]}" link set "link$number" mtu 60000 up
  ip "${there[@]}" link set lo up
done
mpirun --allow-run-as-root --bind-to none --host "$(IFS=, && echo "${hosts[*]}")" --mca pml ob1 --mca btl self,tcp \
  --mca plm_rsh_agent "$self" --mca plm_rsh_no_tree_spawn 1 --mca rtc ^hwloc "${@:3}"
