// Tests of memory, each of which needs a process of its own.
#include "support/harness.hpp"
#include "support/simple_functions.hpp"

#include <asterism/detail/testing.hpp>
#include <asterism/map_overlap.hpp>
#include <asterism/map_pool.hpp>
#include <asterism/scan.hpp>
#include <asterism/slice.hpp>

#include <sys/resource.h>

#include <numeric>
#include <thread>

using std::size_t;

namespace {

ASTERISM_FUNCTION(int, down_the_rows, (ast::Region2D<int> r), { return r(2, 0) - r(-2, 0); });

ASTERISM_FUNCTION(int, one_more_than_below, (ast::Region2D<int> r), { return r(1, 0) + 1; });

ASTERISM_FUNCTION(int, far_corner, (ast::Pool2D<int> p), { return p(1, 1); });

size_t peak_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<size_t>(usage.ru_maxrss) * 1024;
}

// Each call fits the device, but its containers and those of the next do not.
void crowd_the_device(size_t side, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    std::array grids{ast::Matrix<int>(side, side, 1), ast::Matrix<int>(side, side, 2)};
    for (size_t call = 0; call < 12; ++call) {
      ast::detail::force_cut({call % 3 == 0 ? 0 : side * side / (2 + call), true, false, call % 3 == 1});
      ast::Matrix<int>& grid = grids.at(call / 2 % 2);
      ast::MapOverlap(one_more_than_below).radius(1, 0)(grid, grid);
    }
    ast::detail::force_cut({});
    check_elements(grids[0], std::vector(side * side, 7));
    check_elements(grids[1], std::vector(side * side, 8));
  }
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(alone, UsesEveryDevice, *boost::unit_test::disabled())

BOOST_AUTO_TEST_CASE(peak_host_memory) {
  const auto work_on = [](size_t n) {
    ast::Vector<int> a(n, 1);
    ast::Vector<int> b(n, 1);
    for (int round = 0; round < 3; ++round) {
      ast::Map(mirrored)(a, ast::indices(n), ast::whole(b));
      ast::MapOverlap(slope).radius(1)(b, a);
      ast::Scan(std::plus<>{})(a, b);
      BOOST_TEST(ast::Reduce(std::plus<>{})(a) == 0);
      BOOST_TEST(a.read()[n - 1] + b.read()[0] == 0);
    }
  };
  work_on(1000);
  const size_t at_start = peak_bytes();
  constexpr size_t n = 1 << 26;
  work_on(n);
  const double ratio = static_cast<double>(peak_bytes() - at_start) / (2 * n * sizeof(int));
  BOOST_TEST_MESSAGE("peak host memory over the containers' size: " << ratio);
  BOOST_TEST(ratio <= 1.1);
}

// With the device's memory capped at 64 MB.
BOOST_AUTO_TEST_CASE(data_larger_than_the_device) {
  constexpr size_t n = 1 << 26;
  ast::Vector<int> a(n);
  ast::Vector<int> b(n, 1);
  ast::Map(numbered)(a, ast::indices(n));
  ast::Map(std::plus<>{})(a, a, b);
  ast::Scan(std::plus<>{})(b, b);
  BOOST_TEST(ast::MapReduce(std::plus<>{}, ast::maximum)(a, b) == static_cast<int>(2 * n));
  const auto expected = tabulate(n, [](size_t i) { return static_cast<int>(i) + 1; });
  check_elements(a, expected);
  check_elements(b, expected);
  check_refused([&] { ast::Map(mirrored).on(accelerators().at(0))(a, ast::indices(n), ast::whole(b)); },
                {"does not fit"});

  // Each of these fits, but not both.
  ast::Vector<int> first(10 << 20);
  ast::Vector<int> second(10 << 20);
  ast::Map(count_up)(second, first);
  {
    const auto view = second.read();
    BOOST_TEST(ast::Reduce(std::plus<>{})(second) == 10 << 20);
  }

  // Write views, one large or many small, must leave room for it.
  for (const size_t count : {1UL, 30UL}) {
    std::vector<ast::HostView<int, 1>> views;
    while (views.size() < count) {
      ast::Vector<int> held(first.size() / count);
      ast::Map(numbered)(held, ast::indices(held.size()));
      views.push_back(held.write());
    }
    ast::Map(numbered)(first, ast::indices(first.size()));
    BOOST_TEST(first.read()[12345] == views.back()[12345]);
  }
}

