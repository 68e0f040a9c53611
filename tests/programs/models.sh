#!/usr/bin/env bash
# usage: models.sh PROBE. Models last between runs, and no state of their folder stops one.
probe=$1
# shellcheck source=tests/programs/checks.sh
. "$(dirname "$0")/checks.sh"
export STARPU_HOME=$scratch XDG_CACHE_HOME=$scratch
folder=$scratch/.starpu/sampling
models() { grep -l '^asterism-model 2 ' "$folder"/asterism/*; }
samples() { models | xargs grep -h '^curve' | wc -w; }
runs() { expect 0 '^about 15.491[^!]*$' env "$@" "$probe"; }

runs
(($(models | wc -l) == 4)) || fail "a map, two reductions and a scan should leave 4 models"
after_one_run=$(samples)
bus=$(stat -c '%i %y' "$folder"/bus/*)
runs
(($(samples) > after_one_run)) || fail "a second run should add to the models"
[[ $(stat -c '%i %y' "$folder"/bus/*) == "$bus" ]] || fail "a second run measured the buses again"
runs STARPU_CALIBRATE=2
(($(samples) == after_one_run)) || fail "STARPU_CALIBRATE=2 should start the models afresh"

# StarPU's own files too, each on its own.
for file in "$folder"/bus/*.{config,affinity,latency,bandwidth} "$(models | head -1)" "$folder"/codelets/45/asterism_*reciprocal*; do
  truncate -s 17 "$file"
  runs
  head -c 300 /dev/urandom >"$file"
  runs
done
(($(models | wc -l) == 4)) || fail "a damaged model should be replaced"

runs STARPU_HOSTNAME=elsewhere
for file in "$folder"/bus/*.config; do : >"$file"; done
runs STARPU_PERF_MODEL_DIR="$scratch/other"

rm -rf "$folder"
pids=()
for _ in 1 2 3 4; do
  runs &
  pids+=($!)
done
for pid in "${pids[@]}"; do wait "$pid"; done

# Root can write anywhere, but not below a file.
touch file
mkdir temporary
runs XDG_CACHE_HOME="$scratch/file" TMPDIR="$scratch/temporary"
runs STARPU_PERF_MODEL_DIR="$scratch/file/models" TMPDIR="$scratch/temporary"
[[ -z $(ls temporary) ]] || fail "a stand-in for the folder was left behind"
for file in "$folder"/bus/*.config; do rm "$file" && mkdir "$file"; done
runs
chmod -R a-w "$folder"
runs
chmod -R u+w "$folder"
