#include "src/memory/total_pool.hpp"

#include <boost/test/unit_test.hpp>

#include <set>
#include <thread>

using namespace asterism::detail;

namespace {

std::shared_ptr<void> allocate(std::size_t bytes) { return std::make_shared<std::byte[]>(bytes); }

} // namespace

BOOST_AUTO_TEST_SUITE(total_pool)

BOOST_AUTO_TEST_CASE(a_batch_that_recurs_gets_the_same_blocks_from_whichever_thread_dropped_them) {
  TotalPool pool;
  const auto run_batch = [&] {
    std::vector<BorrowedTotal> totals(200);
    std::vector<void*> addresses;
    for (BorrowedTotal& total : totals) addresses.push_back((total = pool.borrow(allocate)).get());
    std::thread([&] { totals.clear(); }).join();
    return addresses;
  };
  const std::vector<void*> first = run_batch();
  BOOST_TEST(std::set(first.begin(), first.end()).size() == first.size());
  const std::vector<void*> second = run_batch();
  BOOST_TEST(run_batch() == second);
}

BOOST_AUTO_TEST_CASE(a_block_outlives_its_pool) {
  std::weak_ptr<void> memory;
  std::shared_ptr<void> total = TotalPool().borrow([&](std::size_t bytes) {
    std::shared_ptr<void> made = allocate(bytes);
    memory = made;
    return made;
  });
  BOOST_TEST(!memory.expired());
  total.reset();
  BOOST_TEST(memory.expired());
}

BOOST_AUTO_TEST_SUITE_END()
