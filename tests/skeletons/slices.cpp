// slice(), strided(), wrap() and printing.
#include "support/harness.hpp"
#include "support/simple_functions.hpp"

#include <asterism/complex.hpp>
#include <asterism/map_overlap.hpp>
#include <asterism/print.hpp>
#include <asterism/scan.hpp>
#include <asterism/slice.hpp>
#include <asterism/tensor.hpp>
#include <asterism/wrap.hpp>

#include <sys/mman.h>

#include <iomanip>
#include <numeric>
#include <random>

using std::size_t;

BOOST_FIXTURE_TEST_SUITE(slices, UsesEveryDevice)

BOOST_AUTO_TEST_CASE(a_slice_is_read_and_written_at_any_alignment) {
  constexpr size_t n = (1 << 19) + 100;
  const auto xs = random_ints(n, 1);
  for (const size_t first : {0UL, 1UL, 4UL}) {
    for_each_cut(n, [&] {
      const ast::Vector<int> x(xs);
      ast::Vector<int> y(n, -1);
      const auto from = ast::slice(x, first, n - 9);
      ast::Map(count_up)(ast::slice(y, 2 * first, n - 9), from);
      check_elements(
          y, tabulate(n, [&](size_t i) { return i >= 2 * first && i < 2 * first + n - 9 ? xs[i - first] + 1 : -1; }));
      const auto begin = xs.begin() + static_cast<std::ptrdiff_t>(first);
      const int sum = std::accumulate(begin, begin + n - 9, 0);
      BOOST_TEST(ast::Reduce(std::plus<>{})(from) == sum);
      ast::Scan(std::plus<>{})(ast::slice(y, 9, n - 9), from);
      BOOST_TEST(y.read()[n - 1] == sum);
      BOOST_TEST(y.read()[8] == xs[8 - first] + 1);
    });
  }
}

struct Part {
  size_t first, count;
  long step;

  [[nodiscard]] size_t span() const { return (count - 1) * static_cast<size_t>(std::abs(step)) + 1; }
  [[nodiscard]] size_t index(size_t i) const {
    return first + (step > 0 ? i : count - 1 - i) * static_cast<size_t>(std::abs(step));
  }
  [[nodiscard]] auto of(ast::Vector<int>& v) const { return ast::strided(ast::slice(v, first, span()), step); }
};

BOOST_AUTO_TEST_CASE(parts_of_one_vector_act_as_if_copied_first) {
  std::mt19937 engine(2);
  for (const size_t n : {40UL, 100000UL}) {
    for_each_cut(n / 4, [&] {
      auto model = random_ints(n, 3);
      ast::Vector<int> v(model);
      for (int round = 0; round < 12; ++round) {
        const size_t count = 1 + engine() % (n / 4);
        const auto any_part = [&] {
          Part part{0, count, std::array{1L, 2L, 2L, 3L, -1L, -2L}[engine() % 6]};
          part.first = engine() % (n - part.span() + 1);
          return part;
        };
        const std::array parts{any_part(), any_part(), any_part()};
        ast::Map(std::plus<>{})(parts[0].of(v), parts[1].of(v), parts[2].of(v));
        const std::vector before = model;
        for (size_t i = 0; i < count; ++i)
          model[parts[0].index(i)] = before[parts[1].index(i)] + before[parts[2].index(i)];
      }
      check_elements(v, model);
    });
  }
}

ASTERISM_FUNCTION(int, cross_sum, (ast::Region2D<int> r), { return r(-1, 0) + r(1, 0) + r(0, -1) + r(0, 1); });

BOOST_AUTO_TEST_CASE(a_slice_has_edges_of_its_own) {
  for_each_cut(24, [] {
    auto m =
        filled(ast::Matrix<int>(5, 8), tabulate(40, [](size_t at) { return at / 8 == 0 || at / 8 == 4 ? 100 : 1; }));
    const auto middle = ast::slice(m, 1, 3);
    ast::MapOverlap(cross_sum).radius(1, 1).edge(ast::Edge::Cyclic)(middle, middle);
    check_elements(m, tabulate(40, [](size_t at) { return at / 8 == 0 || at / 8 == 4 ? 100 : 4; }));
    ast::Vector<int> v{1, 2, 3, 4, 5};
    ast::Map(mirrored)(ast::slice(v, 1, 3), ast::indices(3), ast::whole(ast::slice(v, 2, 3)));
    check_elements(v, {1, 5, 4, 3, 5});
    ast::Scan(std::plus<>{})(ast::strided(v, -2), ast::strided(v, 2));
    check_elements(v, {10, 5, 5, 3, 1});
    ast::slice(v, 3, 2).write()[1] = 7;
    check_elements(ast::slice(v, 2, 3), {5, 3, 7});
  });
}

