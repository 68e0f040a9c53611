#include "support/harness.hpp"

#include <asterism/map_overlap.hpp>
#include <asterism/tensor.hpp>

#include <random>

using ast::Edge;
using std::size_t;

namespace {

constexpr std::array all_edges{Edge::Duplicate, Edge::Cyclic, Edge::Pad, Edge::Reflect, Edge::None};
constexpr unsigned pad = 77;
constexpr unsigned unwritten = 12345;

// A hash of the whole window in reading order, so that any misplaced neighbour shows.
ASTERISM_FUNCTION(unsigned, hash1, (ast::Region1D<unsigned> r), {
  unsigned hash = 0;
  for (int i = -r.radius[0]; i <= r.radius[0]; ++i) hash = 31 * hash + r(i);
  return hash;
});
ASTERISM_FUNCTION(unsigned, hash2, (const ast::Region2D<uint32_t>& r), {
  unsigned hash = 0;
  for (int i = -r.radius[0]; i <= r.radius[0]; ++i)
    for (int j = -r.radius[1]; j <= r.radius[1]; ++j) hash = 31 * hash + r(i, j);
  return hash;
});
ASTERISM_FUNCTION(unsigned, hash3, (ast::Region3D<unsigned int> r), {
  unsigned hash = 0;
  for (int i = -r.radius[0]; i <= r.radius[0]; ++i)
    for (int j = -r.radius[1]; j <= r.radius[1]; ++j)
      for (int k = -r.radius[2]; k <= r.radius[2]; ++k) hash = 31 * hash + r(i, j, k);
  return hash;
});
ASTERISM_FUNCTION(unsigned, hash4, (ast::Region4D<unsigned> r), {
  unsigned hash = 0;
  for (int i = -r.radius[0]; i <= r.radius[0]; ++i)
    for (int j = -r.radius[1]; j <= r.radius[1]; ++j)
      for (int k = -r.radius[2]; k <= r.radius[2]; ++k)
        for (int l = -r.radius[3]; l <= r.radius[3]; ++l) hash = 31 * hash + r(i, j, k, l);
  return hash;
});

struct Axis {
  long extent, radius;
  Edge edge;

  // The edge rules, stated apart from the library's. -1 is the pad.
  [[nodiscard]] long resolve(long index) const {
    while (index < 0 || index >= extent) {
      if (edge == Edge::Pad) return -1;
      if (edge == Edge::Cyclic) index += index < 0 ? extent : -extent;
      else if (edge == Edge::Reflect) index = index < 0 ? -1 - index : 2 * extent - 1 - index;
      else index = index < 0 ? 0 : extent - 1;
    }
    return index;
  }
};

class Model {
public:
  explicit Model(std::vector<Axis> axes) : axes_(std::move(axes)) {
    size_t size = 1;
    for (const Axis& axis : axes_) size *= static_cast<size_t>(axis.extent);
    for (const int value : random_ints(size, 1, 1 << 30)) input_.push_back(static_cast<unsigned>(value));
  }

  [[nodiscard]] const std::vector<unsigned>& input() const { return input_; }

  [[nodiscard]] std::vector<unsigned> output(bool in_place) const {
    return tabulate(input_.size(), [&](size_t flat) {
      std::vector<long> at(axes_.size());
      long rest = static_cast<long>(flat);
      for (size_t index = axes_.size(); index-- > 0; rest /= axes_[index].extent) {
        const Axis& axis = axes_[index];
        at[index] = rest % axis.extent;
        if (axis.edge == Edge::None && (at[index] < axis.radius || at[index] + axis.radius >= axis.extent))
          return in_place ? input_[flat] : unwritten;
      }
      return hash_window(at, 0, 0, 0);
    });
  }

private:
  [[nodiscard]] unsigned hash_window(const std::vector<long>& at, size_t index, long flat, unsigned hash) const {
    if (index == axes_.size()) return 31 * hash + (flat < 0 ? pad : input_[static_cast<size_t>(flat)]);
    const Axis& axis = axes_[index];
    for (long offset = -axis.radius; offset <= axis.radius; ++offset) {
      const long resolved = axis.resolve(at[index] + offset);
      hash = hash_window(at, index + 1, flat < 0 || resolved < 0 ? -1 : flat * axis.extent + resolved, hash);
    }
    return hash;
  }

