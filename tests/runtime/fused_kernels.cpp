// Calls that a device runs in one kernel must give what they give one by one.
#include "support/fusing.hpp"
#include "support/harness.hpp"

#include <asterism/map_overlap.hpp>
#include <asterism/outputs.hpp>
#include <asterism/slice.hpp>
#include <asterism/wrap.hpp>

#include <numeric>

using ast::Device;
using std::size_t;

namespace {

ASTERISM_STRUCT(Halves, {
  float low;
  unsigned char high;
});
ASTERISM_STRUCT(Affine, { unsigned scale, shift; });

ASTERISM_FUNCTION(float, squared, (float x), { return x * x; });
ASTERISM_FUNCTION(Halves, halved, (unsigned x), {
  Halves halves;
  halves.low = (float)(x % 1000) + 0.75F;
  halves.high = (unsigned char)(x >> 8);
  return halves;
});
ASTERISM_FUNCTION(unsigned, joined, (Halves halves, int low, unsigned char high),
                  { return 7 * (unsigned)halves.low + (unsigned)low + 3U * high + halves.high; });
ASTERISM_FUNCTION(unsigned, around, (ast::Region2D<unsigned> r), { return r(-1, 0) + 3 * r(1, 1) + 5 * r(0, -1); });
ASTERISM_FUNCTION(unsigned, salted, (unsigned a, unsigned salt), { return a * 2654435761U + salt; });
ASTERISM_FUNCTION(Affine, as_affine, (unsigned x), {
  Affine step;
  step.scale = x | 1U;
  step.shift = x;
  return step;
});
ASTERISM_FUNCTION(Affine, composed, (Affine first, Affine second), {
  second.shift += second.scale * first.shift;
  second.scale *= first.scale;
  return second;
});

constexpr unsigned steps = 24;
constexpr size_t rows = 70;
constexpr size_t columns = 301;
constexpr size_t cells = rows * columns;

std::vector<unsigned> first_values() {
  return tabulate(cells, [](size_t i) { return static_cast<unsigned>(i * i); });
}

std::vector<unsigned> around_all(const std::vector<unsigned>& grid) {
  return tabulate(cells, [&](size_t cell) {
    const auto at = [&](size_t down, size_t right) {
      return grid[(cell / columns + down) % rows * columns + (cell + right) % columns];
    };
    return at(rows - 1, 0) + 3 * at(1, 1) + 5 * at(0, columns - 1);
  });
}

// Runs the test on each device, and fails unless that fuses calls.
void on_each_device(const auto& test) {
  const EagerFusion eager;
  for (const Device kind : accelerators()) {
    const size_t before = fused_calls();
    test(kind);
    ast::wait();
    BOOST_TEST(fused_calls() > before, ast::report());
  }
}

boost::test_tools::assertion_result has_a_device(boost::unit_test::test_unit_id /*test*/) {
  return !accelerators().empty();
}

} // namespace

BOOST_AUTO_TEST_SUITE(fused_kernels, *boost::unit_test::precondition(has_a_device) * on_one_rank)

BOOST_AUTO_TEST_CASE(a_product_is_rounded_before_the_next_call_adds_to_it) {
  on_each_device([](Device kind) {
    const std::vector<float> values = tabulate(cells, [](size_t i) { return 1 + static_cast<float>(i) / 65537; });
    const ast::Vector<float> x(values);
    const ast::Vector<float> negated(tabulate(cells, [&](size_t i) { return -squared(values[i]); }));
    std::vector<ast::Vector<float>> errors(steps, ast::Vector<float>(cells));
    ast::Vector<float> squares(cells);
    for (ast::Vector<float>& error : errors) {
      ast::Map(squared).on(kind)(squares, x);
      ast::Map(std::plus<>{}).on(kind)(error, squares, negated);
    }
    for (const ast::Vector<float>& error : errors) check_elements(error, std::vector<float>(cells));
  });
}

BOOST_AUTO_TEST_CASE(structs_and_members_are_converted_as_their_containers_would) {
  on_each_device([](Device kind) {
    std::vector<unsigned> model = first_values();
    ast::Vector<unsigned> x(model);
    ast::Vector<int> low(cells);
    ast::Vector<unsigned char> high(cells);
    for (unsigned step = 0; step < steps; ++step) {
      ast::Vector<Halves> dropped(cells);
      ast::Map(halved).on(kind)(dropped, x);
      ast::Map(halved).on(kind)(ast::outputs(low, high), x);
      ast::Map(joined).on(kind)(x, dropped, low, high);
    }
    std::vector<unsigned char> last_high(cells);
    for (unsigned step = 0; step < steps; ++step)
      for (size_t i = 0; i < cells; ++i) {
        const Halves halves = halved(model[i]);
        model[i] = joined(halves, static_cast<int>(halves.low), last_high[i] = halves.high);
      }
    check_elements(x, model);
    check_elements(high, last_high);
  });
}

