// Loops whose calls are fused must give what the calls give one by one.
#include "support/fusing.hpp"
#include "support/harness.hpp"

#include <asterism/map_overlap.hpp>
#include <asterism/slice.hpp>

#include <numeric>
#include <random>

using ast::Device;
using std::size_t;

namespace {

ASTERISM_FUNCTION(unsigned, blend, (unsigned a, unsigned b, unsigned salt), { return 3 * a + (b ^ salt); });
ASTERISM_FUNCTION(unsigned, spread, (ast::Region2D<unsigned> r),
                  { return r(-r.radius[0], 0) + 5 * r(r.radius[0], 1) + 7 * r(0, -1); });
ASTERISM_FUNCTION(unsigned, scrambled, (unsigned a), { return a * 2654435761U >> 11; });
ASTERISM_FUNCTION(unsigned, plus_byte, (unsigned a, unsigned char byte), { return a + byte; });
ASTERISM_FUNCTION(unsigned, mirrored, (unsigned a, ast::Index2D at, ast::Mat<unsigned> all),
                  { return a + all(all.rows - 1 - at.row, at.col); });

// A random loop body, run many times over, both as calls and as plain loops.
class RandomLoop {
public:
  RandomLoop(unsigned seed, Device kind) : kind_(kind), engine_(seed), columns_(5 + below(40)) {
    rows_ = 30000 / columns_ + below(9);
    for (size_t index = 0; index < count; ++index) {
      models_[index] = tabulate(rows_ * columns_, [&](size_t) { return static_cast<unsigned>(engine_()); });
      grids_[index] = filled(ast::Matrix<unsigned>(rows_, columns_), models_[index]);
    }
    bytes_ = ast::Matrix<unsigned char>(rows_, columns_);
    model_bytes_.resize(rows_ * columns_);
  }

  void run() {
    std::vector<Step> body(3 + below(8));
    for (Step& step : body) step = {below(12), below(count), below(count), below(3), below(3)};
    const size_t rounds = 100 / body.size();
    const size_t round_with_views = below(rounds);
    for (size_t round = 0; round < rounds; ++round) {
      // The salt changes only when the loop's batches have long been alike.
      for (const Step& step : body) take(step, round + 2 < rounds ? 5 : static_cast<unsigned>(round));
      if (round == round_with_views) use_views();
    }
    update_model();
    for (size_t index = 0; index < count; ++index) check_elements(grids_[index], models_[index]);
    check_elements(bytes_, model_bytes_);
    BOOST_TEST(total_.get() == model_total_);
  }

private:
  static constexpr size_t count = 4;
  struct Step {
    size_t kind, to, from, radius, edge;
  };

  size_t below(size_t limit) { return engine_() % limit; }

  static ast::Edge edge_of(const Step& step) {
    return std::array{ast::Edge::Cyclic, ast::Edge::Duplicate, ast::Edge::None}[step.edge];
  }

  // The model follows later. If it ran between the calls, a slow machine would start them one by one.
  void take(const Step& step, unsigned salt) {
    not_modelled_.emplace_back(step, salt);
    ast::Matrix<unsigned>& out = grids_[step.to];
    const ast::Matrix<unsigned>& in = grids_[step.from];
    switch (step.kind) {
    case 0:
    case 1: return ast::Map(blend).on(kind_)(out, in, out, salt);
    case 2: return ast::Map(scrambled).on(kind_)(bytes_, in);
    case 3: return ast::Map(plus_byte).on(kind_)(out, in, bytes_);
    case 4: return ast::Reduce(std::plus<>{}).on(kind_).into(total_, in);
    case 5: return ast::Map(blend).on(kind_)(out, in, out, total_);
    case 6: return ast::Map(mirrored).on(kind_)(out, out, ast::indices(rows_, columns_), ast::whole(in));
    case 7: return swap(out, grids_[step.from]);
    default: return ast::MapOverlap(spread).radius(step.radius, 1).edge(edge_of(step)).on(kind_)(out, in);
    }
  }

  void model(const Step& step, unsigned salt) {
    std::vector<unsigned>& expected = models_[step.to];
    const std::vector<unsigned> old = models_[step.from];
    const auto expect = [&](const auto& cell) { expected = tabulate(old.size(), cell); };
    switch (step.kind) {
    case 0:
    case 1: return expect([&](size_t i) { return blend(old[i], expected[i], salt); });
    case 2:
      model_bytes_ = tabulate(old.size(), [&](size_t i) { return static_cast<unsigned char>(scrambled(old[i])); });
      return;
    case 3: return expect([&](size_t i) { return old[i] + model_bytes_[i]; });
    case 4: model_total_ = std::reduce(old.begin(), old.end()); return;
    case 5: return expect([&](size_t i) { return blend(old[i], expected[i], model_total_); });
    case 6:
      return expect([&](size_t i) { return expected[i] + old[(rows_ - 1 - i / columns_) * columns_ + i % columns_]; });
    case 7: return swap(expected, models_[step.from]);
    default:
      return expect([&](size_t i) { return spread_at(old, i, step.radius, edge_of(step)).value_or(expected[i]); });
    }
  }

