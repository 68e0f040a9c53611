#!/usr/bin/env bash
# usage: layers.sh. Each folder includes only what the table in docs/architecture.md allows it.
root=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/programs/checks.sh
. "$root/tests/programs/checks.sh"
cd "$root"

paths_in() { grep -oE '[a-z]+/[a-z_./]*' <<<"$1" || true; }
checked=" "
while IFS='|' read -r _ folders _ allowed _; do
  for folder in $(paths_in "$folders"); do
    checked+="$folder "
    strays=$(grep -rE '^#include [<"](src|schedulers|perfmodels|tools|tests|benchmarks|examples)/' "$folder" | tr '<' '"' | grep -vFf <(paths_in "$folder $allowed src/running.hpp src/matrix_product.hpp" | sed 's/^/"/') || true)
    [[ -z $strays ]] || fail "$folder reaches past its neighbours: $strays"
  done
done < <(sed -n '/^| folder /,/^$/p' docs/architecture.md)
strays=$(grep -rP '^#include [<"]asterism/(?!codelets/)' codelets || true)
[[ -z $strays ]] || fail "codelets/ includes the public headers: $strays"
for folder in src/*/; do [[ $checked == *" $folder "* ]] || fail "the table lacks $folder"; done