BOOST_AUTO_TEST_CASE(stencil_larger_than_the_device) {
  constexpr size_t side = 6000;
  const auto value = [](size_t row, size_t col) { return static_cast<int>((row * row + 7 * col) % 1000); };
  const auto grid = filled(ast::Matrix<int>(side, side),
                           tabulate(side * side, [&](size_t at) { return value(at / side, at % side); }));
  const auto step = [&](size_t row, size_t col) {
    return value(std::min(row + 2, side - 1), col) - value(row - std::min<size_t>(row, 2), col);
  };
  const auto twice = tabulate(side * side, [&](size_t at) {
    const size_t row = at / side;
    return step(std::min(row + 2, side - 1), at % side) - step(row - std::min<size_t>(row, 2), at % side);
  });
  const auto stencil = ast::MapOverlap(down_the_rows).radius(2, 0);
  const auto two_steps = [&](const auto& skeleton) {
    ast::Matrix<int> out(side, side);
    skeleton(out, grid);
    skeleton(out, out);
    check_elements(out, twice);
  };
  two_steps(stencil);
  two_steps(stencil.on(accelerators().at(0)));
  check_refused([&] { two_steps(stencil.edge(ast::Edge::Cyclic).on(accelerators().at(0))); }, {"does not fit"});
}

BOOST_AUTO_TEST_CASE(blocks_larger_than_the_device) {
  constexpr size_t side = 5000;
  const ast::Device device = accelerators().at(0);
  const auto value = [](size_t row, size_t col) { return static_cast<int>((row * row + 7 * col) % 1000); };
  const auto grid = filled(ast::Matrix<int>(side, side),
                           tabulate(side * side, [&](size_t at) { return value(at / side, at % side); }));
  const auto from = [&](auto& matrix, size_t row, size_t col) {
    return ast::block(matrix, {row, col}, {side - 4, side - 1});
  };
  ast::Matrix<int> out(side, side);
  const auto check_block = [&](const auto& expected) {
    check_elements(out, tabulate(side * side, [&](size_t at) {
                     const size_t row = at / side;
                     return row >= 2 && row < side - 2 && at % side > 0 ? expected(row, at % side) : 0;
                   }));
  };
  ast::Map(std::plus<>{}).on(device)(from(out, 2, 1), from(grid, 3, 1), from(grid, 2, 0));
  check_block([&](size_t row, size_t col) { return value(row + 1, col) + value(row, col - 1); });
  ast::Map(std::minus<>{})(from(out, 2, 1), from(out, 2, 1), from(grid, 2, 0));
  check_block([&](size_t row, size_t col) { return value(row + 1, col); });
  ast::MapOverlap(down_the_rows)
      .radius(2, 0)
      .edge(ast::Edge::Surrounding)
      .on(device)(from(out, 2, 1), from(grid, 2, 1));
  check_block([&](size_t row, size_t col) { return value(row + 2, col) - value(row - 2, col); });
}

BOOST_AUTO_TEST_CASE(parts_lines_and_pools_larger_than_the_device) {
  constexpr size_t side = 6000;
  const ast::Device device = accelerators().at(0);
  const auto value = [](size_t row, size_t col) { return static_cast<int>((row * row + 7 * col) % 1000); };
  auto cells = tabulate(side * side, [&](size_t at) { return value(at / side, at % side); });
  auto grid = filled(ast::Matrix<int>(side, side), cells);

  std::vector<int> by_rows(side);
  std::vector<int> by_cols(side);
  for (size_t at = 0; at < cells.size(); ++at) {
    by_rows[at / side] += cells[at];
    by_cols[at % side] += cells[at];
  }
  const auto sum = ast::Reduce(std::plus<>{}).on(device);
  ast::Vector<int> sums(side);
  for (const ast::Device kind : devices_under_test()) {
    sum.on(kind).rows(sums, grid);
    check_elements(sums, by_rows);
  }
  sum.cols(sums, grid);
  check_elements(sums, by_cols);

  ast::Scalar<long> total;
  sum.start(0L).into(total, grid);
  BOOST_TEST(total.get() == std::reduce(by_rows.begin(), by_rows.end(), 0L));

  ast::Matrix<int> halved(side / 2, side / 2);
  ast::MapPool(far_corner).window(2, 2).on(device)(halved, grid);
  check_elements(halved, tabulate(halved.size(), [&](size_t at) {
                   return value(at / halved.cols() * 2 + 1, at % halved.cols() * 2 + 1);
                 }));

  const auto inner = ast::slice(grid, 1, side - 2);
  const auto thirds = ast::strided(ast::flat(grid), -3);
  ast::Map(count_up).on(device)(inner, inner);
  ast::Map(count_up).on(device)(thirds, thirds);
  for (size_t at = 0; at < cells.size(); ++at)
    cells[at] += (at >= side && at < cells.size() - side ? 1 : 0) + (at % 3 == 2 ? 1 : 0);
  check_elements(grid, cells);
}