  void update_model() {
    for (const auto& [step, salt] : std::exchange(not_modelled_, {})) model(step, salt);
  }

  [[nodiscard]] std::optional<unsigned> spread_at(const std::vector<unsigned>& grid, size_t cell, size_t radius,
                                                  ast::Edge edge) const {
    const size_t row = cell / columns_;
    const size_t column = cell % columns_;
    if (edge == ast::Edge::None && (row < radius || row + radius >= rows_ || column == 0 || column + 1 == columns_))
      return std::nullopt;
    // Indices come with one extent added, so that none is negative.
    const auto within = [&](size_t index, size_t extent) {
      return edge == ast::Edge::Cyclic ? index % extent : std::clamp(index, extent, 2 * extent - 1) - extent;
    };
    const auto at = [&](size_t i, size_t j) { return grid[within(i, rows_) * columns_ + within(j, columns_)]; };
    const size_t i = rows_ + row;
    const size_t j = columns_ + column;
    return at(i - radius, j) + 5 * at(i + radius, j + 1) + 7 * at(i, j - 1);
  }

  void use_views() {
    update_model();
    const size_t row = below(rows_);
    BOOST_TEST(grids_[0].read()(row, 2) == models_[0][row * columns_ + 2]);
    grids_[1].write()(row, 3) = models_[1][row * columns_ + 3] = 77;
  }

  Device kind_;
  std::mt19937 engine_;
  size_t columns_, rows_ = 0;
  std::array<ast::Matrix<unsigned>, count> grids_;
  std::array<std::vector<unsigned>, count> models_;
  ast::Matrix<unsigned char> bytes_;
  std::vector<unsigned char> model_bytes_;
  ast::Scalar<unsigned> total_;
  unsigned model_total_ = 0;
  std::vector<std::pair<Step, unsigned>> not_modelled_; // with their salts
};

} // namespace

BOOST_AUTO_TEST_SUITE(fusion)

