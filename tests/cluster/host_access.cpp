// Views, gathers and once(). These hold for any number of ranks.
#include "support/harness.hpp"
#include "support/simple_functions.hpp"

#include <asterism/algorithm.hpp>
#include <asterism/farm.hpp>
#include <asterism/scan.hpp>
#include <asterism/slice.hpp>
#include <asterism/wrap.hpp>

#include <future>
#include <numeric>

using std::size_t;
namespace cluster = ast::cluster;

namespace {

int as_int(size_t number) { return static_cast<int>(number); }

} // namespace

BOOST_AUTO_TEST_SUITE(host_access)

BOOST_AUTO_TEST_CASE(local_views_cover_each_row_once_and_in_order) {
  for (const size_t rows : {0UL, 1UL, 2UL, 7UL, 100003UL}) {
    ast::Matrix<int> m(rows, 3, -1);
    size_t own_rows = 0;
    {
      const auto own = cluster::write_local(m);
      own_rows = own.rows();
      BOOST_TEST(own.size() == 3 * own.rows());
      BOOST_TEST(std::ranges::count(own, -1) == as_int(own.size()));
      std::iota(own.begin(), own.end(), 3 * as_int(own.first_row()));
    }
    BOOST_TEST(sum_of_ranks(own_rows) == rows);
    ast::Map(count_up)(m, m);
    {
      const auto own = cluster::read_local(m);
      BOOST_TEST((own.rows() == 0 || own(own.rows() - 1, 2) == 3 * as_int(own.first_row() + own.rows())));
    }
    check_elements(m, tabulate(3 * rows, [](size_t at) { return as_int(at) + 1; }));
  }
}

BOOST_AUTO_TEST_CASE(a_local_view_of_a_slice_has_the_ranks_part_of_it) {
  ast::Matrix<int> m(10, 4);
  {
    const auto own = cluster::write_local(ast::slice(ast::flat(m), 6, 21));
    std::iota(own.begin(), own.end(), 6 + as_int(own.first_row()));
  }
  check_elements(m, tabulate(40, [](size_t at) { return at >= 6 && at < 27 ? as_int(at) : 0; }));
}

BOOST_AUTO_TEST_CASE(a_local_view_allows_no_other_use) {
  const ast::Vector<int> v(9, 1);
  const auto own = cluster::read_local(v);
  check_refused([&] { ast::Reduce(std::plus<>{})(v); }, {"Reduce", "view"});
  check_refused([&] { static_cast<void>(v.read()); }, {"view"});
}

BOOST_AUTO_TEST_CASE(a_gather_reaches_its_root_alone) {
  ast::Vector<int> v(70001);
  for (size_t root = 0; root < cluster::size(); ++root) {
    ast::iota(v, as_int(root));
    const auto wanted = [&](size_t first, size_t count) {
      return tabulate(root == cluster::rank() ? count : 0, [&](size_t at) { return as_int(root + first + at); });
    };
    BOOST_TEST(cluster::gather(ast::slice(v, 30000, 9000), root) == wanted(30000, 9000));
    BOOST_TEST(cluster::gather(v, root) == wanted(0, v.size()));
  }
  BOOST_TEST(cluster::gather(ast::Vector<int>()).empty());
  check_refused([&] { static_cast<void>(cluster::gather(v, cluster::size())); }, {"gather", "no rank"});
}

BOOST_AUTO_TEST_CASE(each_rank_keeps_its_own_rows_of_a_write_view) {
  ast::Vector<size_t> v(90001);
  std::ranges::fill(v.write(), cluster::rank());
  const size_t own_rows = cluster::read_local(v).rows();
  BOOST_TEST(std::ranges::is_sorted(v.read()));
  BOOST_TEST(static_cast<size_t>(std::ranges::count(v.read(), cluster::rank())) == own_rows);
}

BOOST_AUTO_TEST_CASE(once_runs_on_rank_0_with_any_container) {
  ast::Vector<int> in(200000);
  ast::Vector<int> out(200000);
  ast::Map(numbered)(in, ast::indices(in.size()));
  size_t runs = 0;
  const auto [where, word] = cluster::once([&] {
    ++runs;
    std::ranges::reverse_copy(in.read(), out.write().begin());
    return std::pair(cluster::rank(), std::string("done"));
  });
  BOOST_TEST((where == 0 && word == "done" && sum_of_ranks(runs) == 1));
  cluster::once([&] { ast::farm([&] { ast::Map(count_up)(out, out); }); });
  ast::Map(std::plus<>{})(out, out, in);
  check_elements(out, std::vector(200000, 200000));
  check_elements(cluster::once([] { return ast::Matrix<int>(2, 2, 5); }), {5, 5, 5, 5});
}

BOOST_AUTO_TEST_CASE(wrapped_memory_ends_whole_on_every_rank) {
  std::vector<int> memory(1000, 1);
  {
    auto wrapped = ast::wrap(memory);
    ast::Scan(std::plus<>{})(wrapped, wrapped);
  }
  BOOST_TEST(memory == tabulate(1000, [](size_t at) { return as_int(at) + 1; }));
}

BOOST_AUTO_TEST_CASE(another_threads_containers_are_its_own_until_the_main_thread_uses_them) {
  ast::Vector<int> made = std::async(std::launch::async, [] {
                            ast::Vector<int> own(50);
                            ast::Map(count_up)(own, own);
                            return own;
                          }).get();
  ast::Map(count_up)(made, made);
  if (cluster::size() > 1)
    check_refused([&] { std::async(std::launch::async, [&] { ast::Map(count_up)(made, made); }).get(); },
                  {"spread over ranks", "main thread"});
  check_elements(made, std::vector(50, 2));
}

BOOST_AUTO_TEST_SUITE_END()
