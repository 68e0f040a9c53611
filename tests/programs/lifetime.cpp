// Tasks that outlive their arguments, and containers that outlive main. CI also runs this under AddressSanitizer.
#include "support/devices.hpp"

#include <asterism/detail/testing.hpp>
#include <asterism/error.hpp>
#include <asterism/farm.hpp>
#include <asterism/lazy.hpp>
#include <asterism/map.hpp>
#include <asterism/portable.hpp>
#include <asterism/scalar.hpp>
#include <asterism/scan.hpp>
#include <asterism/slice.hpp>
#include <asterism/vector.hpp>
#include <asterism/wait.hpp>
#include <asterism/wrap.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

ASTERISM_FUNCTION(int, add, (int x, int y), { return x + y; });

namespace {

constexpr std::size_t size = 100000;

// Made before the runtime starts, so it is destroyed after the runtime has stopped.
struct Survivor {
  ast::Vector<int> values;

  Survivor() = default;
  Survivor(const Survivor&) = delete;
  Survivor& operator=(const Survivor&) = delete;
  ~Survivor() {
    ast::Map(add)(values, values, 1);
    const int last = values.read()[size - 1];
    std::printf("after main: %d\n", last);
    if (last != 55 + 10 + 1) std::abort();
  }
} survivor;

ast::Vector<int> early{1, 2, 3};

void add_from_temporaries(int amount) {
  ast::Map(add).name(std::string(40, 'n'))(survivor.values, survivor.values, amount);
  ast::Vector<int> dropped(size, amount);
  ast::Scan(add)(dropped, dropped);
  ast::Map(add)(survivor.values, survivor.values, ast::Vector<int>(size, 1));
}

// The memory and the jobs' own containers go while calls on them are still queued.
bool farm_over_wrapped_memory() {
  const auto job = [](int amount) {
    std::vector<int> own(size, amount);
    {
      ast::Vector<int> wrapper = ast::wrap(own);
      ast::farm([&] { ast::Map(add)(wrapper, wrapper, ast::lazy(add, ast::Vector<int>(size, 1), amount)); }, [] {});
      ast::Map(add)(ast::strided(wrapper, 2), ast::strided(wrapper, 2), ast::Scalar<int>(1));
    }
    return own.front() + own.back();
  };
  return ast::Farm(job)({1, 2, 3, 4}) == std::vector{7, 11, 15, 19};
}

// Each chunk reads where another writes, so they share tiles, and one may start before the other has quite ended.
bool deal_within_one_container() {
  ast::detail::force_cut({.elements_per_task = size / 50, .as_grains = true});
  ast::Vector<int> values(size);
  const auto even = ast::strided(ast::slice(values, 0, size - 2), 2);
  const auto odd = ast::strided(ast::slice(values, 3, size - 3), 2);
  for (int round = 0; round < 20; ++round) {
    ast::Map(add)(even, odd, 1);
    ast::Map(add)(odd, even, 1);
  }
  return values.read()[size - 1] == 40;
}

bool child_is_refused() {
  if (fork() == 0) {
    try {
      ast::wait();
    } catch (const ast::Error&) {
      _exit(0);
    }
    _exit(1);
  }
  int status = 1;
  wait(&status);
  return status == 0;
}

} // namespace

int main() {
  ast::detail::force_cut({size / 5, true});
  survivor.values = ast::Vector<int>(size);
  for (int amount = 1; amount <= 10; ++amount) add_from_temporaries(amount);
  ast::Map(add)(early, early, early);
  if (!farm_over_wrapped_memory() || !deal_within_one_container() || !child_is_refused()) return 1;
  // The view is still open at exit.
  const auto view = early.read();
  std::exit(view[2] == 6 ? 0 : 1); // NOLINT(concurrency-mt-unsafe)
}
