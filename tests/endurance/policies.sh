#!/usr/bin/env bash
# usage: policies.sh CALLS SEED COMMAND... Shares the calls among the policies, each with a seed of its own.
set -euo pipefail
policies=(asterism dmda dmdar eager lws)
for index in "${!policies[@]}"; do
  printf '%s: ' "${policies[index]}"
  STARPU_SCHED=${policies[index]} "${@:3}" $(($1 / ${#policies[@]})) $(($2 * ${#policies[@]} + index))
done