BOOST_AUTO_TEST_CASE(containers_that_together_are_larger_than_the_device) { crowd_the_device(2400, 4); }

// With a cap of 2 MB, for the races that few rounds miss.
BOOST_AUTO_TEST_CASE(tiny_crowded_device) { crowd_the_device(424, 150); }

// Most run on the calling thread. The others are tasks, dealt calls and new containers.
BOOST_AUTO_TEST_CASE(memory_stays_flat) {
  ast::Vector<int> v(100);
  const auto call_often = [&](int calls) {
    for (int call = 0; call < calls; call += 1000) {
      for (int direct = 0; direct < 950; ++direct) ast::Map(count_up)(v, v);
      for (size_t turn = 0; turn < 50; ++turn) {
        ast::detail::force_cut({20 + turn / 10 * 20, true, false, turn % 2 == 0});
        ast::Vector<int> next(v.size());
        ast::Map(count_up)(next, v);
        swap(next, v);
      }
      ast::detail::force_cut({});
      ast::wait();
    }
  };
  call_often(100000);
  const size_t warm = peak_bytes();
  call_often(900000);
  check_elements(v, std::vector(100, 1000000));
  BOOST_TEST(peak_bytes() - warm < size_t{8} << 20);
}

BOOST_AUTO_TEST_CASE(small_containers_take_little_beyond_their_data) {
  std::vector<ast::Vector<int>> all;
  const auto make = [&](size_t count) {
    while (all.size() < count) {
      ast::Vector<int>& added = all.emplace_back(10, static_cast<int>(all.size()));
      ast::Map(count_up).on(devices_under_test().back())(added, added);
    }
    ast::wait();
  };
  make(10000);
  const size_t warm = peak_bytes();
  make(60000);
  // Those on their way back from a device still have their tiles, of 10 kB each. How many depends on the timing.
  const size_t on_their_way = accelerators().empty() ? 0 : 8192 * size_t{10240};
  BOOST_TEST(peak_bytes() - warm < 50000 * size_t{1024} + on_their_way);
  for (size_t at = 0; at < all.size(); at += 997) {
    ast::Map(count_up)(all[at], all[at]);
    check_elements(all[at], std::vector(10, static_cast<int>(at) + 2));
  }
}

BOOST_AUTO_TEST_CASE(queued_work_takes_bounded_memory) {
  ast::Matrix<int> grid(1000, 1000);
  ast::Vector<int> v(50000);
  const auto call_often = [&](int in_place, int others) {
    for (const ast::Device kind : devices_under_test()) {
      // Each of these needs a copy of the grid.
      for (int call = 0; call < in_place; ++call)
        ast::MapOverlap(one_more_than_below).radius(1, 0).on(kind)(grid, grid);
      for (int call = 0; call < others; ++call) ast::Map(count_up).on(kind)(v, v);
    }
  };
  call_often(20, 10000);
  ast::wait();
  const size_t warm = peak_bytes();

  ast::Vector<int> viewed(10);
  {
    const auto view = viewed.read();
    call_often(500, 200000);
    // From here on the view holds a call back.
    std::thread([&] { ast::Map(count_up)(viewed, viewed); }).join();
    call_often(200, 50000);
  }
  const auto kinds = static_cast<int>(devices_under_test().size());
  check_elements(grid, std::vector(grid.size(), 720 * kinds));
  check_elements(v, std::vector(v.size(), 260000 * kinds));
  BOOST_TEST(peak_bytes() - warm < size_t{100} << 20);
}

BOOST_AUTO_TEST_SUITE_END()
