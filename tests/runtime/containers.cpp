#include "support/harness.hpp"

#include <asterism/tensor.hpp>
#include <asterism/wrap.hpp>

#include <list>
#include <random>
#include <ranges>
#include <thread>

BOOST_AUTO_TEST_SUITE(containers)

ASTERISM_FUNCTION(int, next, (int x), { return x + 1; });

BOOST_AUTO_TEST_CASE(construction) {
  struct Preset {
    int value = 7;
  };
  check_elements(ast::Vector<int>(3), {0, 0, 0});
  check_elements(ast::Vector<int>(100000, 4), std::vector(100000, 4));
  check_elements(ast::Vector<int>{3, 4}, {3, 4});
  check_elements(ast::Vector<int>(std::list<short>{5, 6}), {5, 6});
  check_elements(ast::Vector<bool>(std::vector{true, false}), {true, false});
  check_elements(ast::Vector(std::array{1.5, 2.5}), {1.5, 2.5});
  BOOST_TEST(ast::Vector<Preset>(2).read()[1].value == 7);
  const ast::Matrix<float> matrix(2, 0);
  BOOST_TEST((matrix.rows() == 2 && matrix.cols() == 0 && matrix.empty()));
}

BOOST_AUTO_TEST_CASE(impossible_sizes_are_refused) {
  check_refused([] { ast::Vector<int>(static_cast<std::size_t>(-1)); }, {"-1", "negative"});
  check_refused([] { ast::Matrix<int>(1UL << 32, 1UL << 32); }, {"4294967296 x 4294967296", "too large"});
  check_refused([] { ast::Vector<char>(1UL << 60); }, {"no memory"});
}

BOOST_AUTO_TEST_CASE(views_index_in_row_major_order_and_keep_the_contents) {
  ast::Tensor4<int> tensor(2, 3, 4, 5, 1);
  tensor.write()(1, 2, 0, 3) = 9;
  const auto view = tensor.read();
  BOOST_TEST(view[60 + 2 * 20 + 3] == 9);
  BOOST_TEST(std::ranges::count(view, 1) == 119);
}

BOOST_AUTO_TEST_CASE(value_semantics_with_calls_pending) {
  for_each_cut(3, [] {
    ast::Vector<int> a{1, 2, 3};
    ast::Map(next)(a, a);
    ast::Vector<int> b = a;
    ast::Map(next)(a, a);
    ast::Vector<int> c(9);
    c = a;
    ast::Map(next)(c, c);
    swap(a, b);
    const ast::Vector<int> d = std::move(c);
    check_elements(a, {2, 3, 4});
    check_elements(b, {3, 4, 5});
    check_elements(d, {4, 5, 6});
    BOOST_TEST(c.size() == 0U); // NOLINT(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
  });
}

BOOST_AUTO_TEST_CASE(a_conflict_with_an_open_view_throws) {
  ast::Vector<int> a{1, 2};
  ast::Vector<int> b(2);
  {
    const auto view = a.write();
    check_refused([&] { ast::Map(next)(b, a); }, {"Map", "argument 2", "view"});
    check_refused([&] { static_cast<void>(a.read()); }, {"view"});
    check_refused([&] { b = a; }, {"Copy", "view"});
  }
  const auto view = a.read();
  check_refused([&] { ast::Map(next)(a, b); }, {"the output", "view"});
  check_refused([&] { static_cast<void>(a.write()); }, {"view"});
  check_elements(b, {0, 0});
}

BOOST_AUTO_TEST_CASE(so_does_waiting_for_a_call_that_waits_for_the_view, *on_one_rank) {
  ast::Vector<int> a{1, 2};
  ast::Vector<int> b(2);
  {
    const auto view = a.read();
    std::thread([&] { ast::Map(next)(a, a); }).join();
    check_refused([&] { ast::Map(next)(b, a); }, {"view"});
    check_refused([&] { static_cast<void>(a.read()); }, {"view"});
    check_refused(ast::wait, {"another thread", "view"});
    BOOST_TEST(view[0] == 1);
  }
  check_elements(a, {2, 3});
}

