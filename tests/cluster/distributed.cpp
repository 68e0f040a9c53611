// Algorithms in which each rank works on its own stretch. A rank must send no more than leaves that stretch.
#include "support/elements.hpp"
#include "support/harness.hpp"
#include "support/shares.hpp"
#include "support/temporary_folder.hpp"
#include "support/traffic.hpp"

#include <asterism/by_key.hpp>
#include <asterism/flat_map.hpp>
#include <asterism/gather.hpp>
#include <asterism/graph.hpp>
#include <asterism/sort.hpp>

#include <fstream>
#include <future>
#include <map>
#include <numeric>
#include <random>

using std::size_t;

namespace {

ASTERISM_FUNCTION(bool, is_even, (int x), { return x % 2 == 0; });
ASTERISM_FUNCTION(void, once_or_twice, (ast::Appender<int> append, int x), {
  append(x);
  if (x % 2 == 0) append(-x);
});

// It is not associative, so any other tree or order gives other bits.
ASTERISM_FUNCTION(uint32_t, stir, (uint32_t a, uint32_t b), { return a * 31 + b * 7 + (a >> 9); });

constexpr size_t count = 300000;

// As docs/skeletons.md describes it.
std::uint32_t reproducible_total(std::vector<std::uint32_t> values) {
  while (values.size() > 1) {
    std::vector<std::uint32_t> totals;
    for (size_t at = 0; at < values.size(); ++at)
      if (at % 256 == 0) totals.push_back(values[at]);
      else totals.back() = stir(totals.back(), values[at]);
    values = std::move(totals);
  }
  return values.front();
}

template <class Key>
std::map<Key, std::uint32_t> reproducible_totals(const std::vector<Key>& keys) {
  std::map<Key, std::vector<std::uint32_t>> places;
  for (std::uint32_t at = 0; at < keys.size(); ++at) places[keys[at]].push_back(at);
  std::map<Key, std::uint32_t> totals;
  for (const auto& [key, values] : places) totals[key] = reproducible_total(values);
  return totals;
}

ast::Vector<std::uint32_t> places_below(size_t size) {
  return ast::Vector(tabulate(size, [](size_t at) { return static_cast<std::uint32_t>(at); }));
}

std::vector<int> shuffled(size_t size, unsigned seed) {
  std::vector<int> values(size);
  std::iota(values.begin(), values.end(), 0);
  std::ranges::shuffle(values, std::mt19937(seed));
  return values;
}

// A local view brings each row to its owner, so that what has yet to move counts too.
template <class... Vectors>
void bring_home(const Vectors&... vectors) {
  (static_cast<void>(ast::cluster::read_local(vectors)), ...);
}

// What leaves this rank if that many bytes of each element go to a random place, with some to spare.
size_t bytes_of_a_shuffle(size_t element_bytes) {
  const size_t own = ast::cluster::read_local(ast::Vector<int>(count)).rows();
  return (own * (count - own) / count + count / 40) * element_bytes + 32768;
}

// The same if each goes to the rank of its key, and so many totals then go home. Ranges of keys ignore the shares.
size_t bytes_of_a_shuffle_by_key(size_t element_bytes, size_t totals) {
  const ast::Vector<int> elements(count);
  const auto own = ast::cluster::read_local(elements);
  const size_t range = count / ast::cluster::size();
  const size_t first = ast::cluster::rank() * range;
  const size_t at_home = std::clamp(own.first_row() + own.rows(), first, first + range) -
                         std::clamp(own.first_row(), first, first + range);
  return (own.rows() * (count - range) / count + totals * (range - at_home) / count + count / 40) * element_bytes +
         32768;
}

} // namespace

BOOST_AUTO_TEST_SUITE(distributed, *boost::unit_test::fixture<KeepsRowsAtHome>())

BOOST_AUTO_TEST_CASE(a_sort_sends_each_element_straight_to_its_place) {
  ast::Vector<int> keys(shuffled(count, 1));
  const size_t sent = bytes_sent_by([&] {
    ast::sort(keys);
    bring_home(keys);
  });
  BOOST_TEST(sent <= bytes_of_a_shuffle(sizeof(int)));
  check_elements(keys, tabulate(count, [](size_t at) { return static_cast<int>(at); }));
}

BOOST_AUTO_TEST_CASE(equal_keys_keep_their_order_and_their_ranks) {
  const ast::Vector<int> keys(count, 7);
  ast::Vector<size_t> order;
  BOOST_TEST(bytes_sent_by([&] { bring_home(order = ast::argsort(keys)); }) <= count);
  check_elements(order, tabulate(count, [](size_t at) { return at; }));
}