  std::vector<Axis> axes_;
  std::vector<unsigned> input_;
};

template <class Container, class Stencil>
void check_against(const Model& model, const Container& blank, const Stencil& stencil) {
  const auto expected = model.output(false);
  const auto expected_in_place = model.output(true);
  for_each_cut(blank.size(), [&] {
    Container in = filled(blank, model.input());
    Container out = blank;
    stencil.pad(pad)(out, in);
    stencil.pad(pad)(in, in);
    check_elements(out, expected);
    check_elements(in, expected_in_place);
  });
}

template <class Container, class F, class... Axes>
void check_stencil(const F& function, const Axes&... axes) {
  std::ostringstream context;
  ((context << " [extent " << axes.extent << ", radius " << axes.radius << ", edge " << static_cast<int>(axes.edge)
            << "]"),
   ...);
  BOOST_TEST_CONTEXT(context.str()) {
    check_against(Model({axes...}), Container(static_cast<size_t>(axes.extent)..., unwritten),
                  ast::MapOverlap(function).radius(axes.radius...).edge(axes.edge...));
  }
}

class RandomAxes {
public:
  explicit RandomAxes(unsigned seed) : engine_(seed) {}

  Axis operator()(long most_extent, long most_radius) {
    return {between(1, most_extent), between(0, most_radius), all_edges[static_cast<size_t>(between(0, 4))]};
  }

private:
  long between(long least, long most) { return std::uniform_int_distribution(least, most)(engine_); }

