// Who does the work, and what travels. These hold for any number of ranks.
#include "support/fusing.hpp"
#include "support/harness.hpp"
#include "support/shares.hpp"
#include "support/simple_functions.hpp"
#include "support/traffic.hpp"

#include <asterism/algorithm.hpp>
#include <asterism/by_key.hpp>
#include <asterism/farm.hpp>
#include <asterism/map_overlap.hpp>
#include <asterism/outputs.hpp>
#include <asterism/scan.hpp>
#include <asterism/slice.hpp>
#include <asterism/sparse_matrix.hpp>
#include <asterism/tensor.hpp>

#include <sys/resource.h>

#include <future>
#include <map>
#include <set>
#include <thread>

using std::size_t;
namespace cluster = ast::cluster;

namespace {

ASTERISM_FUNCTION(int, above_and_below, (ast::Region3D<int> r), { return r(-1, 0, 0) + r(1, 0, 0) - r(0, 0, 0); });
ASTERISM_FUNCTION(int, last_digit, (size_t i), { return (int)(i % 10); });
ASTERISM_STRUCT(Both, { int same, negated; });
ASTERISM_FUNCTION(Both, with_negation, (size_t i), {
  const Both both = {(int)i, -(int)i};
  return both;
});

// Each step also counts a short notice, and a fold its totals.
constexpr size_t notices = 1024;

size_t elements_done_here(const std::string& name) {
  const ast::SkeletonReport done = ast::report().at(name);
  return done.cpu.elements + done.cuda.elements + done.opencl.elements;
}

} // namespace

BOOST_AUTO_TEST_SUITE(ranks, *boost::unit_test::fixture<KeepsRowsAtHome>())

BOOST_FIXTURE_TEST_CASE(a_rank_computes_the_rows_that_it_owns, UsesEveryDevice) {
  ast::Vector<int> v(30000);
  with_cut(1000, [&] { ast::Map(numbered).name("owned")(v, ast::indices(v.size())); });
  BOOST_TEST(elements_done_here("owned") == cluster::read_local(v).rows());
  BOOST_TEST(sum_of_ranks(elements_done_here("owned")) == v.size());
}

BOOST_AUTO_TEST_CASE(maps_folds_and_scans_send_no_elements) {
  ast::Vector<int> v(1000003, 1);
  ast::Scalar<int> total;
  const size_t sent = bytes_sent_by([&] {
    ast::Map(count_up)(v, v);
    ast::Reduce(std::plus<>{}).into(total, v);
    BOOST_TEST(ast::Reduce(std::plus<>{})(v) == total.get());
    ast::Scan(std::plus<>{})(v, v);
  });
  BOOST_TEST(sent <= 4 * notices + 1024 * sizeof(int));
  check_elements(v, tabulate(v.size(), [](size_t at) { return 2 * static_cast<int>(at + 1); }));
}

