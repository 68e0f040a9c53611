#!/usr/bin/env bash
# usage: docs.sh LIBRARY COMPILER [OPTION...]. Compiles the manual's C++, and runs its whole programs.
library=$1
compile=("${@:2}")
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/programs/checks.sh
. "$here/../programs/checks.sh"

awk -f "$here/extract.awk" "$here"/../../README.md "$here"/../../docs/*.md
(($(grep -c '^struct Fragment' fragments.cpp) > 20)) || fail "the manual's fragments were not found"
"${compile[@]}" -I "$here" -fsyntax-only fragments.cpp
for program in program_*.cpp; do
  "${compile[@]}" -O1 "$program" "$library" "-Wl,-rpath,$(dirname "$library")" -o program
  ./program >printed
  [[ ! -e $program.expected ]] || diff "$program.expected" printed || fail "$(head -1 "$program") prints something else"
done