BOOST_AUTO_TEST_CASE(a_map_may_overwrite_what_the_stencil_before_it_reads) {
  on_each_device([](Device kind) {
    std::vector<unsigned> model = first_values();
    auto now = filled(ast::Matrix<unsigned>(rows, columns), model);
    ast::Matrix<unsigned> next(rows, columns);
    // An odd and an even number of steps end in different buffers.
    for (const unsigned count : {steps, steps, 15U, 14U}) {
      std::vector<unsigned> model_next;
      for (unsigned step = 0; step < count; ++step) {
        ast::MapOverlap(around).radius(1, 1).edge(ast::Edge::Cyclic).on(kind).name("gather")(next, now);
        ast::Map(salted).on(kind).name("overwrite")(now, next, step);
      }
      for (unsigned step = 0; step < count; ++step) {
        model_next = around_all(model);
        model = tabulate(cells, [&](size_t i) { return salted(model_next[i], step); });
      }
      check_elements(now, model);
      check_elements(next, model_next);
    }
    BOOST_TEST(ast::report().at("gather").fused_with == std::vector<std::string>{"overwrite"});
    BOOST_TEST(ast::report().at("gather").not_fused == "one of them uses what the other writes at other positions");
  });
}

BOOST_AUTO_TEST_CASE(a_fold_that_returns_its_value_keeps_the_order_of_what_a_stencil_gives_it) {
  on_each_device([](Device kind) {
    std::vector<unsigned> model = first_values();
    auto now = filled(ast::Matrix<unsigned>(rows, columns), model);
    ast::Matrix<unsigned> next(rows, columns);
    for (unsigned step = 0; step < steps; ++step) {
      ast::MapOverlap(around).radius(1, 1).edge(ast::Edge::Cyclic).on(kind)(next, now);
      const Affine all = ast::MapReduce(as_affine, composed).on(kind)(next);
      swap(now, next);
      model = around_all(model);
      Affine expected{1, 0};
      for (const unsigned value : model) expected = composed(expected, as_affine(value));
      BOOST_TEST(all.shift == expected.shift);
    }
    check_elements(now, model);
  });
}

BOOST_AUTO_TEST_CASE(a_store_is_kept_if_a_later_call_overwrites_only_part_of_it) {
  on_each_device([](Device kind) {
    const std::vector<unsigned> values = first_values();
    const ast::Vector<unsigned> x(values);
    std::vector<ast::Vector<unsigned>> middles(steps, ast::Vector<unsigned>(cells));
    ast::Vector<unsigned> y(cells);
    for (ast::Vector<unsigned>& middle : middles) {
      ast::Map(salted).on(kind)(middle, x, 1U);
      ast::Map(salted).on(kind)(y, middle, 2U);
      ast::Map(salted).on(kind)(ast::slice(middle, 0, 100), ast::slice(y, 5, 100), 3U);
    }
    for (const ast::Vector<unsigned>& middle : middles)
      check_elements(middle, tabulate(cells, [&](size_t i) {
                       return i < 100 ? salted(salted(salted(values[i + 5], 1), 2), 3) : salted(values[i], 1);
                     }));
  });
}

BOOST_AUTO_TEST_CASE(one_kernel_serves_slices_at_any_offset_and_stores_to_wrapped_memory) {
  on_each_device([](Device kind) {
    const std::vector<unsigned> values = first_values();
    const ast::Vector<unsigned> x(values);
    ast::Vector<unsigned> y(100);
    for (size_t step = 0; step < steps; ++step) {
      const size_t offset = step / 3;
      std::vector<unsigned> memory(100);
      {
        auto middle = ast::wrap(memory);
        ast::Map(salted).on(kind)(middle, ast::slice(x, offset, 100), 1U);
        ast::Map(salted).on(kind)(y, middle, 2U);
      }
      BOOST_TEST(memory == tabulate(100, [&](size_t i) { return salted(values[offset + i], 1); }));
    }
  });
}

BOOST_AUTO_TEST_SUITE_END()
