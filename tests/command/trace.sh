#!/usr/bin/env bash
# usage: trace.sh ASTERISM PROGRAM DEVICE [MPIRUN]. Reads the program's traces with pj_dump.
asterism=$1 program=$2 device=$3
# shellcheck source=tests/programs/checks.sh
. "$(dirname "$0")/../programs/checks.sh"
dump() { if ! pj_dump "$1/paje.trace" >dumped 2>complaints || [[ -s complaints ]]; then fail "pj_dump refuses $1: $(cat complaints)"; fi; }
has() { grep -qE -- "$1" dumped || fail "the trace lacks /$1/"; }
count() { grep -cE -- "$1" dumped; }
bytes() { awk -F', ' -v from="$1" -v to="$2" '$1 == "Link" && $8 == from && $9 == to { sum += $7 } END { print sum + 0 }' dumped; }

skip_without_devices "$program"
expect 0 "wrote the trace .*/asterism-trace/paje.trace.*$device 0 +[1-9][0-9]* tasks, busy for.* 4.00 MB moved to devices, 4.00 MB to the host" \
  "$asterism" trace -- "$program"
dump asterism-trace
for lane in 'CPU 0' 'CPU 1' "$device 0"; do has "^Container, .*, Worker, .*, $lane$"; done
has "^State, $device 0, Task, .*, say ''hi'' # to.nall % of   you.$"
has '^State, CPU [01], Task, .*, x{200}\.\.\.$'
has '^State, .*, l1_0$'
has '^State, Main thread, Task, .*, größe$'
(($(count '^State, .*, größe$') >= 19)) || fail "every call should be in the trace"
(($(count "^State, $device 0, .*, in a batch$") == 100 && $(count '^State, .*, in a batch$') >= 200)) ||
  fail "each call of a batch should be in the trace"
(($(count '^State, .*, jobs$') >= 3 && $(count '^State, .*, in a job$') >= 3)) || fail "jobs and their calls should be in the trace"
(($(bytes 'Host memory' "$device 0 memory") == 4000000 && $(bytes "$device 0 memory" 'Host memory') == 4000000)) ||
  fail "the transfers should add up to the vector's size"
(($(grep -oE '"[0-9.]+ [0-9.]+ [0-9.]+"$' asterism-trace/paje.trace | sort -u | wc -l) == 7)) || fail "each skeleton should have its own colour"
# The device's first task starts after its data has come.
awk -F', ' -v lane="$device 0" '$1 == "Link" && $8 == "Host memory" && (came == "" || $5 < came) { came = $5 }
  $1 == "State" && $2 == lane && (ran == "" || $4 < ran) { ran = $4 } END { exit !(came > 0 && came <= ran + 0.5) }' dumped ||
  fail "a transfer should end before its task starts"

ASTERISM_TRACE='a "folder"/below' expect 0 'wrote the trace' "$program"
dump 'a "folder"/below'
touch file
expect 1 'ASTERISM_TRACE is ".*file/below", but must be a folder' "$asterism" trace -o file/below -- "$program"
expect 1 '^<\[1,2]><\[]><><--><-o>' "$asterism" trace -- printf '<%s>' '[1,2]' '[]' '' -- -o
expect 1 'name the program after --' "$asterism" trace
ASTERISM_TRACE=none expect 0 'Workers' "$asterism" info
[[ ! -e none ]] || fail "the command itself should leave no trace"
expect 1 'true left no trace' "$asterism" trace -- true
expect 3 'sh left no trace' "$asterism" trace -- sh -c 'exit 3'
expect 1 'cannot run ./missing' "$asterism" trace -- ./missing

(($# == 4)) || exit 0
expect 0 'Rank 0:.*Rank 1:.*Rank 2:' "$asterism" trace -o all -- "$4" -n 3 "$program"
expect 0 'Rank 0:.*Rank 1:' "$4" -n 1 "$program" : -n 1 "$asterism" trace -o one -- "$program"
for folder in all one; do
  dump $folder
  for rank in 0 1; do has "^State, Rank $rank $device 0, Task, .*, say"; done
  (($(bytes 'Rank 1 Host memory' 'Rank 0 Host memory') >= 2000000)) || fail "the ranks' messages should be in the trace"
done
