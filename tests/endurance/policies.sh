#!/usr/bin/env bash
# usage: policies.sh STRESS CALLS SEED. Shares the calls among the policies, each with a seed of its own.
set -euo pipefail
policies=(asterism dmda dmdar eager lws)
for index in "${!policies[@]}"; do
  printf '%s: ' "${policies[index]}"
  STARPU_SCHED=${policies[index]} "$1" $(($2 / ${#policies[@]})) $(($3 * ${#policies[@]} + index))
done
