# shellcheck shell=bash
# Puts the README's program into app/ in a scratch folder, as a user's project.
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=tests/programs/checks.sh
. "$here/../programs/checks.sh"
unset PKG_CONFIG_PATH

mkdir app
cp "$here/CMakeLists.txt" app
awk '/^```$/ && inside { exit } inside; /^```cpp$/ { inside = 1 }' "$here/../../README.md" >app/app.cpp

# build_with_cmake OPTION...
build_with_cmake() {
  cmake -S app -B built "$@" >/dev/null
  cmake --build built --parallel "$(nproc)"
  expect 0 '^4e\+06$' built/app
}

# expect_a_device PROGRAM: the README's lambda runs with no CPU worker.
expect_a_device() {
  STARPU_NCPU=0 STARPU_NCUDA=0 STARPU_OPENCL_ON_CPUS=1 ASTERISM_REPORT=1 expect 0 '4e\+06.*Map\(lambda\).*OpenCL +[1-9]' "$1"
}
