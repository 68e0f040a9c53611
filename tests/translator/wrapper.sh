#!/usr/bin/env bash
# usage: wrapper.sh TRANSLATOR BUILD_DIR [NVCC]. The wrapper with each compiler, with libraries, and with what it refuses.
translator=$1 build=$2 nvcc=${3:-}
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/programs/checks.sh
. "$here/../programs/checks.sh"
flags=(-std=c++20 "-I$here/../../include" "-I$build/include")
libraries=("-L$build/src" "-Wl,-rpath,$build/src" -lasterism)
export STARPU_OPENCL_ON_CPUS=1 STARPU_NCUDA=0

# The files have the same local names, for functions that differ.
mkdir "a folder"
for name in gcc clang nvcc; do
  cat >"a folder/$name.cpp" <<END
#include <asterism/map.hpp>
#include <asterism/vector.hpp>
#ifndef EXTRA
#define EXTRA 0
#endif
namespace {
struct Step { int operator()(int x) const { return x + ${#name} + EXTRA; } };
}
int by_$name(int factor, char term) {
  asterism::Vector<int> v{1};
  asterism::Map(Step{}).on(asterism::Device::OpenCl)(v, v);
  asterism::Map(
      [=](auto x) { return term + factor * x; }).on(asterism::Device::OpenCl)(v, v);
  return v.read()[0];
}
END
done
cat >main.cpp <<END
#include <cstdio>
int by_gcc(int, char), by_clang(int, char), by_nvcc(int, char);
int elsewhere(int x) { return x; }
[[gnu::weak]] int main() { std::printf("%d %d %d\n", by_gcc(10, 1), by_clang(10, 2), by_nvcc(10, 3)); }
END
"$translator" --strict g++ "${flags[@]}" -Wp,-DEXTRA=1 -flto -MD -c "a folder/gcc.cpp"
[[ $(<gcc.d) == *map.hpp* && $(objdump -h gcc.o) != *debug_info* ]] || fail "the object or its dependencies are not as asked"
ar rc libgcc_part.a gcc.o
"$translator" --strict clang++-19 "${flags[@]}" -g -fPIC -shared "a folder/clang.cpp" -o libclang_part.so
[[ $(objdump -h libclang_part.so) == *debug_info* ]] || fail "the debug information is gone"
if [[ -n $nvcc ]]; then
  "$translator" --strict "$nvcc" "${flags[@]}" --expt-relaxed-constexpr -x cu -c "a folder/nvcc.cpp"
  libraries+=("-L$(dirname "$nvcc")/../lib64" "-Wl,-rpath,$(dirname "$nvcc")/../lib64" -lcudart)
else
  "$translator" --strict g++ "${flags[@]}" -c "a folder/nvcc.cpp"
fi
"$translator" g++ -MMD main.cpp nvcc.o libgcc_part.a "$scratch/libclang_part.so" -Wl,--gc-sections "${libraries[@]}" -s -o app
[[ $(<app.d) == 'app: main.cpp' ]] || fail "the program's dependencies are lost"
expect 0 '^51 62 53$' ./app

# A library's header gets the host compiler's macros too, and a function keeps its model when its file changes.
mkdir imported
cat >imported/physics.hpp <<END
#ifdef __clang__
inline int offset() { return 1; }
#else
inline int offset() { return 2; }
#endif
END
cat >imports.cpp <<END
#include <asterism/map.hpp>
#include <asterism/vector.hpp>
#include <physics.hpp>
int main() {
  asterism::Vector<int> v(100000);
  for (int turn = 0; turn < 8; ++turn) asterism::Map([](int x) { return x + offset(); }).on(asterism::Device::OpenCl)(v, v);
  return v.read()[0];
}
END
for edit in '' 'int unrelated(int x) { return 3 * x; }'; do
  sed -i "3a\\$edit" imports.cpp
  "$translator" --strict g++ "${flags[@]}" -isystem imported imports.cpp "${libraries[@]}" -o imports
  expect 16 '' env STARPU_PERF_MODEL_DIR="$scratch/models" ./imports
  [[ $(grep -l translated models/asterism/[0-9a-f]* | wc -l) == 1 ]] || fail "the function should have one model"
done

# Where the two compilers see different programs, the function stays on CPUs and gives the host compiler's result.
disagree() {
  cat >disagree.cpp <<END
#include <asterism/map.hpp>
#include <asterism/vector.hpp>
#include <cmath>
#define IS_CLANG __has_builtin(__builtin_assume)
$1
int main() {
  asterism::Vector<int> v{1};
  const Term term{};
  asterism::Map([=](int x) { return x + static_cast<int>(term.value); })(v, v);
#if IS_CLANG && defined MORE
  asterism::Map([=](int x) { return x - static_cast<int>(term.value); })(v, v);
#endif
  return v.read()[0];
}
END
  expect 0 "disagree.cpp:[0-9]+: note: this function can run on CPUs only: .*$2" \
    "$translator" g++ "${flags[@]}" disagree.cpp "${libraries[@]}" -o disagree
  expect 4 'OpenCL +left out: a function was not translated' env ASTERISM_REPORT=1 ./disagree
}
disagree $'#if IS_CLANG\nstruct Term { float value = 3; };\n#else\nstruct Term { int value = 3; };\n#endif' 'lay out'
disagree $'#define MORE\nstruct Term { int value = 3; };' 'different calls or types'
disagree 'constexpr double pi = std::acos(-1.0); struct Term { double value = pi; };' 'Clang cannot compile its file'

notes=$("$translator" g++ "${flags[@]}" -c "$here/refused.cpp" 2>&1)
while IFS=: read -r line words; do
  grep -F "refused.cpp:$line: note: " <<<"$notes" | grep -qF "$words" || fail "line $line should have /$words/ in: $notes"
done < <(grep -n '[;}] *// ' "$here/refused.cpp" | grep -v 'namespace$\|NOLINT' | sed 's|:.*// |:|')
g++ refused.o main.cpp nvcc.o gcc.o "$scratch/libclang_part.so" "${libraries[@]}" -o refused
expect 0 'not translated: .* \(refused\.cpp:[0-9]+\)' ./refused

sed -i 's/\[=\]/[\&]/' "a folder/gcc.cpp"
expect 1 'gcc.cpp:13: error: this function can run on CPUs only' "$translator" --strict g++ "${flags[@]}" -c "a folder/gcc.cpp"
[[ ! -e gcc.o ]] || fail "a failed build has left an object"
echo 'int main() { return missing; }' >wrong.cpp
expect 1 'missing' "$translator" g++ wrong.cpp
expect 0 'Free Software' "$translator" g++ --version
expect 1 'no program no-such-compiler' "$translator" no-such-compiler wrong.cpp
expect 2 'usage' "$translator"