BOOST_AUTO_TEST_CASE(readers_run_beside_a_read_view) {
  const ast::Vector<int> a{1, 2, 3, 4};
  const auto view = a.read();
  for_each_cut(4, [&] {
    ast::Vector<int> b(4);
    ast::Map(next)(b, a);
    check_elements(b, {2, 3, 4, 5});
  });
  BOOST_TEST(view[3] == 4);
}

BOOST_AUTO_TEST_CASE(a_view_may_outlive_its_container) {
  const auto view = ast::Vector<int>(100000, 3).read();
  BOOST_TEST(view[99999] == 3);
}

BOOST_AUTO_TEST_CASE(new_containers_are_zero_where_old_ones_have_been) {
  for (const size_t size : {300'000UL, 270'000UL, 500'000UL, 300'000UL}) {
    ast::Vector<int> v(size);
    BOOST_TEST(ast::Reduce(ast::maximum)(v) == 0);
    ast::Vector<int> dirty(size);
    check_elements(dirty, std::vector(size, 0));
    std::ranges::fill(dirty.write(), 7);
  }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_CASE(wrappers_may_touch_but_not_overlap) {
  std::vector<float> memory(100);
  const ast::Vector<float> middle = ast::wrap(memory.data() + 40, 20);
  const ast::Vector<float> before = ast::wrap(memory.data() + 30, 10);
  const ast::Vector<float> after = ast::wrap(memory.data() + 60, 10);
  for (const auto& [first, count] : {std::pair{0, 31}, {69, 5}, {45, 2}, {0, 100}})
    check_refused([&] { (void)ast::wrap(memory.data() + first, static_cast<size_t>(count)); }, {"another container"});
}

BOOST_AUTO_TEST_CASE(forty_thousand_wrappers_live_at_once, *on_one_rank) {
  constexpr size_t count = 40000;
  std::vector<int> memory(2 * count, 1);
  std::vector<ast::Vector<int>> rows;
  while (rows.size() < count) rows.push_back(ast::wrap(memory.data() + 2 * rows.size(), 2));
  for (const size_t row : {0UL, count / 2, count - 1}) {
    check_refused([&] { (void)ast::wrap(memory.data() + 2 * row + 1, 1); }, {"another container"});
    ast::Map(std::plus<>{})(rows[row], rows[row], 1);
  }
  rows.clear();
  BOOST_TEST(ast::Reduce(std::plus<>{})(ast::wrap(memory)) == static_cast<int>(2 * count + 6));
}

BOOST_AUTO_TEST_CASE(only_const_wrappers_may_overlap, *on_one_rank) {
  struct Wrapper {
    size_t first, last;
    bool is_const;
    std::shared_ptr<const void> container;
  };
  std::vector<char> memory(40);
  std::vector<Wrapper> live;
  std::mt19937 engine(5);
  const auto keep = [](auto container) { return std::make_shared<decltype(container)>(std::move(container)); };
  for (int step = 0; step < 2000; ++step) {
    if (live.size() > 6) live.erase(live.begin() + static_cast<std::ptrdiff_t>(engine() % live.size()));
    const size_t first = engine() % 32;
    Wrapper next{first, first + 1 + engine() % 8, engine() % 3 > 0, nullptr};
    const auto wrap = [&] {
      if (next.is_const) next.container = keep(ast::wrap(std::as_const(memory).data() + first, next.last - first));
      else next.container = keep(ast::wrap(memory.data() + first, next.last - first));
      live.push_back(next);
    };
    const auto clashes = [&](const Wrapper& other) {
      return other.first < next.last && first < other.last && !(other.is_const && next.is_const);
    };
    if (std::ranges::any_of(live, clashes)) check_refused(wrap, {"another container"});
    else wrap();
  }
}