BOOST_FIXTURE_TEST_CASE(random_loops_equal_the_sequential_model, UsesEveryDevice) {
  for (const Device kind : devices_under_test()) {
    const size_t before = fused_calls();
    const unsigned loops = kind == Device::Cpu ? 30 : 4;
    for (unsigned seed = 0; seed < loops; ++seed) {
      BOOST_TEST_CONTEXT("seed " << seed) {
        const EagerFusion eager(1 + seed % 5, size_t{16384} << seed % 3);
        RandomLoop(seed, kind).run();
      }
    }
    BOOST_TEST(sum_of_ranks(fused_calls() - before) > 5U * loops);
  }
  for (const ast::SkeletonReport& skeleton : ast::report().skeletons)
    BOOST_TEST(!skeleton.not_fused.starts_with("the fused kernel could not be built"), skeleton.not_fused);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(fusion_on_cpus, *boost::unit_test::precondition(Needs{Device::Cpu}) * on_one_rank)

BOOST_AUTO_TEST_CASE(shifted_slices_of_one_vector_are_fused_in_order) {
  const EagerFusion eager(3);
  constexpr size_t size = 40000;
  std::vector<unsigned> a = tabulate(size, [](size_t i) { return static_cast<unsigned>(i); });
  std::vector<unsigned> b(size);
  ast::Vector<unsigned> x(a);
  ast::Vector<unsigned> y(b);
  const size_t before = fused_calls();
  for (unsigned step = 0; step < 60; ++step) {
    ast::Map(blend).on(Device::Cpu)(ast::slice(y, 0, size - 100), ast::slice(x, 100, size - 100),
                                    ast::slice(x, 100, size - 100), step);
    ast::Map(blend).on(Device::Cpu)(ast::slice(x, 30, size - 100), ast::slice(y, 0, size - 100),
                                    ast::slice(x, 30, size - 100), step);
  }
  for (unsigned step = 0; step < 60; ++step) {
    for (size_t i = 0; i < size - 100; ++i) b[i] = blend(a[i + 100], a[i + 100], step);
    for (size_t i = 0; i < size - 100; ++i) a[i + 30] = blend(b[i], a[i + 30], step);
  }
  check_elements(x, a);
  BOOST_TEST(fused_calls() > before);
}

BOOST_AUTO_TEST_CASE(a_fold_has_the_same_bits_whether_it_is_fused_or_not) {
  const auto sums = [] {
    ast::Vector<float> x(tabulate(15000 * (ast::worker_count(Device::Cpu) + 1) + 11,
                                  [](size_t i) { return 1 / static_cast<float>(i + 1); }));
    std::vector<ast::Scalar<float>> totals(40);
    for (ast::Scalar<float>& total : totals) {
      ast::Map(std::plus<>{}).on(Device::Cpu)(x, x, 0.001F);
      ast::Reduce(std::plus<>{}).on(Device::Cpu).name("fused sum").into(total, x);
    }
    return tabulate(totals.size(), [&](size_t index) { return totals[index].get(); });
  };
  const std::vector<float> apart = sums();
  BOOST_TEST(ast::report().at("fused sum").fused_calls == 0U);
  const EagerFusion eager(3);
  BOOST_TEST(sums() == apart);
  BOOST_TEST(ast::report().at("fused sum").fused_calls > 0U);
}

BOOST_AUTO_TEST_CASE(sweeps_in_place_are_fused_across_steps) {
  const auto swept = [](bool by_colour) {
    auto grid = filled(ast::Matrix<unsigned>(900, 33), tabulate(size_t{900} * 33, [](size_t i) { return i * i; }));
    const auto sweep = ast::MapOverlap(spread).radius(1, 1).edge(ast::Edge::Cyclic).on(Device::Cpu);
    for (int step = 0; step < 50; ++step) {
      if (by_colour) sweep.update(ast::Update::RedBlack)(grid, grid);
      else sweep(grid, grid);
    }
    return grid.to_vector();
  };
  for (const bool by_colour : {false, true}) {
    const std::vector<unsigned> apart = swept(by_colour);
    const EagerFusion eager(2);
    const size_t before = fused_calls();
    BOOST_TEST((swept(by_colour) == apart));
    BOOST_TEST(fused_calls() > before);
  }
}

BOOST_AUTO_TEST_CASE(an_exception_amid_fused_calls_spoils_only_what_is_computed_from_it) {
  const EagerFusion eager(3);
  constexpr size_t size = 50000;
  const ast::Vector<int> numbers(tabulate(size, [](size_t i) { return static_cast<int>(i); }));
  ast::Vector<int> checked(size);
  ast::Vector<int> spoilt(size);
  ast::Vector<int> sound(size);
  const auto check = ast::Map([](int number, int step) {
                       if (number == 30000 && step == 50) throw std::range_error("too far");
                       return number;
                     }).name("fused check");
  for (int step = 0; step < 60; ++step) {
    check(checked, numbers, step);
    ast::Map(std::plus<>{}).on(Device::Cpu)(spoilt, spoilt, checked);
    ast::Map(std::plus<>{}).on(Device::Cpu)(sound, sound, numbers);
  }
  check_elements(sound, tabulate(size, [](size_t i) { return 60 * static_cast<int>(i); }));
  BOOST_CHECK_THROW(static_cast<void>(spoilt.to_vector()), std::range_error);
  BOOST_TEST(ast::report().at("fused check").fused_calls > 0U);
}

BOOST_AUTO_TEST_CASE(the_exception_of_the_earliest_step_is_the_only_one) {
  const EagerFusion eager(1);
  constexpr size_t size = 50000;
  ast::Vector<int> x(size);
  const auto advance = ast::Map([](int value, size_t index, int step) {
    if (step == 50 && index == size - 1) throw std::range_error("early");
    if (step == 52 && index == 0) throw std::domain_error("late");
    return value + 1;
  });
  for (int step = 0; step < 60; ++step) advance(x, x, ast::indices(size), step);
  BOOST_CHECK_THROW(static_cast<void>(x.read()), std::range_error);
  BOOST_CHECK_NO_THROW(ast::wait());
}

BOOST_AUTO_TEST_CASE(the_report_names_the_neighbours_and_the_obstacle) {
  const EagerFusion eager(2);
  // Long enough for each of many cores to have several of the fold's pieces.
  ast::Vector<unsigned> x(1 << 19, 1);
  ast::Scalar<unsigned> total;
  for (int step = 0; step < 50; ++step) {
    ast::Map(blend).on(Device::Cpu).name("rescale")(x, x, x, total);
    ast::Reduce(std::plus<>{}).on(Device::Cpu).name("add up").into(total, x);
  }
  const ast::Report report = ast::report();
  BOOST_TEST(report.at("rescale").fused_with == std::vector<std::string>{"add up"});
  BOOST_TEST(report.at("rescale").not_fused == "it uses the result of a fold");
  BOOST_TEST(report.at("add up").not_fused.empty());
  BOOST_TEST(report.at("add up").cpu.elements == 50 * x.size());
  std::ostringstream text;
  text << report;
  BOOST_TEST(text.str().find(" fused with add up\n  not fused with the call before: it uses") != std::string::npos);
}

BOOST_AUTO_TEST_SUITE_END()