BOOST_AUTO_TEST_CASE(selections_and_lists_stay_where_they_are_made) {
  const std::vector<int> values = shuffled(count, 2);
  const ast::Vector<int> in(values);
  ast::Vector<int> even;
  ast::Vector<int> distinct;
  ast::Vector<size_t> places;
  ast::Lists<int> lists;
  const size_t sent = bytes_sent_by([&] {
    even = ast::copy_if(in, is_even);
    distinct = ast::unique(in);
    places = ast::where(ast::lazy(is_even, in));
    lists = ast::FlatMap(once_or_twice)(in);
    bring_home(even, distinct, places, lists.offsets, lists.items);
  });
  BOOST_TEST(sent <= count / 2);
  std::vector<int> even_values;
  std::vector<size_t> even_places;
  std::vector<int> items;
  std::vector<size_t> offsets{0};
  for (size_t at = 0; at < count; ++at) {
    items.push_back(values[at]);
    if (values[at] % 2 == 0) {
      even_values.push_back(values[at]);
      even_places.push_back(at);
      items.push_back(-values[at]);
    }
    offsets.push_back(items.size());
  }
  check_elements(even, even_values);
  check_elements(distinct, values);
  check_elements(places, even_places);
  check_elements(lists.items, items);
  check_elements(lists.offsets, offsets);
}

BOOST_AUTO_TEST_CASE(a_rank_with_no_element_refuses_misuse_too) {
  ast::Vector<int> two{2, 1};
  const auto view = two.write();
  check_refused([&] { static_cast<void>(ast::FlatMap(once_or_twice)(two)); }, {"view"});
  check_refused([&] { static_cast<void>(ast::where(two)); }, {"view"});
  check_refused([&] { ast::sort(two); }, {"view"});
  ast::Vector<int> counts(3);
  check_refused([&] { ast::ReduceByKey(std::plus<>{}).into(counts, two, 1); }, {"view"});
}

BOOST_AUTO_TEST_CASE(a_scatter_sends_each_value_straight_to_its_place) {
  const std::vector<int> places = shuffled(count, 3);
  const ast::Vector<int> index(places);
  ast::Vector<int> out(count, -1);
  const size_t sent = bytes_sent_by([&] {
    ast::scatter(out, index, index);
    bring_home(out);
  });
  BOOST_TEST(sent <= bytes_of_a_shuffle(sizeof(size_t) + sizeof(int)));
  check_elements(out, tabulate(count, [](size_t at) { return static_cast<int>(at); }));
}

BOOST_AUTO_TEST_CASE(many_keys_go_to_one_rank_each) {
  std::vector<int> given = shuffled(count, 4);
  for (int& key : given) key /= 2;
  const ast::Vector<int> keys(given);
  ast::KeyTotals<ast::Vector<int>, int> result;
  const size_t sent = bytes_sent_by([&] {
    result = ast::ReduceByKey(std::plus<>{})(keys, keys);
    bring_home(result.keys, result.totals);
  });
  BOOST_TEST(sent <= bytes_of_a_shuffle_by_key(2 * sizeof(int), count / 2));
  check_elements(result.keys, tabulate(count / 2, [](size_t at) { return static_cast<int>(at); }));
  check_elements(result.totals, tabulate(count / 2, [](size_t at) { return static_cast<int>(2 * at); }));
}

BOOST_AUTO_TEST_CASE(many_strings_come_out_in_order) {
  std::vector<std::string> words;
  std::map<std::string, int> expected;
  for (const int number : shuffled(60000, 5)) ++expected[words.emplace_back(std::to_string(number % 25000))];
  const auto [keys, totals] = ast::ReduceByKey(std::plus<>{})(ast::Strings(words), ast::Vector<int>(words.size(), 1));
  BOOST_TEST(std::ranges::equal(keys.to_vector(), expected | std::views::keys));
  BOOST_TEST(std::ranges::equal(totals.read(), expected | std::views::values));
}

BOOST_AUTO_TEST_CASE(reproducible_totals_do_not_depend_on_the_ranks) {
  // They go into an array, a hash table that has to grow, and runs of over 256 times 256.
  const std::vector<std::pair<int, int>> kinds{{5000, 1}, {90000, -20011}, {2, 1}};
  for (const auto& [distinct, gap] : kinds) {
    std::vector<int> keys = shuffled(count, 7);
    for (int& key : keys) key = (key % distinct - 1) * gap;
    const auto expected = reproducible_totals(keys);
    for (const ast::Device kind : devices_under_test()) {
      const auto result = ast::ReduceByKey(stir).reproducible().on(kind)(ast::Vector(keys), places_below(count));
      BOOST_TEST(std::ranges::equal(result.keys.read(), expected | std::views::keys));
      BOOST_TEST(std::ranges::equal(result.totals.read(), expected | std::views::values));
    }
  }
  for (const size_t size : {1UL, 3000UL}) {
    const auto words = tabulate(size, [](size_t at) { return std::string(at % 12, 'w') + std::to_string(at % 5); });
    const auto result = ast::ReduceByKey(stir).reproducible()(ast::Strings(words), places_below(size));
    const auto expected = reproducible_totals(words);
    BOOST_TEST(std::ranges::equal(result.keys.to_vector(), expected | std::views::keys));
    BOOST_TEST(std::ranges::equal(result.totals.read(), expected | std::views::values));
  }
}

