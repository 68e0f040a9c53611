// Seeded chains of calls, cuts and host views, against a sequential model.
#include "support/chain.hpp"
#include "support/harness.hpp"

#include <asterism/detail/testing.hpp>

#include <future>

using std::size_t;

BOOST_FIXTURE_TEST_SUITE(chains, UsesEveryDevice)

BOOST_AUTO_TEST_CASE(on_one_thread) {
  unsigned seed = 0;
  for (const size_t size : {5UL, 97UL, 4099UL, 300007UL})
    BOOST_TEST(run_chain(++seed, size, 200) == 0, "the chain over " << size << " elements matches the model");
}

BOOST_AUTO_TEST_CASE(on_several_threads) {
  std::vector<std::future<int>> threads;
  for (unsigned seed = 10; seed < 14; ++seed)
    threads.push_back(std::async(std::launch::async, [seed] { return run_chain(seed, size_t{100} * seed, 150); }));
  for (auto& mismatches : threads) BOOST_TEST(mismatches.get() == 0);
}

// Each call and view must be one step in a single order, or the elements would drift apart.
BOOST_AUTO_TEST_CASE(threads_that_share_a_container, *on_one_rank) {
  ast::Vector<unsigned> shared(500);
  const auto add_and_look = [&](unsigned seed) {
    bool uniform = true;
    for (unsigned step = 0; step < 40; ++step) {
      ast::detail::force_cut({100 + 37 * ((seed + step / 8) % 5), true});
      ast::Map(std::plus<>{})(shared, shared, 1U);
      if (step % 4 != 0) continue;
      const auto view = shared.write();
      uniform = uniform && std::ranges::count(view, view[0]) == 500;
      for (unsigned& element : view) ++element;
    }
    return uniform;
  };
  std::vector<std::future<bool>> threads;
  for (unsigned seed = 0; seed < 3; ++seed) threads.push_back(std::async(std::launch::async, add_and_look, seed));
  for (auto& uniform : threads) BOOST_TEST(uniform.get());
  check_elements(shared, std::vector(500, 150U));
}

BOOST_AUTO_TEST_SUITE_END()
