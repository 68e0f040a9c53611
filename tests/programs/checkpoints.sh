#!/usr/bin/env bash
# usage: checkpoints.sh TEST_CHECKPOINTS. Each rank saves and loads its own rows, and maps only its own part.
program=$1
programs=$(cd "$(dirname "$0")" && pwd)
mpirun=(timeout 120 "$programs/mpirun.sh")
# shellcheck source=tests/programs/checks.sh
. "$programs/checks.sh"

expect 0 '' "$program" save first.npy
expect 0 '(rank . has sent 0 kB.*){4}' "${mpirun[@]}" -n 4 "$program" copy first.npy second.npy
cmp first.npy second.npy
gzip -k first.npy
expect 0 '(whole at step 0.*){3}' "${mpirun[@]}" -n 3 "$program" check first.npy.gz
expect 0 '(whole at step 0.*){2}' "${mpirun[@]}" -n 1 env ASTERISM_RANK_SHARE=1 "$program" check second.npy : \
  -n 1 env ASTERISM_RANK_SHARE=0 "$program" check second.npy

# The other ranks cannot write into a pipe, so their rows pass through the first.
mkfifo pipe
timeout 120 cat pipe >piped.npy &
expect 0 'rank 2 has sent [1-9]00 kB' "${mpirun[@]}" -n 3 "$program" copy first.npy pipe
wait $!
cmp first.npy piped.npy

# Only one rank meets each of the first two faults, but all catch it.
head -c -1000 first.npy | gzip >short.npy.gz
expect 0 '(has caught: cannot read short.npy.gz: the file is cut short.*){3}' "${mpirun[@]}" -n 3 "$program" check short.npy.gz
cat first.npy - <<<more >long.npy
expect 0 '(has caught: cannot read long.npy: it goes on past.*){3}' "${mpirun[@]}" -n 3 "$program" check long.npy
expect 0 '(has caught: cannot write missing/a.npy: No such file.*){3}' "${mpirun[@]}" -n 3 "$program" copy first.npy missing/a.npy
[[ -z $(compgen -G '.asterism-draft-*') ]] || fail "a draft is left"

# shellcheck disable=SC2016 # the inner shell expands it
limited=(env STARPU_NCPU=1 MALLOC_ARENA_MAX=2 bash -c 'ulimit -v 2500000 && exec "$@"' -)
expect 0 'has caught: the host has no memory' "${limited[@]}" "$program" large
expect 1 'whole at step 1, and ends with 32526.*ends the job: .*ulimit -v' "${mpirun[@]}" -n 4 "${limited[@]}" "$program" large
