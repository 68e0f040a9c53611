#include "src/features/outline.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <locale>
#include <sstream>

namespace asterism::detail::features {
namespace {

// Compilers unroll loops of so many turns, if literals fix them.
constexpr double longest_unrolled_loop = 16;

template <class T>
double number_at(const void* object, double offset) {
  T number{};
  std::memcpy(&number, static_cast<const char*>(object) + static_cast<std::size_t>(offset), sizeof number);
  return static_cast<double>(number);
}

class OutlineReader {
public:
  OutlineReader(Tally& tally, const void* object, std::span<const Value> parameters)
      : tally_(&tally), object_(object), parameters_(parameters), weight_of_call_(tally.weight) {}

  Value read(const char* outline) && {
    std::istringstream lines(outline);
    for (std::string line; std::getline(lines, line);) {
      std::istringstream words(line);
      words.imbue(std::locale::classic());
      char letter = 0;
      words >> letter >> word_ >> detail_;
      type_ = static_cast<Number>(std::string_view("ilfd").find(letter));
      numbers_.clear();
      for (double number = 0; words >> number;) numbers_.push_back(number);
      const double before = tally_->total();
      values_.push_back(word_ == "block" || word_ == "loop" || word_ == "edge" ? how_often() : value());
      if (is_divergent_) tally_->features[Operation::Divergent] += tally_->total() - before;
    }
    tally_->weight = weight_of_call_;
    Value result{.sources = from_data};
    for (const Value& value : values_) result.chain = std::max(result.chain, value.chain);
    result.chain = std::ranges::any_of(parameters_, has_a_chain) ? result.chain : -1;
    return result;
  }

private:
  static bool has_a_chain(const Value& value) { return value.chain >= 0; }

  [[nodiscard]] const Value& at(std::size_t index) const {
    return values_.at(static_cast<std::size_t>(numbers_.at(index)));
  }
  [[nodiscard]] const Value& parameter() const { return parameters_[static_cast<std::size_t>(numbers_.at(0))]; }

  [[nodiscard]] std::vector<Value> from(std::size_t first) const {
    std::vector<Value> values;
    for (std::size_t index = first; index < numbers_.size(); ++index) values.push_back(at(index));
    return values;
  }

  [[nodiscard]] Value mixed(std::span<const Value> values) const {
    Value made{type_};
    for (const Value& value : values) made.merge(value);
    return made;
  }

  Value value() {
    if (word_ == "number") return known(numbers_.at(0), 0, type_);
    if (word_ == "input") return input();
    if (word_ == "state") return known(state(), from_uniforms, type_);
    if (word_ == "member") return member();
    if (word_ == "data") return {type_, from_data};
    if (word_ == "load") tally_->load(parameter().access.value(), from(1));
    if (word_ == "load") return {type_, from_data};
    if (word_ == "binary") return tally_->binary(detail_, at(0), at(1));
    if (word_ == "math") return tally_->math(detail_, from(0)).value_or(mixed(from(0)));
    if (word_ == "select") return choice();
    if (word_ == "counter") return counter();
    if (word_ == "carried") return {type_, from_data, std::nullopt, 0};
    if (word_ == "chain") tally_->count(Operation::Chain, std::max(mixed(from(0)).chain, 0.0));
    if (word_ != "cast") return mixed(from(0));
    Value converted{type_};
    converted.take(at(0));
    return converted;
  }

  [[nodiscard]] Value input() const {
    const Value& whole = parameter();
    const auto word = static_cast<std::size_t>(numbers_.at(1)) / sizeof(std::size_t);
    const bool is_index = whole.sources == from_position && word < whole.members.size();
    const Value& part = is_index ? whole.members[word] : whole;
    return {type_, part.sources, part.members.empty() ? part.number : std::nullopt, part.chain};
  }

  [[nodiscard]] double state() const {
    const double offset = numbers_.at(0);
    if (type_ == Number::Float) return number_at<float>(object_, offset);
    if (type_ == Number::Double) return number_at<double>(object_, offset);
    switch (static_cast<int>(numbers_.at(1))) {
    case 8: return number_at<std::int64_t>(object_, offset);
    case 4: return number_at<std::int32_t>(object_, offset);
    case 2: return number_at<std::int16_t>(object_, offset);
    default: return number_at<std::uint8_t>(object_, offset);
    }
  }

  [[nodiscard]] Value member() const {
    Value accessor = parameter();
    const Value* found = accessor.member(detail_);
    if (found != nullptr && numbers_.size() > 1) {
      const auto axis = static_cast<std::size_t>(at(1).number.value_or(0));
      found = axis < found->members.size() ? &found->members[axis] : nullptr;
    }
    return {type_, from_uniforms, found != nullptr ? found->number : std::nullopt};
  }

  Value choice() {
    Value made = mixed(from(0));
    if (made.varies()) tally_->count(type_ == Number::Double ? Operation::Double : Operation::Integer);
    if (made.varies() && made.is_real()) tally_->count_choice();
    if (const std::optional<double> condition = at(0).number) made.number = at(*condition != 0 ? 1 : 2).number;
    return made;
  }

  // The middle turn stands for all.
  [[nodiscard]] Value counter() const {
    Value made = mixed(from(0));
    made.sources |= from_counters;
    if (at(0).number && at(1).number && at(2).number)
      made.number = *at(0).number + *at(1).number * std::floor(*at(2).number / 2);
    return made;
  }

  // Its sources say whether data decides that.
  Value how_often() {
    if (word_ == "edge") return edge();
    Value times = known(numbers_.empty() ? 1 : 0, 0);
    if (word_ == "loop") times = loop();
    else
      for (const Value& edge : from(0))
        times = known(*times.number + *edge.number, numbers_.size() == 1 ? edge.sources : 0);
    tally_->weight = weight_of_call_ * *times.number;
    is_divergent_ = times.sources != 0;
    if (word_ == "loop" && (at(1).sources != 0 || at(1).number > longest_unrolled_loop)) {
      tally_->count(Operation::Turn);
      tally_->forbid_vectors();
    } else if (word_ == "loop") {
      tally_->note_short_loop();
    }
    return times;
  }

  [[nodiscard]] Value loop() const {
    if (!at(1).number) throw Unknowable{"data decides how long one of its loops is"};
    if (at(0).sources != 0) throw Unknowable{"data decides whether one of its loops runs"};
    return known(*at(0).number * std::max(*at(1).number, 0.0), 0);
  }

  Value edge() {
    const Value& condition = at(1);
    const bool is_decided = condition.number.has_value();
    if (detail_ != "false" && condition.varies())
      tally_->count(is_decided ? Operation::Integer : Operation::Branch, detail_ == "case" ? 1 / *at(2).number : 1);
    const double chance = detail_ == "case"   ? 1 / *at(2).number
                          : detail_ == "true" ? condition.chance_of_truth()
                                              : 1 - condition.chance_of_truth();
    return known(*at(0).number * chance, at(0).sources | (condition.sources & from_data));
  }

  Tally* tally_;
  const void* object_;
  std::span<const Value> parameters_;
  double weight_of_call_;
  std::vector<Value> values_;
  bool is_divergent_ = false;

  // The present line.
  Number type_ = Number::Integer;
  std::string word_, detail_;
  std::vector<double> numbers_;
};

} // namespace

Value read_outline(Tally& tally, const Translation& translation, const void* object,
                   std::span<const Value> parameters) {
  if (*translation.outline == '\0') throw Unknowable{"data decides how long one of its loops is"};
  return OutlineReader(tally, object, parameters).read(translation.outline);
}

} // namespace asterism::detail::features
