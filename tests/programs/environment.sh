#!/usr/bin/env bash
# usage: environment.sh PROBE. What the variables do, and what a run leaves on disk.
probe=$1
# shellcheck source=tests/programs/checks.sh
. "$(dirname "$0")/checks.sh"
export STARPU_HOME=$scratch XDG_CACHE_HOME=$scratch

expect 2 'STARPU_SCHED=dmad names no .*asterism.*eager.*dmda' env STARPU_SCHED=dmad "$probe"
expect 2 'STARPU_SCHED=graph_test names no' env STARPU_SCHED=graph_test "$probe"
for split in gpu=1 cpu cpu=-1,cuda=2 cpu=0 cpu=1x cpu=1,cpu=2 cpu=nan; do
  expect 2 "ASTERISM_SPLIT is \"$split\"" env ASTERISM_SPLIT=$split "$probe"
done
expect 0 'about 15.491' env ASTERISM_SPLIT=cuda=1 "$probe"
expect 0 'OpenCL +left out: STARPU_NOPENCL' env 'ASTERISM_SPLIT=cpu=0.5, opencl=1e2' ASTERISM_REPORT=1 "$probe"
for setting in ASTERISM_REPORT=yes ASTERISM_FUSE=off ASTERISM_CLUSTER=off ASTERISM_OPENCL_KERNELS=GPU; do
  expect 2 "${setting%=*} is \"${setting#*=}\", but must be .* or" env $setting "$probe"
done
expect 0 'ASTERISM_REPROT has no meaning. Did you mean ASTERISM_REPORT\?.about 15.491' env ASTERISM_REPROT=1 "$probe"
expect 0 'ASTERISM_UNHEARD_OF has no meaning\..about 15.491' env ASTERISM_UNHEARD_OF= "$probe"
expect 0 'compile with -DASTERISM_CHECKED' env ASTERISM_CHECKED=1 "$probe"
expect 2 'there is no worker' env STARPU_NCPU=0 "$probe"
expect 0 'terms: 12 calls.*CPU +[0-9]+ tasks +36000012 elements' env STARPU_SCHED=dmda ASTERISM_REPORT=1 "$probe"

[[ ! $(ldd "$probe") =~ lib(cublas|cusparse|cusolver|nvrtc|gomp|openblas|mpi) ]] || fail "it loads ${BASH_REMATCH[0]} unasked"

first=$("$probe" 2>&1)
[[ $first == "about 15.491, exactly "* && $first != *$'\n'* ]] || fail "a run should print its result alone: $first"
for policy in asterism dmda dmdar eager lws; do
  for cpus in 1 3; do
    [[ $(STARPU_SCHED=$policy STARPU_NCPU=$cpus "$probe") == "$first" ]] || fail "$policy on $cpus CPUs rounds differently"
  done
done

# Every policy that the error lists can run a program, beside a device if there is one, and says nothing more.
policies=$(STARPU_SCHED=none "$probe" | sed 's/.*are: //; s/,//g') || true
[[ $policies == asterism\ * ]] || fail "the policies should be listed: $policies"
for policy in $policies; do
  expect 0 '^about 15.491[^[]*$' env STARPU_SCHED="$policy" STARPU_NOPENCL=1 "$probe"
done
