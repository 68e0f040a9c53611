#include "support/elements.hpp"
#include "support/harness.hpp"

#include <asterism/by_key.hpp>
#include <asterism/farm.hpp>
#include <asterism/lazy.hpp>
#include <asterism/strings.hpp>

#include <climits>
#include <map>

using std::size_t;

namespace {

template <class Result, class Key, class Total>
void check_totals(const Result& result, const std::map<Key, Total>& expected) {
  std::vector<Key> keys;
  std::vector<Total> totals;
  for (const auto& [key, total] : expected) {
    keys.push_back(key);
    totals.push_back(total);
  }
  BOOST_TEST((result.keys.to_vector() == keys));
  check_elements(result.totals, totals);
}

std::vector<std::vector<int>> key_samples() {
  return {{7},
          {0, -1, INT_MIN, INT_MAX, -1, 0, INT_MAX},
          std::vector(5000, -3),
          random_ints(70000, 1),
          random_ints(70000, 2, 30000),
          random_ints(20000, 3, INT_MAX)};
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(by_key, UsesEveryDevice)

BOOST_AUTO_TEST_CASE(no_key_is_reserved_or_lost) {
  for (const std::vector<int>& keys : key_samples()) {
    const std::vector<int> values = random_ints(keys.size(), 4, 2);
    std::map<int, int> sums;
    for (size_t at = 0; at < keys.size(); ++at) sums[keys[at]] += values[at];
    for_each_cut(keys.size() < 10 ? 700 : 200000,
                 [&] { check_totals(ast::ReduceByKey(std::plus<>{})(ast::Vector(keys), ast::Vector(values)), sums); });
  }
  BOOST_TEST(ast::ReduceByKey(std::plus<>{})(ast::Vector<int>(), ast::Vector<int>()).keys.empty());
}

BOOST_AUTO_TEST_CASE(a_key_whose_values_sum_to_zero_is_kept) {
  for (const size_t run : {size_t{2}, size_t{300}}) {
    // Keys come in runs, and every fourth is missing. Their values are 0, -0, or 1.5 and -1.5 in turn.
    const auto keys = tabulate(60000, [&](size_t at) { return static_cast<int>(at / run * 4 / 3); });
    const auto values = tabulate(
        keys.size(), [&](size_t at) { return std::array{0.F, -0.F, at % 2 == 0 ? 1.5F : -1.5F}.at(at / run % 3); });
    std::map<int, float> sums;
    for (const int key : keys) sums[key] = 0;
    for_each_cut(200000,
                 [&] { check_totals(ast::ReduceByKey(std::plus<>{})(ast::Vector(keys), ast::Vector(values)), sums); });
  }
}

BOOST_AUTO_TEST_CASE(operands_keep_their_order) {
  for (const std::vector<int>& keys : key_samples()) {
    std::map<int, Interval> joined;
    const auto values =
        tabulate(keys.size(), [&](size_t at) { return unit_interval(static_cast<size_t>(joined[keys[at]].last++)); });
    for_each_cut(keys.size() < 10 ? 700 : 100000,
                 [&] { check_totals(ast::ReduceByKey(join)(ast::Vector(keys), ast::Vector(values)), joined); });
  }
}

ASTERISM_STRUCT(Cell, { int x, y, z; });
ASTERISM_FUNCTION(Cell, cell_of, (int number), {
  const Cell cell = {number % 5, -7, number / 5};
  return cell;
});
[[maybe_unused]] static bool operator<(const Cell& a, const Cell& b) { return std::tie(a.x, a.z) < std::tie(b.x, b.z); }
[[maybe_unused]] static bool operator==(const Cell& a, const Cell& b) {
  return std::tie(a.x, a.y, a.z) == std::tie(b.x, b.y, b.z);
}

BOOST_AUTO_TEST_CASE(struct_keys_and_totals_of_odd_size) {
  const std::vector<int> numbers = random_ints(80000, 5, 3000);
  const auto values =
      tabulate(numbers.size(), [](size_t at) { return Bytes12{{1, static_cast<std::uint32_t>(at), 2}}; });
  std::map<Cell, Bytes12> sums;
  for (size_t at = 0; at < numbers.size(); ++at)
    sums[cell_of(numbers[at])] = add12(sums[cell_of(numbers[at])], values[at]);
  const ast::Vector<int> in(numbers);
  for_each_cut(numbers.size(), [&] {
    check_totals(ast::ReduceByKey(add12).commutative()(ast::lazy(cell_of, in), ast::Vector(values)), sums);
  });
}

BOOST_AUTO_TEST_CASE(strings_of_any_length_and_any_bytes) {
  std::vector<std::string> words{"", std::string(1, '\0'), std::string(9, '\0'), std::string(100000, 'x'), "\xFF", ""};
  for (const int number : random_ints(3000, 6, 1000))
    words.push_back(std::string(static_cast<size_t>(number + 1000) % 19, 'w') + std::to_string(number));
  words.push_back(words[3]);
  std::map<std::string, size_t> latest;
  for (size_t at = 0; at < words.size(); ++at) latest[words[at]] = at;
  for_each_cut(words.size(), [&] {
    check_totals(ast::ReduceByKey(ast::maximum)(ast::Strings(words), ast::indices(words.size())), latest);
  });
}

BOOST_AUTO_TEST_CASE(into_folds_onto_what_is_there) {
  const auto keys = tabulate(3000, [](size_t at) { return at * at % 50; });
  std::vector<Interval> expected(60, unit_interval(0));
  const auto values =
      tabulate(keys.size(), [&](size_t at) { return unit_interval(static_cast<size_t>(expected[keys[at]].last++)); });
  for_each_cut(keys.size(), [&] {
    ast::Vector<Interval> dense(60, unit_interval(0));
    ast::ReduceByKey(join).into(dense, ast::Vector(keys), ast::Vector(values));
    check_elements(dense, expected);
  });
}

BOOST_AUTO_TEST_CASE(into_refuses_a_key_outside, *on_one_rank) {
  for_each_cut(3000, [] {
    ast::Vector<Interval> dense(60, unit_interval(0));
    ast::ReduceByKey(join).into(dense, ast::Vector<size_t>{60}, ast::Vector{unit_interval(1)});
    check_refused([&] { (void)dense.read(); }, {"ReduceByKey", "outside", "60 elements"});
  });
}

ASTERISM_FUNCTION(void, emit_divisors, (ast::Emitter<int, float> emit, ast::Index2D at, int scale), {
  const int number = (int)(at.row * 10 + at.col);
  for (int divisor = 2; divisor <= number; ++divisor)
    if (number % divisor == 0) emit(divisor * scale, 0.5f);
});

BOOST_AUTO_TEST_CASE(a_function_emits_any_number_of_pairs) {
  const auto count = ast::MapReduceByKey(emit_divisors, std::plus<>{});
  for (const int scale : {1, -1000}) {
    std::map<int, float> expected;
    for (int divisor = 2; divisor < 900; ++divisor)
      expected[divisor * scale] = 0.5f * static_cast<float>(std::div(899, divisor).quot);
    for_each_cut(2000, [&] {
      check_totals(count(ast::indices(90, 10), scale), expected);
      check_totals(count.reproducible()(ast::indices(90, 10), scale), expected);
    });
  }
  BOOST_TEST(count(ast::indices(1, 2), 1).totals.empty());
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wfloat-conversion"
// NOLINTNEXTLINE(bugprone-narrowing-conversions): that is the point
ASTERISM_FUNCTION(void, emit_whole_part, (ast::Emitter<int, int> emit, double x), { emit(1, x); });
#pragma GCC diagnostic pop

BOOST_AUTO_TEST_CASE(emitted_values_go_into_a_vector_from_any_kind_of_worker) {
  const auto sum = ast::MapReduceByKey(emit_whole_part, std::plus<>{});
  const ast::Vector<double> in(1000, 2.75);
  ast::Vector<double> dense(2);
  for (const ast::Device kind : devices_under_test()) sum.on(kind).into(dense, in);
  const auto share = [](ast::Device kind) { return is_under_test(kind) ? 1.0 : 0.0; };
  ast::farm([&] {
    sum.split({share(ast::Device::Cpu), share(ast::Device::Cuda), share(ast::Device::OpenCl)}).into(dense, in);
  });
  check_elements(dense, {0, 2000.0 * static_cast<double>(devices_under_test().size() + 1)});
}

ASTERISM_FUNCTION(void, share_among_two, (ast::Emitter<int, double> emit, int key), {
  emit(key, 0.25);
  emit(key + 1, 0.75);
});

BOOST_AUTO_TEST_CASE(unordered_sums_go_on_top_of_the_output) {
  for (const int limit : {3, 40000}) {
    auto keys = random_ints(50000, 7, limit);
    std::vector<double> expected(2 * static_cast<size_t>(limit + 1), 1);
    for (int& key : keys)
      share_among_two([&](int at, double part) { expected[static_cast<size_t>(at)] += part; }, key += limit);
    for_each_cut(keys.size(), [&] {
      ast::Matrix<double> grid(2, expected.size() / 2, 1);
      ast::MapReduceByKey(share_among_two, std::plus<>{}).unordered().into(grid, ast::Vector(keys));
      check_elements(grid, expected);
    });
  }
  ast::Vector<int> counts{1, 1, 0};
  const auto count = ast::ReduceByKey(std::plus<>{}).unordered();
  count.into(counts, counts, 1);
  check_elements(counts, {2, 3, 0});
  check_refused([&] { count.reproducible().into(counts, counts, 1); }, {"unordered", "reproducible"});
  if (ast::cluster::size() > 1) return;
  count.into(counts, counts, 1);
  check_refused([] { ast::wait(); }, {"ReduceByKey", "outside"});
}

BOOST_AUTO_TEST_CASE(deposits_in_a_loop_are_batched_with_the_calls_around_them) {
  const auto loop = [](auto zero, size_t cells, ast::Device kind) {
    using T = decltype(zero);
    const auto first = tabulate(70000, [&](size_t at) { return static_cast<int>(at * at % cells); });
    ast::Vector<int> keys(first);
    ast::Vector<T> sums(cells);
    std::vector<T> expected(cells);
    for (size_t step = 0; step < 30; ++step) {
      ast::ReduceByKey(std::plus<>{}).unordered().on(kind).into(sums, keys, 2);
      ast::Map(std::modulus<>{}).on(kind)(keys, ast::lazy(std::plus<>{}, keys, 1), static_cast<int>(cells));
      for (const int key : first) expected[(static_cast<size_t>(key) + step) % cells] += 2;
    }
    check_elements(sums, expected);
  };
  for (const ast::Device kind : devices_under_test()) {
    for (const size_t cells : {1UL, 300UL, 5000UL, 200000UL}) {
      loop(0.F, cells, kind);
      loop(0L, cells, kind);
    }
  }
}

// Some runs are shorter than a block of the sorted pairs, and one spans several.
BOOST_AUTO_TEST_CASE(many_scattered_keys_with_one_that_is_common) {
  const auto keys = tabulate(90000, [](size_t at) {
    return at % 9 == 0 ? 77 : static_cast<int>(static_cast<unsigned>(at % 40000) * 2654435761U);
  });
  const auto values = random_ints(keys.size(), 3);
  std::map<int, std::pair<float, int>> expected;
  for (size_t at = 0; at < keys.size(); ++at)
    expected.try_emplace(keys[at], 0, values[at]).first->second.first += static_cast<float>(values[at]);
  std::vector<int> distinct;
  std::vector<float> sums;
  std::vector<int> firsts;
  for (const auto& [key, totals] : expected) {
    distinct.push_back(key);
    sums.push_back(totals.first);
    firsts.push_back(totals.second);
  }
  for (const ast::Device kind : devices_under_test()) {
    const auto summed =
        ast::ReduceByKey(std::plus<>{}).on(kind)(ast::Vector(keys), filled(ast::Vector<float>(keys.size()), values));
    check_elements(summed.keys, distinct);
    check_elements(summed.totals, sums);
    check_elements(ast::ReduceByKey(ast::keep_first).on(kind)(ast::Vector(keys), ast::Vector(values)).totals, firsts);
  }
}

ASTERISM_FUNCTION(void, emit_spaced, (ast::Emitter<long, int> emit, size_t at, long keys, long gap),
                  { emit(((long)at % keys - 1000) * gap, 1); });

// With a gap of 1 they go into an array, and with a wide one they are sorted.
BOOST_AUTO_TEST_CASE(very_many_emitted_keys) {
  constexpr long keys = 200000;
  for (const long gap : {1L, 1L << 40}) {
    for (const size_t cut : {0UL, 300000UL}) {
      with_cut(cut, [&] {
        const auto counted = ast::MapReduceByKey(emit_spaced, std::plus<>{})(ast::indices(3 * keys), keys, gap);
        check_elements(counted.keys, tabulate(keys, [&](size_t at) { return (static_cast<long>(at) - 1000) * gap; }));
        check_elements(counted.totals, std::vector<int>(keys, 3));
      });
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(by_key_alone)

BOOST_AUTO_TEST_CASE(a_float_sum_does_not_stall) {
  const ast::Vector<int> keys(70000);
  ast::Vector<float> values(keys.size(), 1);
  values.write()[0] = 0x1p25f;
  check_elements(ast::ReduceByKey(std::plus<>{})(keys, values).totals, {0x1p25f + 70000});
}

BOOST_AUTO_TEST_CASE(plain_callables_and_their_exceptions, *boost::unit_test::precondition(Needs{ast::Device::Cpu})) {
  int limit = 100;
  const auto skeleton =
      ast::MapReduceByKey([&](ast::Emitter<bool, int> emit, size_t at) { emit(at % 2 == 0, limit / 100); },
                          [&](int a, int b) { return a + b > limit ? throw std::range_error("too many") : a + b; });
  check_totals(skeleton(ast::indices(7)), std::map<bool, int>{{false, 3}, {true, 4}});
  if (ast::cluster::size() == 1) BOOST_CHECK_THROW((void)skeleton(ast::indices(100000)), std::range_error);
}

BOOST_AUTO_TEST_CASE(unequal_inputs_are_refused) {
  check_refused([] { (void)ast::ReduceByKey(std::plus<>{})(ast::Vector<int>(2), ast::Vector<int>(3)); },
                {"ReduceByKey", "shape 2", "shape 3"});
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(alone)

// With the device's memory capped at 64 MB.
BOOST_AUTO_TEST_CASE(a_sort_of_the_pairs_larger_than_the_device) {
  const ast::Vector<int> keys(tabulate(5'000'000, [](size_t at) { return static_cast<int>(at % 50000 * 40009); }));
  const auto counted = ast::ReduceByKey(std::plus<>{}).name("crowded").on(accelerators().at(0))(keys, 1);
  check_elements(counted.totals, std::vector(50000, 100));
  BOOST_TEST(sum_of_ranks(ast::report().at("crowded").on(accelerators().at(0)).tasks) > 0U);
}

BOOST_AUTO_TEST_SUITE_END()
