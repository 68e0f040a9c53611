#!/usr/bin/env bash
# usage: opencl_cache.sh PROBE. Built programs are reused, and a bad cache never stops a run.
probe=$1
# shellcheck source=tests/programs/checks.sh
. "$(dirname "$0")/checks.sh"
export ASTERISM_TEST_DEVICES=opencl ASTERISM_CACHE_DIR=$scratch/cache
files() { stat -c '%n %i %y' cache/opencl/*; }

expect 0 'about 15.491' "$probe"
built=$(files)
(($(wc -l <<<"$built") == 4)) || fail "four programs should be cached: $built"
expect 0 'about 15.491' "$probe"
[[ $(files) == "$built" ]] || fail "a second run built again"

cached=(cache/opencl/*)
truncate -s -100 "${cached[0]}"
: >"${cached[1]}"
damaged=$(files)
expect 0 'about 15.491' "$probe"
(($(comm -13 <(echo "$damaged") <(files) | wc -l) == 2)) || fail "just the two damaged files should be replaced"

expect 0 'about 15.491' env ASTERISM_OPENCL_KERNELS=gpu "$probe"
(($(files | wc -l) == 8)) || fail "other source should get other files"
expect 0 'about 15.491' env ASTERISM_CACHE_DIR="${cached[0]}/not-a-folder" "$probe"
expect 2 'ASTERISM_OPENCL_KERNELS' env ASTERISM_OPENCL_KERNELS=fast "$probe"
