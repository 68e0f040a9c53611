// Sorting and selection, gather and scatter, and lists.
#include "support/elements.hpp"
#include "support/harness.hpp"

#include <asterism/flat_map.hpp>
#include <asterism/gather.hpp>
#include <asterism/sort.hpp>

#include <cmath>
#include <numeric>

using std::size_t;

namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

template <class T, class Less>
std::vector<size_t> stable_order(const std::vector<T>& keys, const Less& less) {
  auto order = tabulate(keys.size(), std::identity{});
  std::ranges::stable_sort(order, less, [&](size_t at) { return keys[at]; });
  return order;
}

template <class T>
std::vector<T> in_order(const std::vector<T>& values, const std::vector<size_t>& order) {
  return tabulate(order.size(), [&](size_t at) { return values[order[at]]; });
}

std::vector<std::uint32_t> bits_of(const std::vector<float>& numbers) {
  return tabulate(numbers.size(), [&](size_t at) { return std::bit_cast<std::uint32_t>(numbers[at]); });
}

ASTERISM_FUNCTION(bool, has_lesser_tens, (int a, int b), { return a / 10 < b / 10; });
ASTERISM_FUNCTION(bool, is_heavy, (int id, float weight, float limit), { return id >= 0 && weight > limit; });
ASTERISM_FUNCTION(void, count_down, (ast::Appender<int> append, int from), {
  for (; from > 0; --from) append(from);
});

// These names are found by their arguments too, and must not disturb the standard library's.
[[maybe_unused]] void sort_unqualified(std::vector<ast::Device>& kinds) {
  // NOLINTBEGIN(modernize-use-ranges)
  sort(kinds.begin(), kinds.end());
  kinds.erase(unique(kinds.begin(), lower_bound(kinds.begin(), kinds.end(), ast::Device::Cuda)), kinds.end());
  // NOLINTEND(modernize-use-ranges)
}

// A program's own functions, which the library's must not hide or make ambiguous.
char argsort(const auto& /*elements*/) { return 'a'; }
char where(const auto& /*mask*/) { return 'w'; }

} // namespace

BOOST_FIXTURE_TEST_SUITE(order, UsesEveryDevice)

BOOST_AUTO_TEST_CASE(sorts_are_stable) {
  for (const auto& [n, limit] : {std::pair<size_t, int>{0, 1}, {1, 1}, {9, 0}, {700, 100}, {20001, 2000000000}}) {
    const auto xs = random_ints(n, 1, limit);
    const auto order = stable_order(xs, std::less<>{});
    for_each_cut(std::max<size_t>(n, 65), [&] {
      ast::Vector<int> x(xs);
      check_elements(ast::argsort(x), order);
      ast::sort(x);
      check_elements(x, in_order(xs, order));
      x = ast::Vector<int>(xs);
      ast::Vector<size_t> places(tabulate(xs.size(), std::identity{}));
      ast::sort_by_key(x, places);
      check_elements(places, order);
      x = ast::Vector<int>(xs);
      ast::sort(x, has_lesser_tens);
      check_elements(x, in_order(xs, stable_order(xs, has_lesser_tens)));
    });
  }
}

BOOST_AUTO_TEST_CASE(nans_come_last_and_zeros_keep_their_order) {
  const std::vector<float> xs{-not_a_number, 0.f, INFINITY, -0.f, not_a_number, -2.5f, 0.f, -INFINITY, 1e-45f, -1e-45f};
  for_each_cut(xs.size(), [&] {
    ast::Vector<float> x(xs);
    ast::sort(x);
    BOOST_TEST(bits_of(x.to_vector()) == bits_of(in_order(xs, {7, 5, 9, 1, 3, 6, 8, 2, 0, 4})));
    ast::Vector<size_t> places(3);
    ast::lower_bound(places, x, ast::Vector{-2.f, INFINITY, not_a_number});
    check_elements(places, {2, 7, 8});
    BOOST_TEST(ast::unique(ast::slice(x, 7, 3)).size() == 2U);
    x = ast::Vector{1.f, not_a_number, 3.f, 2.f};
    ast::sort(x, std::greater<>{});
    BOOST_TEST(bits_of(x.to_vector()) == bits_of({3.f, 2.f, 1.f, not_a_number}));
  });
}

