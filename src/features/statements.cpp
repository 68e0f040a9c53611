// The Reader's functions, declarations and branches.
#include "src/features/reader.hpp"

#include <algorithm>
#include <cmath>

namespace asterism::detail::features {
namespace {

// Reading so many calls takes a few milliseconds.
constexpr int most_calls = 2000;
// A side of a branch that has more operations than this decides the cost, and only the data says how often it runs.
constexpr double largest_uneven_side = 500;
constexpr double nearly_always = 0.85;
// Compilers run both sides of a branch that has so few operations on average, and choose between the results.
constexpr double largest_choice = 0.5;

} // namespace

std::span<const Token> Reader::tokens_of(const char* text) {
  const auto [entry, is_new] = tokens_.try_emplace(text);
  if (is_new) entry->second = portable::tokenize(text);
  return entry->second;
}

Value Reader::call(const Definition& function, std::span<const Value> arguments) {
  if (++calls_ > most_calls) throw Unknowable{"it calls too many other functions to follow"};
  Frame frame{{tokens_of(function.signature), &function}};
  const Temporarily entered(frame_, &frame);
  const Temporarily weight(tally_->weight, tally_->weight);
  std::optional<Value> result = read_type(cursor());
  if (read_declarator(cursor()).is_pointer) result.reset();
  cursor().expect("@");
  cursor().expect("(");
  for (const Value& argument : arguments) {
    const std::optional<Value> type = read_type(cursor());
    Declarator declarator = read_declarator(cursor());
    declarator.is_pointer |= std::exchange(declarator.is_array, false);
    declare(declarator, type, {argument});
    cursor().accept(",");
  }
  frame.cursor = {tokens_of(function.text), &function};
  statement();
  refuse_if_much_was_guarded();
  if (!result) return frame.result.value_or(Value{});
  result->take(frame.result.value_or(Value{}));
  return *result;
}

// OpenCL's spelling of members is the only difference from a function's text.
Value Reader::apply_formula(std::string formula, std::span<const Value> arguments) {
  constexpr std::array names{"_0", "_1", "_2", "_3"};
  std::ranges::replace(formula, '$', '_');
  for (std::size_t at = 0; (at = formula.find(".u_", at)) != std::string::npos;) formula.erase(at + 1, 2);
  const std::vector<Token> tokens = portable::tokenize(formula);
  Frame frame{{tokens, nullptr}};
  const Temporarily entered(frame_, &frame);
  for (std::size_t index = 0; index < std::min(arguments.size(), names.size()); ++index)
    declare({names[index]}, std::nullopt, {arguments[index]});
  return expression().value;
}

void Reader::statement() {
  Cursor& at = cursor();
  if (at.accept("{")) {
    const std::size_t outer_variables = frame_->variables.size();
    while (!at.accept("}")) statement();
    return frame_->variables.resize(outer_variables);
  }
  if (at.accept("if")) return branch();
  if (at.is_at("for") || at.is_at("while")) return loop(at.take().text == "for");
  if (at.is_at("do") || at.is_at("break") || (at.is_at("return") && frame_->loops > 0)) refuse_loop();
  if (at.accept("return")) leave_function();
  else if (at.accept("continue")) tally_->weight = 0;
  else if (starts_type(at)) declaration();
  else if (!at.is_at(";")) expression();
  at.expect(";");
}

void Reader::leave_function() {
  const Value value = cursor().is_at(";") ? Value{} : expression().value;
  if (frame_->is_aside) tally_->weight = 0;
  if (is_dead()) return;
  if (frame_->result) frame_->result->merge(value);
  else frame_->result = value;
  // Which of the results it is depends on the data.
  if (frame_->result->number != value.number) frame_->result->sources |= from_data;
  tally_->weight = 0;
}

void Reader::declaration() {
  const std::optional<Value> type = read_type(cursor());
  do {
    const Declarator declarator = read_declarator(cursor());
    if (declarator.name.empty()) cursor().give_up();
    const bool has_value = cursor().accept("=") || cursor().is_at("{");
    declare(declarator, type, has_value ? assignment() : Operand{});
  } while (cursor().accept(","));
}

void Reader::declare(const Declarator& declarator, const std::optional<Value>& type, const Operand& given) {
  Value& made = memory_.emplace_back(declarator.is_pointer ? given.value : type.value_or(given.value));
  if (!declarator.is_pointer) {
    made.is_array |= declarator.is_array;
    made.take(given.value);
  }
  made.for_each([&](Value& part) { part.born = nesting_; });
  frame_->variables.emplace_back(declarator.name, &made);
}

// The costs are those of one run of each side.
void Reader::refuse_if_uneven(std::array<double, 2> costs) const {
  if (std::abs(costs[0] - costs[1]) > largest_uneven_side && cursor().definition != nullptr)
    throw Unknowable{"data or the position decides whether a long part of " + std::string(cursor().definition->name) +
                     " runs"};
}

void Reader::refuse_if_much_was_guarded() const {
  if (const std::optional<Guard>& guard = frame_->guard)
    refuse_if_uneven({(tally_->total() - guard->total_then) / guard->weight_after, 0});
}

void Reader::count_test(const Value& condition, bool is_decided, bool becomes_a_choice) {
  if (!condition.varies()) return;
  tally_->count(is_decided || becomes_a_choice ? Operation::Integer : Operation::Branch);
  if (!is_decided && becomes_a_choice) tally_->count_choice();
}

// Each side costs by its chance. If the condition is on the position or a counter, values follow the typical side.
void Reader::branch() {
  cursor().expect("(");
  const Value condition = expression().value;
  cursor().expect(")");
  const bool is_decided = condition.number && mode_ != Mode::Survey;
  const double taken = mode_ == Mode::Survey ? 0.5 : condition.chance_of_truth();
  const std::array chances{taken, 1 - taken};
  const double weight = tally_->weight;
  const bool was_aside = frame_->is_aside;

  std::array<double, 2> costs{};
  double going_on = 0;
  bool typical_one_goes_on = false;
  for (const std::size_t side : {0U, 1U}) {
    const bool is_aside = is_decided && (condition.number != 0.0) != (side == 0);
    const Temporarily nesting(nesting_, nesting_ + (is_decided && !is_aside ? 0 : 1));
    const Temporarily frozen(frozen_below_, is_aside ? nesting_ : frozen_below_);
    frame_->is_aside = was_aside || is_aside;
    tally_->weight = weight * chances[side];
    const double before = tally_->total();
    if (side == 0 || cursor().accept("else")) statement();
    costs[side] = tally_->total() - before;
    going_on += tally_->weight;
    typical_one_goes_on |= tally_->weight > 0 && !frame_->is_aside;
  }
  tally_->weight = weight;
  count_test(condition, is_decided, costs[0] + costs[1] < weight * largest_choice && going_on == weight);
  tally_->weight = going_on;
  frame_->is_aside = weight > 0 ? !typical_one_goes_on : was_aside;
  if (weight == 0 || taken == 0 || taken == 1) return;
  if (!is_decided) tally_->features[Operation::Divergent] += costs[0] + costs[1];
  const std::array of_one_run{costs[0] / (weight * chances[0]), costs[1] / (weight * chances[1])};
  if (chances[of_one_run[0] > of_one_run[1] ? 0 : 1] < nearly_always) refuse_if_uneven(of_one_run);
  if (going_on > 0 && going_on < nearly_always * weight && !frame_->guard) frame_->guard = {tally_->total(), going_on};
}

} // namespace asterism::detail::features
