// The ranks' records of who has what, against ranks on paper that really pass bytes.
#include "src/cluster/known_changes.hpp"
#include "src/runtime/partition.hpp"

#include <boost/test/unit_test.hpp>

#include <random>

using namespace asterism::detail;
using std::size_t;

namespace {

class PaperRanks {
public:
  static constexpr size_t bytes = 40;

  explicit PaperRanks(size_t count) : memories_(count, std::vector<int>(bytes)), truth_(bytes) {
    for (size_t rank = 0; rank < count; ++rank) records_.emplace_back(bytes, rank, count);
  }

  // A rank past the last stands for all.
  void read(size_t reader, ByteRange range) {
    std::vector<std::vector<Move>> moves(records_.size());
    for (size_t rank = 0; rank < records_.size(); ++rank) {
      if (reader == records_.size()) records_[rank].bring_to_all(range, moves[rank]);
      else records_[rank].bring(reader, range, moves[rank]);
      join_moves(moves[rank]);
    }
    for (size_t rank = 0; rank < records_.size(); ++rank)
      for (const Move& move : moves[rank]) carry_out(rank, move, moves[move.peer]);
    for (size_t rank = 0; rank < records_.size(); ++rank)
      BOOST_REQUIRE(records_[rank].has(range) || (rank != reader && reader < records_.size()));
  }

  void write(size_t writer, ByteRange range) {
    ++version_;
    for (size_t at = range.first; at < range.last; ++at) truth_[at] = memories_[writer][at] = version_;
    for (Holdings& record : records_) record.give(writer, range);
    BOOST_REQUIRE(records_[writer].has_alone(range));
  }

  void check() const {
    for (size_t rank = 0; rank < records_.size(); ++rank) {
      std::vector<bool> is_lacking(bytes);
      for (const ByteRange& range : records_[rank].lacking())
        for (size_t at = range.first; at < range.last; ++at) is_lacking[at] = true;
      for (size_t at = 0; at < bytes; ++at) {
        BOOST_REQUIRE(records_[rank].has({at, at + 1}) == (memories_[rank][at] == truth_[at]));
        BOOST_REQUIRE(is_lacking[at] == (memories_[rank][at] != truth_[at]));
      }
    }
  }

private:
  void carry_out(size_t rank, const Move& move, const std::vector<Move>& of_peer) {
    BOOST_REQUIRE(std::ranges::count(of_peer, Move{!move.is_outward, rank, move.bytes}) == 1);
    for (size_t at = move.bytes.first; !move.is_outward && at < move.bytes.last; ++at) {
      BOOST_REQUIRE(memories_[rank][at] != truth_[at]);
      memories_[rank][at] = memories_[move.peer][at];
    }
  }

  std::vector<Holdings> records_;
  std::vector<std::vector<int>> memories_;
  std::vector<int> truth_;
  int version_ = 0;
};

} // namespace

BOOST_AUTO_TEST_SUITE(holdings)

BOOST_AUTO_TEST_CASE(ranks_agree_on_moves_that_bring_just_what_is_missing) {
  for (const size_t count : {2UL, 3UL, 7UL}) {
    std::mt19937 engine(static_cast<unsigned>(count));
    PaperRanks ranks(count);
    for (int step = 0; step < 1000; ++step) {
      const size_t a = engine() % (PaperRanks::bytes + 1);
      const size_t b = engine() % (PaperRanks::bytes + 1);
      const ByteRange range{std::min(a, b), std::max(a, b)};
      if (engine() % 2 == 0) ranks.write(engine() % count, range);
      else ranks.read(engine() % (count + 1), range);
      ranks.check();
    }
  }
}

BOOST_AUTO_TEST_CASE(a_known_change_has_the_same_outcome_as_a_new_one) {
  constexpr size_t ranks = 5;
  constexpr size_t each = 10;
  size_t worked_out = 0;
  // Odd kinds bring a halo of that width, and even ones give rows that are shifted by as much.
  const auto change_of = [&](size_t kind) {
    return [&, kind](Holdings& holdings, std::vector<Move>& moves) {
      ++worked_out;
      for (size_t rank = 0; rank < ranks; ++rank) {
        const size_t first = rank * each;
        const size_t last = std::min(first + each + kind, ranks * each);
        if (kind % 2 == 1) holdings.bring(rank, {first - std::min(first, kind), last}, moves);
        else holdings.give(rank, {first + kind, last});
      }
    };
  };
  KnownChanges known;
  std::vector<Holdings> plain(3, Holdings(ranks * each, 2, ranks));
  std::vector<Holdings> through_known = plain;
  const auto change_both = [&](size_t container, size_t kind) {
    std::vector<Move> expected;
    std::vector<Move> moves;
    change_of(kind)(plain[container], expected);
    known.apply({kind}, change_of(kind), through_known[container], moves);
    BOOST_REQUIRE(moves == expected);
    for (size_t other = 0; other < plain.size(); ++other)
      BOOST_REQUIRE(!(plain[other] < through_known[other]) && !(through_known[other] < plain[other]));
  };

  constexpr size_t steps = 100;
  for (size_t step = 0; step < steps; ++step) {
    change_both(step % 2, 1);
    change_both(1 - step % 2, 0);
  }
  BOOST_TEST(worked_out <= 2 * steps + 6);

  std::mt19937 engine(1);
  for (int step = 0; step < 20000; ++step) {
    const size_t container = engine() % plain.size();
    change_both(container, engine() % 8);
    if (engine() % 4 != 0) continue;
    const size_t byte = engine() % (ranks * each);
    for (std::vector<Holdings>* all : {&plain, &through_known}) (*all)[container].give(byte % ranks, {byte, byte + 1});
  }
}

BOOST_AUTO_TEST_CASE(borders_follow_the_shares) {
  const std::vector<double> shares{0, 1, 6, 0, 1, 0};
  const Partition partition(shares);
  BOOST_TEST(partition.largest() == 2U);
  for (const size_t rows : {0UL, 1UL, 5UL, 1000UL, 1000003UL, 1UL << 62}) {
    BOOST_TEST((partition.border(0, rows) == 0 && partition.border(shares.size(), rows) == rows));
    for (size_t rank = 0; rank < shares.size(); ++rank) {
      const auto own = static_cast<double>(partition.border(rank + 1, rows) - partition.border(rank, rows));
      const double slack = shares[rank] == 0 ? 0 : 1 + static_cast<double>(rows) / 700;
      BOOST_TEST(std::abs(own - static_cast<double>(rows) * shares[rank] / 8) <= slack);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