BOOST_AUTO_TEST_CASE(reproducible_values_go_straight_to_the_rank_of_their_key) {
  ast::wait(); // which ends the earlier tests' async calls
  std::vector<int> given = shuffled(count, 8);
  for (int& key : given) key %= 500;
  const ast::Vector<int> keys(given);
  const auto values = places_below(count);
  const auto fold = ast::ReduceByKey(stir).reproducible();
  BOOST_TEST(bytes_sent_by([&] { static_cast<void>(fold(keys, values)); }) <=
             bytes_of_a_shuffle_by_key(sizeof(int), 0));
  std::vector<std::uint32_t> expected;
  for (const auto& [key, total] : reproducible_totals(given)) expected.push_back(stir(3, total));
  ast::Vector<std::uint32_t> dense(500, 3);
  BOOST_TEST(bytes_sent_by([&] { fold.into(dense, keys, values); }) <= bytes_of_a_shuffle(sizeof(int)));
  check_elements(dense, expected);
  ast::Vector<std::uint32_t> by_one_rank(500, 3);
  fold.async().into(by_one_rank, keys, values);
  check_elements(by_one_rank, expected);
}

BOOST_AUTO_TEST_CASE(few_pairs_for_a_large_output_travel_without_their_tables) {
  ast::wait(); // which ends the earlier tests' async calls
  for (const size_t pairs : {1UL, 6000UL}) {
    // Half of them have one key.
    const auto keys = tabulate(pairs, [](size_t at) { return at % 2 == 0 ? count - 8 : at * 7919 % 900 * 333; });
    std::vector<Interval> expected(count, unit_interval(0));
    const ast::Vector values(
        tabulate(pairs, [&](size_t at) { return unit_interval(static_cast<size_t>(expected[7 + keys[at]].last++)); }));
    const ast::Vector<size_t> places(keys);
    for (const ast::Device kind : devices_under_test()) {
      ast::Vector<Interval> dense(count, unit_interval(0));
      const auto fold = ast::ReduceByKey(join).on(kind);
      BOOST_TEST(bytes_sent_by([&] { fold.into(ast::slice(dense, 7, count - 7), places, values); }) <= 32768U);
      check_elements(dense, expected);
    }
  }
}

BOOST_AUTO_TEST_CASE(into_does_not_wait_for_an_async_call, *boost::unit_test::precondition(Needs{ast::Device::Cpu})) {
  std::promise<void> signal;
  const std::shared_future<void> has_gone_on = signal.get_future();
  const auto key_once_signalled = [&](size_t at) {
    return has_gone_on.wait_for(std::chrono::seconds(20)) == std::future_status::ready ? at : 0;
  };
  ast::Vector<size_t> keys(6);
  ast::Vector<int> dense(count);
  ast::Map(key_once_signalled).async()(keys, ast::indices(keys.size()));
  ast::ReduceByKey(std::plus<>{}).into(dense, keys, 1);
  signal.set_value();
  ast::wait();
  check_elements(dense, tabulate(count, [&](size_t at) { return at < keys.size() ? 1 : 0; }));
}

// It is long enough for each rank to keep some of the file, and has repeated edges and vertices with none.
BOOST_AUTO_TEST_CASE(a_graph_is_built_from_the_ranks_parts_of_a_file) {
  constexpr std::uint32_t vertices = 900;
  const TemporaryFolder folder;
  std::map<std::pair<std::uint32_t, std::uint32_t>, double> out_edges;
  std::map<std::pair<std::uint32_t, std::uint32_t>, double> in_edges;
  {
    std::ofstream file(folder.path / "edges.txt");
    for (const int number : shuffled(count, 6)) {
      const auto from = static_cast<std::uint32_t>(number) % 293 * 3;
      const std::uint32_t to = vertices - 1 - static_cast<std::uint32_t>(number) % 701;
      file << from << ' ' << to << ' ' << number << '\n';
      double& least = out_edges.try_emplace({from, to}, number).first->second;
      in_edges[{to, from}] = least = std::min<double>(least, number);
    }
  }
  const auto check = [&](const ast::SparseMatrix<double>& matrix, const auto& edges) {
    std::vector<size_t> offsets(vertices + 1);
    std::vector<std::uint32_t> columns;
    for (const auto& [row, col] : edges | std::views::keys) {
      ++offsets[row + 1];
      columns.push_back(col);
    }
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    check_elements(matrix.offsets(), offsets);
    check_elements(matrix.columns(), columns);
    BOOST_TEST(std::ranges::equal(matrix.values().read(), edges | std::views::values));
  };
  const ast::Graph graph = ast::read_edge_list(folder.path / "edges.txt");
  check(graph.out_edges(), out_edges);
  check(graph.in_edges(), in_edges);
}

BOOST_AUTO_TEST_SUITE_END()
