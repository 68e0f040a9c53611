#include "support/shares.hpp"

#include "src/cluster/forced_shares.hpp"

#include <asterism/cluster.hpp>

#include <boost/test/unit_test.hpp>

#include <cstdlib>
#include <random>

using asterism::detail::force_shares;

namespace {

// With ASTERISM_TEST_RANDOM_SHARES, one call in three gets new shares, some of which are 0.
class RandomShares {
public:
  void setup() {
    if (is_wanted_) force_shares([this] { return next(); });
  }

  void teardown() const {
    force_shares({});
    if (is_wanted_) BOOST_TEST(changes_ > 100U);
  }

private:
  std::vector<double> next() {
    if (engine_() % 3 != 0) return {};
    ++changes_;
    std::vector<double> shares(asterism::cluster::size());
    for (double& share : shares) share = static_cast<double>(engine_() % 8);
    shares[engine_() % shares.size()] += 1;
    return shares;
  }

  bool is_wanted_ = std::getenv("ASTERISM_TEST_RANDOM_SHARES") != nullptr; // NOLINT(concurrency-mt-unsafe)
  std::mt19937 engine_{1};
  std::size_t changes_ = 0;
};

} // namespace

BOOST_TEST_GLOBAL_FIXTURE(RandomShares);

KeepsRowsAtHome::KeepsRowsAtHome() : before_(force_shares([] { return std::vector<double>(); })) {}

KeepsRowsAtHome::~KeepsRowsAtHome() { force_shares(std::move(before_)); }
