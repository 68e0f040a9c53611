#!/usr/bin/env bash
# usage: check.sh BUILD_DIR [LAUNCHER...]. Installs the library, moves it, and builds the README's program against it.
build=$1
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/programs/checks.sh
. "$here/../programs/checks.sh"

cmake --install "$build" --prefix "$scratch/first" >/dev/null
mv first "moved prefix"
[[ ! -e $build/tools/asterism ]] || expect 0 'Functions with a history' "moved prefix/bin/asterism" models
mkdir app
cp "$here/CMakeLists.txt" app
awk '/^```$/ && inside { exit } inside; /^```cpp$/ { inside = 1 }' "$here/../../README.md" >app/app.cpp
env -u PKG_CONFIG_PATH cmake -S app -B built -DCMAKE_PREFIX_PATH="$scratch/moved prefix" >/dev/null
cmake --build built
if (($# == 1)); then
  expect 0 '^4e\+06$' built/app
else
  ASTERISM_REPORT=1 expect 0 '4e\+06.*Rank 1 of 2' "${@:2}" built/app
fi