BOOST_AUTO_TEST_CASE(columns_of_any_type_follow_their_keys) {
  for_each_cut(4, [] {
    ast::Vector<int> keys{3, 9, 1, 9, 2, 9, 1};
    ast::Vector<Interval> spans(tabulate(4, unit_interval));
    ast::Vector<float> weights{0.5f, 1.5f, 2.5f, 3.5f};
    ast::sort_by_key(ast::strided(keys, 2), spans, weights);
    check_elements(keys, {1, 9, 1, 9, 2, 9, 3});
    check_elements(spans, {{1, 2}, {3, 4}, {2, 3}, {0, 1}});
    check_elements(weights, {1.5f, 3.5f, 2.5f, 0.5f});
    const auto [ids, heavy] = ast::copy_if(ast::zip(ast::slice(keys, 0, 4), weights), is_heavy, 2.f);
    check_elements(ids, {9, 1});
    check_elements(heavy, {3.5f, 2.5f});
    check_refused([&] { ast::sort_by_key(ast::strided(keys, 3), spans, weights); },
                  {"sort_by_key", "argument 2 has shape 4", "3"});
  });
}

BOOST_AUTO_TEST_CASE(unique_lower_bound_and_where) {
  auto xs = random_ints(3000, 2, 2000);
  std::ranges::sort(xs);
  auto distinct = xs;
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
  const auto needles = random_ints(200, 3, 2100);
  for_each_cut(xs.size(), [&] {
    const ast::Vector<int> x(xs);
    check_elements(ast::unique(x), distinct);
    BOOST_TEST(ast::unique(ast::Vector<int>()).empty());
    ast::Vector<size_t> places(needles.size());
    ast::lower_bound(places, x, ast::Vector(needles));
    check_elements(places, tabulate(needles.size(), [&](size_t at) {
                     return static_cast<size_t>(std::ranges::lower_bound(xs, needles[at]) - xs.begin());
                   }));
    const auto m = filled(ast::Matrix<int>(2, 3), std::vector{0, 5, 0, -1, 0, 2});
    check_elements(ast::where(m), {1, 3, 5});
    check_elements(ast::where(ast::lazy(std::greater<>{}, m, 0)), {1, 5});
  });
}

BOOST_AUTO_TEST_CASE(gather_and_scatter) {
  for_each_cut(4, [] {
    ast::Vector<int> x{10, 20, 30, 40};
    const ast::Vector<int> index{3, 0, 0, 2};
    ast::gather(x, index, x);
    check_elements(x, {40, 10, 10, 30});
    ast::scatter(x, index, x);
    check_elements(x, {10, 10, 30, 40});
    ast::Vector<Interval> spans(3);
    const ast::Vector<Interval> many(tabulate(999, unit_interval));
    ast::scatter(spans, ast::Vector(tabulate(999, [](size_t at) { return static_cast<int>(at % 2 * 2); })), many);
    const auto won = spans.read();
    BOOST_TEST((won[0].first % 2 == 0 && won[0].last == won[0].first + 1 && won[1].last == 0 && won[2].first % 2 == 1 &&
                won[2].last == won[2].first + 1));
  });
}

BOOST_AUTO_TEST_CASE(an_index_out_of_range_fails_the_call, *on_one_rank) {
  for_each_cut(2, [] {
    for (const int bad : {-1, 2}) {
      ast::Vector<int> out(2);
      const ast::Vector<int> index{1, bad};
      ast::gather(out, index, ast::Vector<int>(2));
      check_refused([&] { static_cast<void>(out.read()); }, {"gather", "outside", "2 elements"});
      ast::scatter(out, index, ast::Vector<int>(2));
      check_refused([&] { ast::wait(); }, {"scatter", "outside", "2 elements"});
      check_refused([&] { ast::gather(out, index, ast::Vector<int>()); }, {"gather", "0 elements"});
    }
  });
}

BOOST_AUTO_TEST_CASE(lists_keep_the_order_of_positions_and_of_appends) {
  for (const size_t n : {0UL, 1UL, 2000UL}) {
    const auto xs = random_ints(n, 4, 5);
    std::vector<size_t> offsets{0};
    std::vector<int> items;
    for (const int x : xs) {
      count_down([&](int item) { items.push_back(item); }, x);
      offsets.push_back(items.size());
    }
    for_each_cut(n, [&] {
      const auto lists = ast::FlatMap(count_down)(ast::Vector(xs));
      check_elements(lists.offsets, offsets);
      check_elements(lists.items, items);
    });
  }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_CASE(a_program_may_have_its_own_functions_of_these_names) {
  const ast::Vector<int> numbers(1);
  BOOST_TEST(argsort(numbers) == 'a');
  BOOST_TEST(where(numbers) == 'w');
}
