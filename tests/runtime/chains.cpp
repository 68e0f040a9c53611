// Seeded chains of calls, cuts and host views, against a sequential model.
#include "support/harness.hpp"

#include <asterism/detail/testing.hpp>

#include <future>
#include <numeric>
#include <random>

using std::size_t;

namespace {

ASTERISM_FUNCTION(unsigned, mix, (unsigned a, unsigned b, unsigned salt), { return 3 * a + (b ^ salt); });
ASTERISM_FUNCTION(unsigned, gather, (size_t i, ast::Vec<unsigned> v, size_t stride),
                  { return v(i * stride % v.size); });
ASTERISM_FUNCTION(unsigned, ends, (ast::Region1D<unsigned> r), { return r(-r.radius[0]) + 5 * r(r.radius[0]); });

class Chain {
public:
  Chain(unsigned seed, size_t size) : engine_(seed), size_(size) {
    for (size_t index = 0; index < count; ++index) {
      model_[index] = tabulate(size, [&](size_t) { return static_cast<unsigned>(engine_()); });
      vectors_[index] = ast::Vector<unsigned>(model_[index]);
    }
  }

  // Returns the number of results that differed from the model's.
  int run(int steps) {
    for (int step = 0; step < steps; ++step) {
      if (below(4) == 0)
        ast::detail::force_cut({below(3) == 0 ? 0 : size_ / (1 + below(9)) + 1, below(2) == 0, false, below(3) == 0});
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
    switch (below(10)) {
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

  std::mt19937 engine_;
  size_t size_;
  std::array<ast::Vector<unsigned>, count> vectors_;
  std::array<std::vector<unsigned>, count> model_;
  int mismatches_ = 0;
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(chains, UsesEveryDevice)

BOOST_AUTO_TEST_CASE(on_one_thread) {
  unsigned seed = 0;
  for (const size_t size : {5UL, 97UL, 4099UL, 300007UL})
    BOOST_TEST(Chain(++seed, size).run(200) == 0, "the chain over " << size << " elements matches the model");
}

BOOST_AUTO_TEST_CASE(on_several_threads) {
  std::vector<std::future<int>> threads;
  for (unsigned seed = 10; seed < 14; ++seed)
    threads.push_back(std::async(std::launch::async, [seed] { return Chain(seed, size_t{100} * seed).run(150); }));
  for (auto& mismatches : threads) BOOST_TEST(mismatches.get() == 0);
}

// Each call and view must be one step in a single order, or the elements would drift apart.
BOOST_AUTO_TEST_CASE(threads_that_share_a_container, *on_one_rank) {
  ast::Vector<unsigned> shared(500);
  const auto add_and_look = [&](unsigned seed) {
    bool uniform = true;
    for (unsigned step = 0; step < 40; ++step) {
      ast::detail::force_cut({100 + 37 * ((seed + step / 8) % 5), true});
      ast::Map(std::plus<>{})(shared, shared, 1U);
      if (step % 4 != 0) continue;
      const auto view = shared.write();
      uniform = uniform && std::ranges::count(view, view[0]) == 500;
      for (unsigned& element : view) ++element;
    }
    return uniform;
  };
  std::vector<std::future<bool>> threads;
  for (unsigned seed = 0; seed < 3; ++seed) threads.push_back(std::async(std::launch::async, add_and_look, seed));
  for (auto& uniform : threads) BOOST_TEST(uniform.get());
  check_elements(shared, std::vector(500, 150U));
}

BOOST_AUTO_TEST_SUITE_END()