BOOST_AUTO_TEST_CASE(const_memory_is_only_read) {
  constexpr size_t n = 1 << 18;
  void* const pages = mmap(nullptr, n * sizeof(int), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const std::span zeros(static_cast<const int*>(pages), n);
  {
    ast::Vector<int> wrapped = ast::wrap(zeros);
    // Each cut gives it new tiles.
    for_each_cut(n, [&] {
      ast::Vector<int> sums(n, 5);
      ast::Map(std::plus<>{})(sums, wrapped, ast::wrap(zeros));
      check_elements(sums, std::vector(n, 0));
    });
    BOOST_TEST(wrapped.read().data() == zeros.data());
    check_refused([&] { ast::Map(count_up)(wrapped, wrapped); }, {"Map", "const memory"});
    check_refused([&] { static_cast<void>(wrapped.write()); }, {"const memory"});
    check_refused([&] { static_cast<void>(ast::wrap(static_cast<int*>(pages) + 9, 1)); }, {"another container"});
  }
  munmap(pages, n * sizeof(int));
}

BOOST_AUTO_TEST_CASE(wrapped_memory_is_current_in_a_view_and_at_the_end) {
  for (const size_t n : {6UL, 1UL << 20}) {
    for_each_cut(n, [&] {
      std::vector<int> own(n + 1, 1);
      {
        // Not on the boundary that the library's own memory has.
        ast::Matrix<int> m = ast::wrap(own.data() + 1, 2, n / 2);
        ast::Map(numbered)(ast::flat(m), ast::indices(n));
        BOOST_TEST(m.read().data() == own.data() + 1);
        BOOST_TEST(own[n] == static_cast<int>(n) - 1);
        ast::Map(count_up)(m, m);
        check_refused([&] { static_cast<void>(ast::wrap(own)); }, {"wrap", "another container"});
      }
      BOOST_CHECK(own == tabulate(n + 1, [](size_t i) { return std::max(static_cast<int>(i), 1); }));
      ast::Vector<int> sums(n + 1);
      ast::Map(count_up)(sums, ast::wrap(own));
      std::ranges::fill(own, 0);
      BOOST_TEST(sums.read()[n] == static_cast<int>(n) + 1);
    });
  }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(slices_on_the_host)

BOOST_AUTO_TEST_CASE(bad_parts_are_refused) {
  ast::Vector<int> v(5);
  check_refused([&] { static_cast<void>(ast::slice(v, 3, 3)); }, {"slice", "3 from index 3", "shape 5"});
  check_refused([&] { static_cast<void>(ast::slice(v, 1, SIZE_MAX)); }, {"slice", "-1 from index 1"});
  check_refused([&] { static_cast<void>(ast::strided(v, 0)); }, {"strided", "0"});
  check_refused([] { static_cast<void>(ast::wrap(static_cast<int*>(nullptr), 3)); }, {"wrap", "null"});
  BOOST_TEST(ast::Reduce(std::plus<>{})(ast::slice(v, 5, 0)) == 0);
  BOOST_TEST(ast::strided(v, PTRDIFF_MIN).size() == 1U);
  const auto tail = ast::slice(v, 3, 2);
  v = ast::Vector<int>(2);
  check_refused([&] { ast::Map(count_up)(tail, tail); }, {"5 elements", "now has 2"});
}

BOOST_AUTO_TEST_CASE(containers_print_in_rows) {
  const auto printed = [](const auto& value, int width = 0) {
    return (std::ostringstream() << std::setw(width) << value).str();
  };
  const auto t = filled(ast::Tensor3<std::uint8_t>(2, 2, 2), std::array{1, 2, 3, 4, 5, 6, 7, 65});
  BOOST_TEST(printed(t) == "1 2\n3 4\n\n5 6\n7 65");
  BOOST_TEST(printed(ast::slice(ast::flat(t), 6, 2), 3) == "  7  65");
  BOOST_TEST(printed(ast::Matrix<float>(2, 1, 0.5f)) == "0.5\n0.5");
  BOOST_TEST(printed(ast::Matrix<float>(3, 0)).empty());
  BOOST_TEST(printed(ast::Scalar<ast::Complex>({1, -2})) == "(1,-2)");
}

BOOST_AUTO_TEST_SUITE_END()
