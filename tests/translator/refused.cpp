// Functions that cannot run on a device. Each line with a comment must get a note with those words.
#include <asterism/map.hpp>
#include <asterism/report.hpp>
#include <asterism/vector.hpp>

#include <array>
#include <cstdlib>
#include <iostream>
#include <vector>

int elsewhere(int x);
[[gnu::weak]] int by_default(int x) { return x; } // NOLINT(misc-use-internal-linkage)

namespace {

int setting = 3;

int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

struct Shape {
  virtual ~Shape() = default;
  [[nodiscard]] virtual int sides() const { return 4; }
};

struct Counting {
  mutable int calls = 0;
  int operator()(int x) const { return x + (++calls > 0 ? 1 : 0); } // changes one of its own members
};

auto digits(auto... all) {
  return [=](int x) { return ((x = 10 * x + all), ...); }; // the pack `all`
}

void check(const auto& function) {
  asterism::Vector<int> v{2};
  asterism::Map(function)(v, v);
  if (v.read()[0] != function(2)) std::abort();
}

} // namespace

int main(int count, char** /*words*/) { // NOLINT(bugprone-exception-escape)
  setting += count;
  const std::vector<int> list(3, count);
  const Shape shape;
  check([&](int x) { return x + count; });                                 // captures a pointer or reference in `count`
  check([=](int x) { return x + list[1]; });                               // captures a pointer or reference in `list`
  check([](int x) { return x + setting; });                                // variable `(anonymous namespace)::setting`
  check([](int x) { return *std::vector<int>(unsigned(x), 1).rbegin(); }); // the heap
  check([](int x) { return factorial(x); });                               // is recursive
  check([=](int x) { return x + shape.sides(); });                         // virtual functions
  check([](int x) { return std::array{1, 2, 3}.at(static_cast<size_t>(x)); }); // may throw
  check([](int x) { return static_cast<int>(x * 1.1L); });                     // long double
  check([](int x) { return elsewhere(x); });  // `elsewhere(int)`, which is not defined in this file
  check([](int x) { return by_default(x); }); // only as weak
  check(digits(1, 2));
  check(elsewhere);
  check(Counting{});
  std::cout << asterism::report();
}
