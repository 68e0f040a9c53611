#include "support/chain.hpp"

#include "support/tabulate.hpp"

#include <asterism/arguments.hpp>
#include <asterism/by_key.hpp>
#include <asterism/detail/testing.hpp>
#include <asterism/farm.hpp>
#include <asterism/map.hpp>
#include <asterism/map_overlap.hpp>
#include <asterism/map_reduce.hpp>
#include <asterism/operators.hpp>
#include <asterism/portable.hpp>
#include <asterism/reduce.hpp>
#include <asterism/scan.hpp>
#include <asterism/vector.hpp>

#include <numeric>
#include <random>

namespace ast = asterism;
using std::size_t;

namespace {

ASTERISM_FUNCTION(unsigned, mix, (unsigned a, unsigned b, unsigned salt), { return 3 * a + (b ^ salt); });
ASTERISM_FUNCTION(unsigned, gather, (size_t i, ast::Vec<unsigned> v, size_t stride),
                  { return v(i * stride % v.size); });
ASTERISM_FUNCTION(unsigned, ends, (ast::Region1D<unsigned> r), { return r(-r.radius[0]) + 5 * r(r.radius[0]); });
ASTERISM_FUNCTION(void, by_remainder, (ast::Emitter<unsigned, unsigned> emit, unsigned value, unsigned keys),
                  { emit(value % keys, value); });

class Chain {
public:
  Chain(unsigned seed, size_t size) : engine_(seed), size_(size) {
    for (size_t index = 0; index < count; ++index) {
      model_[index] = tabulate(size, [&](size_t) { return static_cast<unsigned>(engine_()); });
      vectors_[index] = ast::Vector<unsigned>(model_[index]);
    }
  }

  int run(int steps) {
    for (int step = 0; step < steps; ++step) {
      if (below(4) == 0)
        ast::detail::force_cut({below(2) == 0 ? 0 : size_ / (1 + below(9)) + 1, below(2) == 0, false, below(3) == 0, 0,
                                below(2) == 0 ? 0 : 1 + below(6), below(2) == 0 ? 0 : size_ / 2});
      const size_t to = below(count);
      const size_t from = below(count);
      take_step(to, from);
    }
    ast::detail::force_cut({});
    for (size_t index = 0; index < count; ++index) expect(vectors_[index].to_vector() == model_[index]);
    return mismatches_;
  }

private:
  static constexpr size_t count = 4;

  size_t below(size_t limit) { return engine_() % limit; }
  void expect(bool holds) { mismatches_ += holds ? 0 : 1; }

  void take_step(size_t to, size_t from) {
    ast::Vector<unsigned>& out = vectors_[to];
    const ast::Vector<unsigned>& in = vectors_[from];
    std::vector<unsigned>& expected = model_[to];
    const std::vector<unsigned> old = model_[from];
    const size_t number = below(size_);
    const auto salt = static_cast<unsigned>(number);
    switch (below(13)) {
    case 0:
    case 1:
      ast::Map(mix)(out, in, out, salt);
      expected = tabulate(size_, [&](size_t i) { return mix(old[i], expected[i], salt); });
      break;
    case 2:
      ast::Map(gather)(out, ast::indices(size_), ast::whole(in), number);
      expected = tabulate(size_, [&](size_t i) { return old[i * number % size_]; });
      break;
    case 3: stencil(out, in, expected, old); break;
    case 4:
      ast::Scan(std::plus<>{}).exclusive(salt)(out, in);
      std::exclusive_scan(old.begin(), old.end(), expected.begin(), salt);
      break;
    case 5: expect(ast::Reduce(std::plus<>{})(in) == std::reduce(old.begin(), old.end())); break;
    case 6: expect(in.read()[number] == old[number]); break;
    case 7: out.write()[number] = expected[number] = salt; break;
    case 8:
      out = in;
      expected = old;
      break;
    case 9:
      expect(ast::MapReduce(mix, ast::maximum)(in, out, salt) ==
             std::ranges::max(tabulate(size_, [&](size_t i) { return mix(old[i], expected[i], salt); })));
      break;
    case 10: {
      const auto [sum, most] =
          ast::farm([&] { return ast::Reduce(std::plus<>{})(in); }, [&] { return ast::Reduce(ast::maximum)(out); });
      expect(sum == std::reduce(old.begin(), old.end()) && most == std::ranges::max(expected));
      break;
    }
    case 11: fold_by_key(in, old); break;
    default: swap(out, vectors_[from]); swap(expected, model_[from]);
    }
  }

  void stencil(ast::Vector<unsigned>& out, const ast::Vector<unsigned>& in, std::vector<unsigned>& expected,
               const std::vector<unsigned>& old) {
    const size_t radius = below(below(2) == 0 ? 3 : size_);
    const bool cyclic = below(2) == 0;
    ast::MapOverlap(ends).radius(radius).edge(cyclic ? ast::Edge::Cyclic : ast::Edge::None)(out, in);
    for (size_t i = 0; i < size_; ++i)
      if (cyclic || (i >= radius && i + radius < size_))
        expected[i] = old[(i + size_ - radius) % size_] + 5 * old[(i + radius) % size_];
  }

  void fold_by_key(const ast::Vector<unsigned>& in, const std::vector<unsigned>& old) {
    const auto keys = static_cast<unsigned>(1 + below(50));
    ast::Vector<unsigned> totals(keys);
    std::vector<unsigned> expected(keys);
    ast::MapReduceByKey(by_remainder, std::plus<>{}).into(totals, in, keys);
    for (const unsigned value : old) expected[value % keys] += value;
    expect(totals.to_vector() == expected);
  }

  std::mt19937 engine_;
  size_t size_;
  std::array<ast::Vector<unsigned>, count> vectors_;
  std::array<std::vector<unsigned>, count> model_;
  int mismatches_ = 0;
};

} // namespace

int run_chain(unsigned seed, size_t size, int steps) { return Chain(seed, size).run(steps); }
