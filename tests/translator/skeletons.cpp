// Plain C++ serves each skeleton and each kind of argument.
#include "support/fusing.hpp"
#include "support/harness.hpp"

#include <asterism/asterism.hpp>

#include <future>
#include <numeric>

namespace {

struct Point {
  float x;
  short tag;

  friend Point operator+(Point a, Point b) { return {a.x + b.x, static_cast<short>(a.tag ^ b.tag)}; }
  bool operator==(const Point&) const = default;
};

void on_each(const std::function<void(ast::Device)>& body) { std::ranges::for_each(devices_under_test(), body); }

constexpr std::size_t side = 30;
std::vector<int> cells() { return random_ints(side * side, 1); }

} // namespace

BOOST_FIXTURE_TEST_SUITE(skeletons, UsesEveryDevice)

BOOST_AUTO_TEST_CASE(accessors_indices_and_several_outputs) {
  const std::vector<int> numbers = cells();
  const auto m = filled(ast::Matrix<int>(side, side), numbers);
  const ast::Vector<int> v(numbers);
  int floor = -20;
  const auto function = [=](std::size_t i, ast::Row<int> row, ast::Col<int> col, ast::Mat<int> all,
                            ast::Vec<int> flat) {
    // That reference is to the container or to the capture.
    const int& larger = std::max(flat[i], floor);
    return std::tuple<char, long>(static_cast<char>(larger),
                                  row(1) + 2 * col(2) + all(all.rows - 1, i) + long(flat.size));
  };
  on_each([&](ast::Device kind) {
    ast::Vector<int> first(side);
    ast::Vector<long> second(side);
    ast::Map(function).on(kind)(ast::outputs(first, second), ast::indices(side), ast::rows(m), ast::cols(m),
                                ast::whole(m), ast::whole(v));
    check_elements(first, tabulate(side, [&](size_t i) { return std::max(numbers[i], floor); }));
    check_elements(second, tabulate(side, [&](size_t i) {
                     return numbers[i * side + 1] + 2 * numbers[2 * side + i] + numbers[(side - 1) * side + i] +
                            long{side * side};
                   }));
  });
}

BOOST_AUTO_TEST_CASE(regions_and_pools) {
  const std::vector<int> numbers = cells();
  const auto m = filled(ast::Matrix<int>(side, side), numbers);
  int weight = 3;
  on_each([&](ast::Device kind) {
    ast::Matrix<int> out(side, side);
    ast::MapOverlap([=](const auto& r) {
      int sum = 0;
      for (int down = -r.radius[0]; down <= r.radius[0]; ++down) sum += r(down, 1);
      return weight * sum;
    })
        .radius(1, 2)
        .edge(ast::Edge::Cyclic)
        .on(kind)(out, m);
    check_elements(out, tabulate(out.size(), [&](size_t at) {
                     const auto cell = [&](size_t down) {
                       return numbers[(at / side + down) % side * side + (at + 1) % side];
                     };
                     return 3 * (cell(side - 1) + cell(0) + cell(1));
                   }));
    ast::Matrix<int> pooled(side / 2, side / 3);
    ast::MapPool([](ast::Pool2D<int> p) { return p(p.extent[0] - 1, p.extent[1] - 1); })
        .window(2, 3)
        .on(kind)(pooled, m);
    check_elements(pooled, tabulate(pooled.size(), [&](size_t at) {
                     return numbers[(at / pooled.cols() * 2 + 1) * side + at % pooled.cols() * 3 + 2];
                   }));
  });
}

BOOST_AUTO_TEST_CASE(a_red_black_sweep) {
  int gain = 2;
  on_each([&](ast::Device kind) {
    ast::Vector<int> v{1, 2, 3, 4};
    ast::MapOverlap([=](ast::Region1D<int> r) { return gain * r(1); })
        .radius(1)
        .update(ast::Update::Red)
        .on(kind)(v, v);
    check_elements(v, {4, 2, 8, 4});
    const EagerFusion eager(2);
    const std::string name = "leftward " + std::to_string(static_cast<int>(kind));
    const auto sweep = ast::MapOverlap([=](ast::Region1D<int> r) { return r(-1) + gain; }).radius(1).name(name);
    for (int step = 0; step < 20; ++step) sweep.update(ast::Update::RedBlack).on(kind)(v, v);
    check_elements(v, {44, 46, 46, 48});
    BOOST_TEST(ast::report().at(name).calls_in_place > 0U);
  });
}

