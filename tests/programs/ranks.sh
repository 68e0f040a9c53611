#!/usr/bin/env bash
# usage: ranks.sh TEST_RANKS. How a job starts, and how it ends when one rank goes wrong.
program=$1
mpirun=(timeout 120 "$(cd "$(dirname "$0")" && pwd)/mpirun.sh")
# shellcheck source=tests/programs/checks.sh
. "$(dirname "$0")/checks.sh"

# ends CASE PATTERN: the job fails with that message.
ends() {
  expect 1 "$2" "${mpirun[@]}" -n 3 "$program" "$1"
}
named='asterism: rank 1 of 3, on [^ ]+, ends the job:'
for case in function job throw sink; do ends "$case" "$named the function gave up"; done
ends once 'rank 0 of 3.*the disk is full'
ends key 'rank 2 of 3.*a key lies outside'
ends exit-in-job "$named a farm's job"
ends exit "$named it has come to the end of the program|where rank 1 has come to the end of the program"
ends exit-alone "$named it has exited with status 3"
ends wrapped-in-job 'a job has destroyed a wrapped container'
ends file 'cannot write missing/m.mtx: No such file'
ends view "$named it has come to a view by read|where rank 1 has come to a view by read"
ends size 'rank [12] of 3.*other containers or sizes'
expect 137 'rank 1 .*signal 9' "${mpirun[@]}" -n 3 "$program" crash

expect 0 'rank 1 of 2: 450 rows' "${mpirun[@]}" -n 1 env ASTERISM_RANK_SHARE=0.5 "$program" describe : \
  -n 1 env ASTERISM_RANK_SHARE=1.5 "$program" describe
expect 0 'rank 0 of 2: 200 rows, 1 CPUs' "${mpirun[@]}" -n 1 env STARPU_NCPU=1 "$program" describe : -n 1 "$program" describe
for share in -1 many 1x nan; do
  expect 1 "ASTERISM_RANK_SHARE is \"$share\"" env "ASTERISM_RANK_SHARE=$share" "${mpirun[@]}" -n 2 "$program" describe
done
expect 1 'is 0 on every rank' env ASTERISM_RANK_SHARE=0 "${mpirun[@]}" -n 2 "$program" describe
expect 1 'rank 1 of 2.*there is no worker' "${mpirun[@]}" -n 1 "$program" describe : -n 1 env STARPU_NCPU=0 "$program" describe
expect 0 '(rank 0 of 1: 600 rows.*){2}' env ASTERISM_CLUSTER=0 "${mpirun[@]}" -n 2 "$program" describe
expect 0 'Rank 1 of 2:.*MB went to other ranks' env ASTERISM_REPORT=1 "${mpirun[@]}" -n 2 "$program" describe
[[ $(cat /proc/sys/vm/overcommit_memory) == 2 ]] || expect 0 'total 6291456' "${mpirun[@]}" -n 2 "$program" huge

# A program that mpirun did not start loads nothing of MPI's.
loaded=$(LD_DEBUG=files "$program" describe 2>&1)
[[ $loaded == *'rank 0 of 1: 600 rows'* && $loaded != *libmpi* ]] || fail "a single process has loaded MPI"
