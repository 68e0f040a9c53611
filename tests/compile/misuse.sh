#!/usr/bin/env bash
# usage: misuse.sh COMPILER [OPTION...]. For each common mistake, the first error is ours and says what to do.
compile=("$@" -fsyntax-only -include prelude.hpp)
# shellcheck source=tests/programs/checks.sh
. "$(dirname "$0")/../programs/checks.sh"

cat >prelude.hpp <<'EOF'
#include <asterism/asterism.hpp>
namespace ast = asterism;
ASTERISM_FUNCTION(float, twice, (float x), { return 2 * x; });
ASTERISM_FUNCTION(float, scaled, (float x, float by), { return x * by; });
ASTERISM_FUNCTION(float, beside, (ast::Region2D<float> r), { return r(0, 1); });
ASTERISM_FUNCTION(float, looked_up, (float x, ast::Vec<float> table), { return table((size_t)x); });
inline ast::Vector<float> x, y;
inline ast::Matrix<float> m, n;
EOF
"$@" -x c++-header prelude.hpp -o prelude.hpp.gch

first_error() {
  printf 'void use() { %s }\n' "$1" >use.cpp
  { LC_ALL=C "${compile[@]}" use.cpp 2>&1 || true; } | grep -m 1 'error' || true
}
refused() { [[ $(first_error "$1") == *"$2"* ]] || fail "'$1' should say '$2', but says: $(first_error "$1")"; }

[[ -z $(first_error 'ast::Map(scaled)(y, x, 2.f); ast::MapOverlap(beside).radius(0, 1)(m, n);') ]] || fail "right use is refused"
refused 'ast::Map(scaled)(y, x);' 'one parameter for each argument'
refused 'ast::Map(twice)(y, x, x);' 'one parameter for each argument'
refused 'ast::Map([sum = 0.f](float v) mutable { return sum += v; })(y, x);' 'must not be mutable'
refused 'ast::Map(twice)(std::as_const(y), x);' 'the first argument is the output'
refused 'std::vector<float> plain; ast::Map(twice)(plain, x);' 'the first argument is the output'
refused 'std::vector<float> plain; ast::Map(twice)(y, plain);' 'an argument must be a container'
refused 'float table[4]{}; ast::Map([](const float* t) { return *t; })(y, &table[0]);' 'pass ast::whole'
refused 'ast::Map([](float) {})(y, x);' "result must convert to the output"
refused 'ast::Vector<std::string> words;' 'trivially copyable'
refused 'ast::Reduce(twice)(x);' 'the operator must take two'
refused 'ast::Reduce(std::plus<>{})(x, y);' 'MapReduce takes several'
refused 'ast::Scan(twice)(y, x);' 'the operator must take two'
refused 'ast::MapOverlap(beside).radius(1)(y, x);' 'does not suit its parameter'
refused 'ast::MapReduce(looked_up, std::plus<>{})(x, y);' 'does not suit its parameter'
refused 'ast::Map(looked_up)(y, x, x);' 'ast::whole()'
expect 1 'CheckArgument<3, (const )?float&?, asterism::Vec<float> ?>' env LC_ALL=C "${compile[@]}" use.cpp
refused 'ast::MapOverlap([](ast::Region2D<float> r) { return r(1); }).radius(1, 1)(m, n);' 'one offset for each of its axes'
refused 'ast::MapOverlap(beside).radius(0, 1).update(ast::Update::Red)(std::tie(m, n), m);' 'update() takes one output'
refused 'ast::Map(twice)(y, ast::rows(x));' 'rows() takes a matrix'
refused 'm.read()(1);' 'one index for each axis'