  std::mt19937 engine_;
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(map_overlap, UsesEveryDevice)

ASTERISM_FUNCTION(int, window_sum, (ast::Region1D<int> r), {
  int sum = 0;
  for (int i = -r.radius[0]; i <= r.radius[0]; ++i) sum += r(i);
  return sum;
});

BOOST_AUTO_TEST_CASE(a_radius_wider_than_the_array) {
  for_each_cut(3, [] {
    const ast::Vector<int> in{1, 2, 3};
    ast::Vector<int> out(3);
    const auto sum = ast::MapOverlap(window_sum).radius(4);
    sum.edge(Edge::Cyclic)(out, in);
    check_elements(out, {18, 18, 18});
    sum(out, in);
    check_elements(out, {16, 18, 20});
    sum.edge(Edge::Pad)(out, in);
    check_elements(out, {6, 6, 6});
    ast::Vector<int> none;
    sum(none, none);
  });
}

BOOST_AUTO_TEST_CASE(one_axis) {
  for (const Edge edge : all_edges)
    for (const Axis axis :
         {Axis{1, 2, edge}, {5, 5, edge}, {4, 19, edge}, {20, 0, edge}, {30, 3, edge}, {20011, 2, edge}})
      check_stencil<ast::Vector<unsigned>>(hash1, axis);
}

BOOST_AUTO_TEST_CASE(two_axes) {
  for (const Edge edge : all_edges) check_stencil<ast::Matrix<unsigned>>(hash2, Axis{75, 2, edge}, Axis{301, 1, edge});
  check_stencil<ast::Matrix<unsigned>>(hash2, Axis{700, 1, Edge::Cyclic}, Axis{512, 1, Edge::Reflect});
  for (const Edge edge : all_edges) check_stencil<ast::Matrix<unsigned>>(hash2, Axis{21, 1, edge}, Axis{400, 2, edge});
  RandomAxes random(2);
  for (int trial = 0; trial < 20; ++trial) {
    const Axis rows = random(trial % 2 == 0 ? 6 : 40, 8);
    check_stencil<ast::Matrix<unsigned>>(hash2, rows, random(9, 4));
  }
}

BOOST_AUTO_TEST_CASE(three_axes) {
  for (const Edge edge : all_edges)
    check_stencil<ast::Tensor3<unsigned>>(hash3, Axis{19, 1, edge}, Axis{7, 1, edge}, Axis{101, 1, edge});
  check_stencil<ast::Tensor3<unsigned>>(hash3, Axis{5, 1, Edge::Pad}, Axis{150, 1, Edge::Cyclic},
                                        Axis{300, 0, Edge::Pad});
  for (const Edge edge : all_edges)
    check_stencil<ast::Tensor3<unsigned>>(hash3, Axis{9, 1, edge}, Axis{19, 1, edge}, Axis{200, 1, edge});
  RandomAxes random(3);
  for (int trial = 0; trial < 10; ++trial) {
    const std::array axes{random(12, 3), random(4, 3), random(6, 2)};
    check_stencil<ast::Tensor3<unsigned>>(hash3, axes[0], axes[1], axes[2]);
  }
}

// On CPUs these have edges that take several windows, or a radius too large for any.
BOOST_AUTO_TEST_CASE(long_edges_thin_shapes_and_wide_radii) {
  for (const Edge edge : all_edges) {
    check_stencil<ast::Matrix<unsigned>>(hash2, Axis{9001, 1, edge}, Axis{3, 1, edge});
    check_stencil<ast::Matrix<unsigned>>(hash2, Axis{3, 1, edge}, Axis{9001, 1, edge});
  }
  check_stencil<ast::Matrix<unsigned>>(hash2, Axis{20011, 2, Edge::Reflect}, Axis{1, 1, Edge::Pad});
  check_stencil<ast::Matrix<unsigned>>(hash2, Axis{5, 0, Edge::Pad}, Axis{650, 300, Edge::Cyclic});
  check_stencil<ast::Matrix<unsigned>>(hash2, Axis{610, 300, Edge::Pad}, Axis{9, 0, Edge::Pad});
  check_stencil<ast::Tensor3<unsigned>>(hash3, Axis{20, 4, Edge::Cyclic}, Axis{70, 0, Edge::Pad},
                                        Axis{45, 4, Edge::Reflect});
  check_stencil<ast::Tensor3<unsigned>>(hash3, Axis{11, 4, Edge::Pad}, Axis{27, 4, Edge::Duplicate},
                                        Axis{70, 0, Edge::Pad});
}

BOOST_AUTO_TEST_CASE(four_axes) {
  for (const Edge edge : all_edges)
    check_stencil<ast::Tensor4<unsigned>>(hash4, Axis{10, 1, edge}, Axis{3, 1, edge}, Axis{4, 1, edge},
                                          Axis{edge < Edge::Pad ? 70 : 200, 1, edge});
  RandomAxes random(4);
  for (int trial = 0; trial < 10; ++trial) {
    const std::array axes{random(9, 2), random(3, 1), random(4, 2), random(5, 1)};
    check_stencil<ast::Tensor4<unsigned>>(hash4, axes[0], axes[1], axes[2], axes[3]);
  }
}

BOOST_AUTO_TEST_CASE(along_rows_and_columns) {
  const ast::Matrix<unsigned> blank(23, 400, unwritten);
  for (const Edge edge : all_edges) {
    const long radius = edge < Edge::Pad ? 3 : 2;
    const auto stencil = ast::MapOverlap(hash1).radius(radius).edge(edge);
    check_against(Model({{23, 0, edge}, {400, radius, edge}}), blank, stencil.along_rows());
    check_against(Model({{23, radius, edge}, {400, 0, edge}}), blank, stencil.along_cols());
  }
}

ASTERISM_FUNCTION(double, star, (ast::Region2D<double> wide, ast::Region2D<float> narrow),
                  { return wide(0, -1) + 2 * wide(0, 1) + 4 * wide(-1, 0) + 8 * wide(1, 1) + narrow(0, 1); });

BOOST_AUTO_TEST_CASE(constant_offsets_on_elements_of_two_sizes) {
  constexpr size_t rows = 11;
  constexpr size_t cols = 270;
  const auto values = random_ints(rows * cols, 5);
  const auto at = [&](size_t row, size_t col) { return row < rows && col < cols ? values[row * cols + col] : 9.0; };
  const auto expected = tabulate(values.size(), [&](size_t flat) {
    const size_t i = flat / cols;
    const size_t j = flat % cols;
    return at(i, j - 1) + 2 * at(i, j + 1) + 4 * at(i - 1, j) + 8 * at(i + 1, j + 1) + at(i, (j + 1) % cols);
  });
  const auto floats = filled(ast::Matrix<float>(rows, cols), values);
  for_each_cut(values.size(), [&] {
    auto doubles = filled(ast::Matrix<double>(rows, cols), values);
    ast::MapOverlap(star).radius(1, 1).edge(Edge::Pad).pad(9)(doubles, doubles,
                                                              ast::region(floats).radius(0, 1).edge(Edge::Cyclic));
    check_elements(doubles, expected);
  });
}

ASTERISM_FUNCTION(unsigned, blend, (ast::Region2D<unsigned> a, ast::Region2D<unsigned> b, unsigned c, ast::Index2D at),
                  { return hash2(a) + 3 * hash2(b) + c + (unsigned)at.col; });

BOOST_AUTO_TEST_CASE(further_regions_have_their_own_radii_and_edges) {
  const Model first({{30, 1, Edge::Reflect}, {70, 2, Edge::Reflect}});
  const Model second({{30, 4, Edge::Cyclic}, {70, 1, Edge::Pad}});
  const auto a = first.output(false);
  const auto b = second.output(false);
  for_each_cut(a.size(), [&] {
    const auto in = filled(ast::Matrix<unsigned>(30, 70), first.input());
    ast::Matrix<unsigned> out(30, 70, 5);
    ast::MapOverlap(blend).radius(1, 2).edge(Edge::Reflect)(
        out, in, ast::region(in).radius(4, 1).edge(Edge::Cyclic, Edge::Pad).pad(pad), out, ast::indices(30, 70));
    check_elements(out,
                   tabulate(a.size(), [&](size_t i) { return a[i] + 3 * b[i] + 5 + static_cast<unsigned>(i % 70); }));
  });
}

BOOST_AUTO_TEST_SUITE_END()