BOOST_AUTO_TEST_CASE(operators_and_lazy_arguments_may_capture) {
  const std::vector<int> numbers = tabulate(5000, [](size_t at) { return static_cast<int>(at * 7919 % 1000); });
  const ast::Vector<int> v(numbers);
  int modulus = 1009;
  int shift = 5;
  int factor = 3;
  const auto add = [=](int a, int b) { return (a + b) % modulus; };
  const auto shifted = [=](int x) { return x + shift; };
  const auto scaled = [=](int x) { return x * factor % modulus; };
  std::vector<int> running(numbers.size());
  std::partial_sum(numbers.begin(), numbers.end(), running.begin(), add);
  const int total =
      std::transform_reduce(numbers.begin(), numbers.end(), 0, add, [&](int x) { return scaled(shifted(x)); });
  on_each([&](ast::Device kind) {
    BOOST_TEST(ast::MapReduce(scaled, add).on(kind)(ast::lazy(shifted, v)) == total);
    ast::Vector<int> out(v.size());
    ast::Scan(add).on(kind)(out, v);
    check_elements(out, running);
    ast::Vector<int> sums(2);
    ast::MapPairsReduce([=](int a, int b) { return a * b % modulus; }, add).on(kind)(sums, ast::Vector<int>{1, 0}, v);
    check_elements(sums, {running.back(), 0});
  });
}

BOOST_AUTO_TEST_CASE(any_plain_type_is_an_element) {
  const std::vector<Point> points =
      tabulate(100, [](size_t at) { return Point{float(at), static_cast<short>(at * at)}; });
  const ast::Vector<Point> v(points);
  const Point total = std::reduce(points.begin(), points.end(), Point{});
  on_each([&](ast::Device kind) {
    BOOST_CHECK(ast::Reduce(std::plus<>{}).on(kind)(v) == total);
    BOOST_CHECK(ast::Reduce(std::plus<>{}).reproducible().on(kind)(v) == total);
    ast::Vector<Point> by_key(1, Point{});
    ast::ReduceByKey(std::plus<>{}).on(kind).into(by_key, ast::Vector<int>(100, 0), v);
    check_elements(by_key, {total});
  });
}

BOOST_AUTO_TEST_CASE(emitters) {
  int base = 10;
  const std::string letters = "abab";
  const ast::Vector<char> text(std::vector(letters.begin(), letters.end()));
  on_each([&](ast::Device kind) {
    ast::Vector<long> counts(10);
    const auto digits = [=](ast::Emitter<int, long> emit, int number) {
      for (; number > 0; number /= base) emit(number % base, 1);
    };
    ast::MapReduceByKey(digits, std::plus<>{}).on(kind).into(counts, ast::Vector<int>{112, 92});
    check_elements(counts, {0, 2, 2, 0, 0, 0, 0, 0, 0, 1});
    const auto pairs = [](ast::Emitter<ast::Vec<char>, int> emit, std::size_t at, ast::Vec<char> all) {
      emit(ast::substring(all, at, 2), 1);
    };
    const auto [keys, totals] = ast::MapReduceByKey(pairs, std::plus<>{}).on(kind)(ast::indices(3), ast::whole(text));
    BOOST_CHECK(keys.to_vector() == (std::vector<std::string>{"ab", "ba"}));
    check_elements(totals, {2, 1});
  });
}