BOOST_AUTO_TEST_CASE(the_same_bytes_travel_however_each_ranks_batches_fall) {
  std::set<size_t> sent;
  for (const size_t pausing_rank : {cluster::size(), size_t{0}, cluster::size() - 1}) {
    // Long enough for the queue to be started without a further call.
    const std::chrono::milliseconds pause(cluster::rank() == pausing_rank ? 4 : 0);
    ast::Tensor3<int> a(24, 8, 8, 3);
    ast::Tensor3<int> b(24, 8, 8);
    ast::Vector<int> apart(1000);
    sent.insert(bytes_sent_by([&] {
      for (int step = 0; step < 20; ++step, swap(a, b)) {
        ast::MapOverlap(above_and_below).radius(1, 0, 0).edge(ast::Edge::Cyclic)(b, a);
        ast::Map(count_up)(apart, apart);
        if (step % 3 == 0) std::this_thread::sleep_for(pause);
        ast::Map(count_up)(b, b);
      }
    }));
    check_elements(a, std::vector(a.size(), 23));
    check_elements(apart, std::vector(apart.size(), 20));
  }
  BOOST_TEST(sent.size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_stencil_sends_only_its_borders) {
  constexpr size_t plane_bytes = sizeof(int) * 100 * 100;
  for (const ast::Edge edge : {ast::Edge::Duplicate, ast::Edge::Cyclic}) {
    ast::Tensor3<int> a(96, 100, 100, 3);
    ast::Tensor3<int> b(96, 100, 100);
    constexpr size_t steps = 10;
    const size_t sent = sum_of_ranks(bytes_sent_by([&] {
      for (size_t step = 0; step < steps; ++step, swap(a, b))
        ast::MapOverlap(above_and_below).radius(1, 0, 0).edge(edge)(b, a);
    }));
    const size_t borders = cluster::size() - (edge == ast::Edge::Cyclic && cluster::size() > 1 ? 0 : 1);
    BOOST_TEST(sent >= steps * 2 * borders * plane_bytes);
    BOOST_TEST(sent <= steps * 2 * borders * (plane_bytes + notices));
    check_elements(a, std::vector(a.size(), 3));
  }
}

BOOST_AUTO_TEST_CASE(calls_that_start_beside_messages_leave_their_bytes_alone) {
  constexpr size_t planes = 96;
  constexpr size_t plane = size_t{16} * 16;
  for (const size_t lanes : {3U, 8U}) {
    const EagerFusion fusing(lanes, 16384);
    ast::Tensor3<int> a(planes, 16, 16);
    ast::Tensor3<int> b(planes, 16, 16);
    std::vector<int> expected = random_ints(a.size(), 1, 9);
    std::ranges::copy(expected, a.write().begin());
    for (size_t step = 0; step < 14; ++step) {
      if (step % cluster::size() == cluster::rank()) std::this_thread::sleep_for(std::chrono::milliseconds(3));
      // The stencil reads what arrives, and the map writes what is sent.
      ast::MapOverlap(above_and_below).radius(1, 0, 0).edge(ast::Edge::Pad)(b, a);
      ast::Map(count_up)(a, b);
      expected = tabulate(a.size(), [&](size_t at) {
        return (at >= plane ? expected[at - plane] : 0) + (at + plane < a.size() ? expected[at + plane] : 0) -
               expected[at] + 1;
      });
    }
    check_elements(a, expected);
  }
}

BOOST_AUTO_TEST_CASE(a_large_stencil_may_rotate_three_grids) {
  const auto grid = [] { return ast::Tensor3<int>(64 * cluster::size(), 128, 160, 3); };
  std::array grids{grid(), grid(), grid()};
  constexpr size_t steps = 13;
  for (size_t step = 0; step < steps; ++step) {
    ast::MapOverlap(above_and_below).radius(1, 0, 0).edge(ast::Edge::Duplicate)(grids[(step + 1) % 3], grids[step % 3]);
    ast::Map(count_up)(grids[(step + 1) % 3], grids[(step + 1) % 3]);
  }
  check_elements(grids[steps % 3], std::vector(grids[0].size(), static_cast<int>(3 + steps)));
}

BOOST_AUTO_TEST_CASE(a_whole_argument_travels_once_until_it_changes) {
  ast::Vector<int> table(50000);
  ast::Vector<int> out(50000);
  const auto mirror = [&] { ast::Map(mirrored)(out, ast::indices(out.size()), ast::whole(table)); };
  for (const int first : {0, 7}) {
    ast::iota(table, first);
    BOOST_TEST(sum_of_ranks(bytes_sent_by(mirror)) >= (cluster::size() - 1) * table.size() * sizeof(int));
    BOOST_TEST(bytes_sent_by(mirror) <= notices);
    BOOST_TEST(out.read()[49999] == first);
  }
}

// A rank pins only its own part, and CUDA refuses a copy that is partly of pinned memory.
BOOST_FIXTURE_TEST_CASE(a_pinned_part_may_be_outgrown, UsesEveryDevice) {
  constexpr size_t n = 1 << 20;
  ast::Vector<int> table(n);
  ast::Vector<int> out(n);
  with_cut(n / 16, [&] {
    ast::Map(numbered)(table, ast::indices(n));
    table.pin();
    ast::Map(mirrored)(out, ast::indices(n), ast::whole(table));
  });
  check_elements(out, tabulate(n, [](size_t at) { return static_cast<int>(n - 1 - at); }));
}

BOOST_AUTO_TEST_CASE(a_sparse_product_brings_only_the_columns_near_its_entries) {
  constexpr size_t n = 300000;
  // Each row has its own column and, in a ring, the next.
  const ast::Vector<size_t> rows(tabulate(2 * n, [](size_t entry) { return entry / 2; }));
  const ast::Vector<size_t> cols(tabulate(2 * n, [](size_t entry) { return (entry + 1) / 2 % n; }));
  const auto ring = ast::SparseMatrix<int>::from_triplets(n, n, rows, cols, ast::Vector<int>(2 * n, 1));
  ast::Vector<int> x(n);
  ast::Vector<int> y(n);
  ast::spmv(y, ring, x);
  ast::iota(x);
  BOOST_TEST(bytes_sent_by([&] { ast::spmv(y, ring, x); }) <= n * sizeof(int) / 50);
  check_elements(y, tabulate(n, [](size_t row) { return static_cast<int>(row + (row + 1) % n); }));
}

BOOST_AUTO_TEST_CASE(each_rank_folds_its_own_pairs_by_key) {
  ast::Vector<int> keys(200000);
  ast::Map(last_digit)(keys, ast::indices(keys.size()));
  const ast::Vector<int> ones(keys.size(), 1);
  ast::Vector<int> counts(10, 1);
  const size_t sent = bytes_sent_by([&] {
    check_elements(ast::ReduceByKey(std::plus<>{})(keys, ones).totals, std::vector(10, 20000));
    ast::ReduceByKey(std::plus<>{}).into(counts, keys, ones);
  });
  BOOST_TEST(sent <= 16 * notices);
  check_elements(counts, std::vector(10, 20001));
}

BOOST_AUTO_TEST_CASE(outputs_may_lie_in_each_others_gaps) {
  ast::Vector<int> v(301);
  ast::Map(with_negation)(
      ast::outputs(ast::strided(ast::slice(v, 0, 200), 2), ast::strided(ast::slice(v, 101, 200), 2)),
      ast::indices(100));
  check_elements(v, tabulate(301, [](size_t at) {
                   const int place = static_cast<int>(at);
                   if (at % 2 == 0) return at < 200 ? place / 2 : 0;
                   return at > 100 ? (101 - place) / 2 : 0;
                 }));
}

// After a view, ranks free their copies of the others' rows at the next write.
BOOST_AUTO_TEST_CASE(an_input_may_lie_in_the_gaps_that_another_rank_takes_over) {
  constexpr size_t half = 1 << 17;
  ast::Vector<int> v(2 * half);
  ast::iota(v, 0);
  BOOST_TEST(v.read()[1] == 1);
  ast::Map(count_up)(ast::strided(v, 2), ast::strided(ast::slice(v, 1, 2 * half - 1), -2));
  check_elements(v, tabulate(v.size(), [](size_t at) { return static_cast<int>(at % 2 == 1 ? at : 2 * half - at); }));
}

BOOST_AUTO_TEST_CASE(a_farms_jobs_run_once_and_on_every_rank) {
  std::atomic<size_t> runs = 0;
  const auto where = ast::Farm([&](int /*item*/) {
    ++runs;
    return cluster::rank();
  })(std::vector<int>(3000));
  BOOST_TEST(sum_of_ranks(runs) == 3000U);
  BOOST_TEST(std::set(where.begin(), where.end()).size() == cluster::size());
}

BOOST_AUTO_TEST_CASE(results_of_all_kinds_reach_all_ranks) {
  using Words = std::map<std::string, std::vector<std::optional<int>>>;
  const auto results = ast::Farm([](int item) {
    return std::tuple(Words{{std::to_string(item), {item, {}}}, {"", {}}}, ast::Matrix<int>(2, 40000, item),
                      std::vector{true, item > 2});
  })(std::views::iota(0, 6));
  for (int item = 0; const auto& [words, matrix, truths] : results) {
    BOOST_TEST((words == Words{{std::to_string(item), {item, {}}}, {"", {}}} && truths == std::vector{true, item > 2}));
    BOOST_TEST((matrix.rows() == 2 && ast::Reduce(std::plus<>{})(matrix) == 80000 * item));
    ++item;
  }
}

BOOST_AUTO_TEST_CASE(jobs_read_and_write_the_callers_containers) {
  ast::Vector<int> table(1000);
  ast::iota(table);
  ast::Matrix<int> rows(24, 1000);
  ast::Vector<int> counter(3);
  ast::Farm([&](size_t row) {
    ast::Map(std::plus<>{})(ast::flat(ast::slice(rows, row, 1)), table, 1000 * static_cast<int>(row));
    ast::Map(count_up)(counter, counter);
  })(std::views::iota(0UL, 24UL));
  check_elements(rows, tabulate(24000, [](size_t at) { return static_cast<int>(at); }));
  check_elements(counter, {24, 24, 24});
}

BOOST_AUTO_TEST_CASE(jobs_whose_results_cannot_travel_must_not_write_outside) {
  ast::Vector<int> v{1, 2, 3};
  const auto [outcome] = ast::farm([&] {
    auto made = std::make_unique<int>(ast::Reduce(std::plus<>{})(v));
    try {
      ast::fill(v, 0);
    } catch (const ast::Error&) {
      *made = -*made;
    }
    return made;
  });
  BOOST_TEST(*outcome == (cluster::size() > 1 ? -6 : 6));
}

BOOST_AUTO_TEST_CASE(only_values_that_arrive_whole_travel) {
  using ast::detail::can_travel;
  struct Tree : std::vector<Tree> {};
  struct Path : std::vector<int> {
    int cost = 0;
  };
  static_assert(can_travel<std::map<std::string, std::set<int>>>() && can_travel<std::array<int, 2>>());
  static_assert(!can_travel<Tree>() && !can_travel<std::vector<int>::iterator>() && !can_travel<std::error_code>());
  static_assert(!can_travel<std::array<int*, 2>>() && !can_travel<std::variant<int, int*>>());
  static_assert(!can_travel<std::set<int, bool (*)(int, int)>>());
  BOOST_TEST(ast::Farm([](int cost) { return Path{{1, 2}, cost}; })({5, 6, 7}).back().cost == 7);
}

BOOST_AUTO_TEST_CASE(a_sink_may_wait_for_what_a_job_views) {
  for (const bool reads : {true, false}) {
    ast::Vector<int> total(10);
    int made = 0;
    const auto source = [&] { return ++made <= 12 ? std::optional(ast::Vector<int>(100000, 1)) : std::nullopt; };
    const auto add = [&](const ast::Vector<int>& item) {
      const auto view = total.write();
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      view[0] += item.read()[0];
    };
    ast::Farm(add).stream(source, [&](auto /*nothing*/) { reads ? static_cast<void>(total.read()) : ast::wait(); });
    BOOST_TEST(total.read()[0] == 12);
  }
}

BOOST_AUTO_TEST_CASE(what_a_job_writes_is_never_lost) {
  ast::Scalar<int> loaded;
  cluster::once([&] { loaded.set(4); });
  BOOST_TEST(loaded.get() == 4);
  if (cluster::size() == 1) return;
  ast::Vector<int> v(100);
  const auto view = v.write();
  check_refused([&] { cluster::once([&] { view[99] = 1; }); }, {"a write view is open"});
}

BOOST_AUTO_TEST_CASE(a_failure_on_another_thread_is_its_own, *boost::unit_test::precondition(Needs{ast::Device::Cpu})) {
  const auto fail = [] {
    ast::Vector<int> own(10);
    ast::Map([](int) -> int { throw std::domain_error("own"); })(own, own);
    static_cast<void>(own.read());
  };
  BOOST_CHECK_THROW(std::async(std::launch::async, fail).get(), std::domain_error);
}

BOOST_AUTO_TEST_CASE(a_rank_keeps_only_its_part_in_memory, *boost::unit_test::disabled()) {
  const auto peak_after = [](size_t planes) {
    ast::Tensor3<int> a(planes, 512, 512, 3);
    ast::Tensor3<int> b = a;
    for (int step = 0; step < 4; ++step, swap(a, b)) ast::MapOverlap(above_and_below).radius(1, 0, 0)(b, a);
    BOOST_TEST(ast::Reduce(ast::maximum)(a) == 3);
    for (size_t plane = 0; plane < planes; ++plane)
      BOOST_TEST(std::ranges::count(cluster::gather(ast::slice(a, plane, 1)), 3) ==
                 (cluster::rank() == 0 ? 512 * 512 : 0));
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) * 1024;
  };
  const double at_start = peak_after(1);
  BOOST_TEST(peak_after(256) - at_start <= 1.2 * 2 * (256 << 20) / static_cast<double>(cluster::size()));
}

BOOST_AUTO_TEST_SUITE_END()
