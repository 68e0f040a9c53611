#include "src/cluster/holdings.hpp"

#include <tuple>

namespace asterism::detail {

void join_moves(std::vector<Move>& moves) {
  std::ranges::sort(moves, {},
                    [](const Move& move) { return std::tuple(move.is_outward, move.peer, move.bytes.first); });
  std::vector<Move> joined;
  for (const Move& move : moves) {
    if (!joined.empty() && joined.back().is_outward == move.is_outward && joined.back().peer == move.peer &&
        joined.back().bytes.last == move.bytes.first)
      joined.back().bytes.last = move.bytes.last;
    else joined.push_back(move);
  }
  moves = std::move(joined);
}

bool Holdings::Holders::include(std::size_t rank) const {
  return is_everyone || writer == rank || std::ranges::binary_search(readers, rank);
}

Holdings::Holdings(std::size_t bytes, std::size_t own, std::size_t ranks)
    : stretches_(std::make_shared<Stretches>(Stretches{{bytes, {.is_everyone = true}}})), own_(own), ranks_(ranks) {}

Holdings::Stretches::iterator Holdings::cut_at(std::size_t byte) {
  const auto after = stretches_->upper_bound(byte);
  if (byte > 0 && after != stretches_->end()) stretches_->try_emplace(after, byte, after->second);
  return after;
}

template <class Change>
void Holdings::change(ByteRange bytes, const Change& of_stretch) {
  if (bytes.size() == 0) return;
  if (stretches_.use_count() > 1) stretches_ = std::make_shared<Stretches>(*stretches_);
  const auto end = cut_at(bytes.last);
  auto stretch = cut_at(bytes.first);
  const auto join_with_earlier = [&] {
    if (stretch != stretches_->begin() && std::prev(stretch)->second == stretch->second)
      stretches_->erase(std::prev(stretch));
  };
  for (std::size_t first = bytes.first; stretch != end; first = stretch++->first) {
    of_stretch(ByteRange{first, stretch->first}, stretch->second);
    join_with_earlier();
  }
  if (stretch != stretches_->end()) join_with_earlier();
}

template <class Test>
bool Holdings::all_of(ByteRange bytes, const Test& test) const {
  return bytes.size() == 0 ||
         std::all_of(stretches_->upper_bound(bytes.first), std::next(stretches_->lower_bound(bytes.last)),
                     [&](const auto& stretch) { return test(stretch.second); });
}

void Holdings::bring(std::size_t rank, ByteRange bytes, std::vector<Move>& moves) {
  if (all_of(bytes, [&](const Holders& holders) { return holders.include(rank); })) return;
  change(bytes, [&](ByteRange stretch, Holders& holders) {
    if (holders.include(rank)) return;
    if (rank == own_) moves.push_back({false, holders.writer, stretch});
    if (holders.writer == own_) moves.push_back({true, rank, stretch});
    holders.readers.insert(std::ranges::upper_bound(holders.readers, rank), rank);
  });
}

void Holdings::bring_to_all(ByteRange bytes, std::vector<Move>& moves) {
  change(bytes, [&](ByteRange stretch, Holders& holders) {
    if (!holders.include(own_)) moves.push_back({false, holders.writer, stretch});
    for (std::size_t rank = 0; !holders.is_everyone && holders.writer == own_ && rank < ranks_; ++rank)
      if (!holders.include(rank)) moves.push_back({true, rank, stretch});
    holders = {.is_everyone = true};
  });
}

void Holdings::give(std::size_t rank, ByteRange bytes) {
  const Holders alone{rank};
  if (all_of(bytes, [&](const Holders& holders) { return holders == alone; })) return;
  change(bytes, [&](ByteRange /*stretch*/, Holders& holders) { holders = alone; });
}

void Holdings::drop_copies(std::size_t rank) {
  change({0, stretches_->rbegin()->first},
         [&](ByteRange /*bytes*/, Holders& holders) { std::erase(holders.readers, rank); });
}

bool Holdings::has(ByteRange bytes) const {
  return all_of(bytes, [&](const Holders& holders) { return holders.include(own_); });
}

bool Holdings::has_alone(ByteRange bytes) const {
  return all_of(bytes, [&](const Holders& holders) { return holders == Holders{own_}; });
}

std::vector<ByteRange> Holdings::lacking() const {
  std::vector<ByteRange> ranges;
  std::size_t first = 0;
  for (const auto& [last, holders] : *stretches_) {
    if (!holders.include(own_)) {
      if (ranges.empty() || ranges.back().last != first) ranges.push_back({first, first});
      ranges.back().last = last;
    }
    first = last;
  }
  return ranges;
}

} // namespace asterism::detail