BOOST_AUTO_TEST_CASE(sparse_rows_and_vertex_programs) {
  const ast::Vector<int> from{0, 1, 1};
  const ast::Vector<int> to{1, 2, 3};
  const auto matrix = ast::SparseMatrix<int>::from_triplets(4, 4, from, to, ast::Vector<int>{5, 6, 7});
  const ast::Graph graph(4, from, to);
  int toll = 2;
  on_each([&](ast::Device kind) {
    ast::Vector<unsigned> last(4);
    ast::Map([](ast::SparseRow<int> row) {
      return row.size > 0 ? row.columns[row.size - 1] * unsigned(row(0)) : 0;
    }).on(kind)(last, ast::rows(matrix));
    check_elements(last, {5, 18, 0, 0});
    ast::Vector<int> states{9, 0, 0, 8};
    const auto spread = [=](ast::Vertex* vertex, int* state, int* message) {
      ast::vote_to_halt(vertex);
      if (vertex->has_message) *state = std::max(*state, *message);
      *message = *state - toll;
      ast::send(vertex);
    };
    ast::Pregel(spread, [](int a, int b) { return std::max(a, b); }).on(kind)(graph, states);
    check_elements(states, {9, 7, 5, 8});
  });
}

BOOST_AUTO_TEST_CASE(a_lambda_macro_reaches_every_device) {
  int step = 4;
  on_each([&](ast::Device kind) {
    ast::Vector<int> v{1, 2};
    ast::Map(ASTERISM_LAMBDA((int x), { return x + step; })).on(kind)(v, v);
    check_elements(v, {5, 6});
  });
}

BOOST_AUTO_TEST_CASE(a_call_with_captured_values_returns_at_once, *on_one_rank) {
  on_each([&](ast::Device kind) {
    ast::Vector<int> v(3);
    std::future<void> calls;
    {
      // The calls cannot run while this is open.
      const auto view = v.read();
      calls = std::async(std::launch::async, [&] {
        for (int step = 1; step < 4; ++step) ast::Map([=](int x) { return 10 * x + step; }).on(kind)(v, v);
      });
      BOOST_CHECK(calls.wait_for(std::chrono::minutes(1)) == std::future_status::ready);
    }
    calls.get();
    check_elements(v, {123, 123, 123});
  });
}

BOOST_AUTO_TEST_CASE(a_device_fuses_plain_functions) {
  const EagerFusion eager;
  const std::vector<int> numbers = cells();
  const auto untagged = [](Point point, int sum) { return sum + static_cast<int>(point.x) * point.tag; };
  on_each([&](ast::Device kind) {
    const ast::Vector<int> v(numbers);
    ast::Vector<Point> points(v.size());
    ast::Vector<int> sums(v.size());
    ast::Scalar<int> total;
    const std::size_t before = fused_calls();
    for (int step = 0; step < 20; ++step) {
      const auto tagged = [step](ast::Region1D<int> near) { return Point{static_cast<float>(near(1) + step), 3}; };
      ast::MapOverlap(tagged).radius(1).edge(ast::Edge::Cyclic).on(kind)(points, v);
      ast::Map(untagged).on(kind)(sums, points, sums);
      ast::Reduce([](int a, int b) { return a + b; }).on(kind).into(total, sums);
    }
    BOOST_TEST(total.get() ==
               3 * (20 * std::reduce(numbers.begin(), numbers.end()) + 190 * static_cast<int>(v.size())));
    BOOST_TEST((kind == ast::Device::Cpu || fused_calls() > before), ast::report());
  });
}

BOOST_AUTO_TEST_CASE(lists_and_comparisons) {
  on_each([](ast::Device kind) {
    const short tag = 7;
    const auto below = [=](ast::Appender<Point> append, int count) {
      for (int x = 0; x < count; ++x) append({static_cast<float>(x), tag});
    };
    ast::Lists<Point> lists = ast::FlatMap(below).on(kind)(ast::Vector{2, 0, 3});
    check_elements(lists.offsets, {0, 2, 2, 5});
    ast::Farm([&](int) { ast::sort(lists.items, [](Point a, Point b) { return a.x > b.x; }); }).on(kind)({0});
    check_elements(lists.items, {{2, 7}, {1, 7}, {1, 7}, {0, 7}, {0, 7}});
  });
}

BOOST_AUTO_TEST_SUITE_END()
