// How often the Reader's loops turn.
#include "src/features/reader.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace asterism::detail::features {
namespace {

// Compilers unroll loops of so many turns, if literals fix them.
constexpr double most_unrolled_turns = 16;
// Enough for a counter that doubles or halves.
constexpr int most_uneven_turns = 70;
constexpr double most_turns = 0x1p40;

// GCC vectorises around one loop of a literal length, if that has none of these: loads, branches and further loops.
double obstacles_in(const Features& features) {
  const auto loads = std::span(features.operations).subspan(static_cast<std::size_t>(Operation::NearLoad));
  return std::reduce(loads.begin(), loads.end(), features[Operation::Branch] + features[Operation::Turn]);
}

} // namespace

void Reader::refuse_loop() const {
  throw Unknowable{"the length of a loop in " + std::string(cursor().definition->name) +
                   " cannot be told from its head"};
}

void Reader::loop(bool has_three_parts) {
  Cursor& at = cursor();
  if (mode_ == Mode::RunHead) refuse_loop();
  const std::size_t outer_variables = frame_->variables.size();
  at.expect("(");
  if (has_three_parts) statement();
  Loop loop{.condition = at, .step = {}, .body = {}};
  if (has_three_parts) {
    while (!at.accept(";")) at.take();
    loop.step = at;
  }
  at.skip_past("(", ")");
  loop.body = at;

  const Temporarily loops(frame_->loops, frame_->loops + 1);
  if (is_dead()) {
    statement();
  } else {
    const Temporarily nesting(nesting_, nesting_ + 1);
    survey(loop);
    if (mode_ == Mode::Survey) {
      run_part(loop.condition);
      run_part(loop.step);
    } else {
      const std::optional<double> turns = count_turns(loop);
      if (!turns) refuse_loop();
      const bool is_literal =
          std::ranges::all_of(counters_, [](const Counter& counter) { return counter.place->sources == 0; });
      run_body(loop, *turns, is_literal);
    }
  }
  frame_->variables.resize(outer_variables);
}

void Reader::survey(const Loop& loop) {
  const Temporarily mode(mode_, Mode::Survey);
  const Temporarily weight(tally_->weight, 0);
  cursor() = loop.body;
  statement();
}

Value Reader::run_part(const Cursor& part) {
  if (part.has_ended() || part.is_at(";") || part.is_at(")")) return {};
  const Temporarily place(cursor(), part);
  return expression().value;
}

// It leaves each counter at its end, with the sources of the condition.
std::optional<double> Reader::count_turns(const Loop& loop) {
  const Temporarily mode(mode_, Mode::RunHead);
  const Temporarily weight(tally_->weight, 0);
  counters_.clear();
  std::vector<double> strides;
  for (int turns = 0; turns < most_uneven_turns; ++turns) {
    const Value goes_on = run_part(loop.condition);
    if (!goes_on.number) return std::nullopt;
    for (const Counter& counter : counters_) counter.place->sources |= goes_on.sources;
    if (goes_on.number == 0.0) return turns;
    run_part(loop.step);
    // Counters that have made three equal strides are taken to go on like that.
    const std::vector<double> before = std::exchange(strides, {});
    for (const Counter& counter : counters_)
      strides.push_back((counter.place->number.value_or(NAN) - counter.first) / (turns + 1));
    const auto are_alike = [](double a, double b) { return std::abs(a - b) <= 1e-9 * std::abs(a); };
    if (turns == 2 && std::ranges::equal(before, strides, are_alike)) return search_for_the_end(loop, turns + 1);
  }
  return std::nullopt;
}

std::optional<double> Reader::search_for_the_end(const Loop& loop, double strides_so_far) {
  std::vector<double> strides;
  strides.reserve(counters_.size());
  for (const Counter& counter : counters_)
    strides.push_back((counter.place->number.value_or(NAN) - counter.first) / strides_so_far);
  const auto goes_on_after = [&](double turns) {
    for (std::size_t index = 0; index < strides.size(); ++index)
      counters_[index].place->number = counters_[index].first + turns * strides[index];
    return run_part(loop.condition).number != 0.0;
  };
  double low = strides_so_far - 1;
  double high = 16;
  while (goes_on_after(high)) {
    if (high > most_turns) return std::nullopt;
    low = high;
    high *= 16;
  }
  while (high - low > 1) {
    const double middle = std::floor((low + high) / 2);
    (goes_on_after(middle) ? low : high) = middle;
  }
  goes_on_after(high);
  return high;
}

void Reader::run_body(const Loop& loop, double turns, bool is_literal) {
  const std::vector<Counter> counters = counters_;
  std::vector<Value> at_the_end;
  for (const auto& [place, first] : counters) {
    at_the_end.push_back(*place);
    // The middle turn stands for all, which is exact where an inner loop's length follows the counter.
    if (place->number) place->number = std::lerp(first, *place->number, (turns - 1) / 2 / std::max(turns, 1.0));
    place->sources |= from_counters;
  }
  const Temporarily weight(tally_->weight, tally_->weight * turns);
  const Temporarily chain(longest_chain_, 0);
  const double all_turns = tally_->weight;
  const Temporarily aside(frame_->is_aside, frame_->is_aside);
  const Temporarily guard(frame_->guard, std::nullopt);
  const double obstacles_before = obstacles_in(tally_->features);
  cursor() = loop.body;
  statement();
  refuse_if_much_was_guarded();
  tally_->weight = all_turns;
  if (!is_literal || turns > most_unrolled_turns) {
    if (!is_literal || obstacles_in(tally_->features) > obstacles_before) tally_->forbid_vectors();
    tally_->count(Operation::Turn);
  } else {
    tally_->note_short_loop();
  }
  tally_->count(Operation::Chain, longest_chain_);
  for (std::size_t index = 0; index < counters.size(); ++index) counters[index].place->take(at_the_end[index]);
}

} // namespace asterism::detail::features
