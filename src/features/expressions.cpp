// The Reader's expressions, by C's grammar.
#include "src/features/reader.hpp"

#include <algorithm>
#include <cmath>

namespace asterism::detail::features {
namespace {

// 0 for anything but a binary operator.
int precedence_of(const Token& token) {
  static const std::map<std::string_view, int> precedences{
      {"*", 10}, {"/", 10}, {"%", 10}, {"+", 9},  {"-", 9}, {"<<", 8}, {">>", 8}, {"<", 7},  {">", 7},
      {"<=", 7}, {">=", 7}, {"==", 6}, {"!=", 6}, {"&", 5}, {"^", 4},  {"|", 3},  {"&&", 2}, {"||", 1}};
  if (token.text.size() > 2 || token.kind == Token::Kind::Name) return 0;
  const auto found = precedences.find(token.text);
  return found != precedences.end() ? found->second : 0;
}

} // namespace

Value* Reader::variable(const Token& name) const {
  if (name.kind != Token::Kind::Name || !name.qualifier.empty()) return nullptr;
  const auto& all = frame_->variables;
  const auto found =
      std::ranges::find_if(all.rbegin(), all.rend(), [&](const auto& entry) { return entry.first == name.text; });
  return found != all.rend() ? found->second : nullptr;
}

bool Reader::starts_type(const Cursor& at) const { return variable(at.peek()) == nullptr && is_at_type(at); }

// What a loop or an undecided branch stores to an outer variable is no longer known afterwards.
void Reader::store(const Operand& to, const Value& value, bool is_one_of_many) {
  if (to.place == nullptr || is_dead() || to.place->born < frozen_below_) return;
  Value& place = *to.place;
  if (mode_ == Mode::RunHead && place.born < nesting_) {
    if (place.number && std::ranges::count(counters_, &place, &Counter::place) == 0)
      counters_.push_back({&place, *place.number});
    return place.take(value);
  }
  if (place.born >= nesting_) return is_one_of_many ? place.merge(value) : place.take(value);
  place.merge(value);
  place.for_each([&](Value& part) {
    part.number.reset();
    part.sources |= from_counters;
    if (mode_ == Mode::Survey) part.chain = 0;
    else longest_chain_ = std::max(longest_chain_, part.chain);
  });
}

Reader::Operand Reader::expression() {
  Operand last = assignment();
  while (cursor().accept(",")) last = assignment();
  return last;
}

Reader::Operand Reader::assignment() {
  Operand left = choice();
  const std::string_view sign = cursor().peek().text;
  if (!sign.ends_with('=')) return left;
  cursor().take();
  Value right = assignment().value;
  if (sign != "=") right = tally_->binary(sign.substr(0, sign.size() - 1), left.value, right);
  store(left, right, left.place != nullptr && left.place->is_array);
  return {right};
}

Reader::Operand Reader::choice() {
  Operand condition = binary(1);
  if (!cursor().accept("?")) return condition;
  const bool is_decided = mode_ != Mode::Survey && condition.value.number;
  const bool takes_first = condition.value.number != 0.0;
  const auto side = [&](bool is_first) {
    const bool is_aside = is_decided && takes_first != is_first;
    const Temporarily weight(tally_->weight, is_aside && !condition.value.varies() ? 0 : tally_->weight);
    const Temporarily nesting(nesting_, nesting_ + (is_aside ? 1 : 0));
    const Temporarily frozen(frozen_below_, is_aside ? nesting_ : frozen_below_);
    return (is_first ? expression() : assignment()).value;
  };
  const double before = tally_->total();
  Value first = side(true);
  const double between = tally_->total();
  cursor().expect(":");
  const Value second = side(false);
  if ((!is_decided || condition.value.varies()) && tally_->weight > 0)
    refuse_if_uneven({(between - before) / tally_->weight, (tally_->total() - between) / tally_->weight});
  const Number type = std::max(first.type, second.type);
  if (!is_decided) first.merge(second);
  else if (!takes_first) first = second;
  first.type = type;
  first.for_each([&](Value& part) { part.sources |= condition.value.sources; });
  if (condition.value.varies()) tally_->count(Operation::Integer);
  if (!is_decided && first.is_real()) tally_->count_choice();
  return {first};
}

Reader::Operand Reader::binary(int least_precedence) {
  Operand left = unary();
  for (int precedence = 0; (precedence = precedence_of(cursor().peek())) >= least_precedence;) {
    const std::string_view sign = cursor().take().text;
    const bool may_skip_right = (sign == "&&" || sign == "||") && tally_->weight > 0;
    const double before = may_skip_right ? tally_->total() : 0;
    const Value right = binary(precedence + 1).value;
    if (may_skip_right) refuse_if_uneven({(tally_->total() - before) / tally_->weight, 0});
    left = {tally_->binary(sign, left.value, right)};
  }
  return left;
}

Reader::Operand Reader::unary() {
  Cursor& at = cursor();
  if (at.peek().kind == Token::Kind::Name || at.peek().kind == Token::Kind::Literal) return postfix(primary());
  if (at.is_at("++") || at.is_at("--")) {
    const std::string_view sign = std::string_view(at.take().text).substr(1);
    const Operand operand = unary();
    const Value changed = tally_->binary(sign, operand.value, known(1, 0));
    store(operand, changed);
    return {changed};
  }
  if (at.is_at("-") || at.is_at("+") || at.is_at("!") || at.is_at("~")) {
    const std::string_view sign = at.take().text;
    return {tally_->unary(sign, unary().value)};
  }
  if (at.accept("&")) return {{.target = unary().place}};
  if (at.accept("*")) {
    Value* const target = unary().value.target;
    if (target == nullptr) at.give_up();
    return {*target, target};
  }
  Cursor cast = at;
  if (!cast.accept("(") || !starts_type(cast)) return postfix(primary());
  std::optional<Value> type = read_type(cast);
  if (read_declarator(cast).is_pointer) type.reset();
  cast.expect(")");
  at = cast;
  const Value operand = unary().value;
  if (!type) return {operand};
  type->take(operand);
  if (operand.varies() && type->is_real() != operand.is_real()) tally_->count(Operation::Float);
  return {*type};
}

Reader::Operand Reader::postfix(Operand operand) {
  for (Cursor& at = cursor();;) {
    if (at.accept("[")) {
      operand = subscript(std::move(operand));
    } else if (operand.value.access && at.accept("(")) {
      operand = {tally_->load(*operand.value.access, list(")"))};
    } else if (at.is_at(".") || at.is_at("->")) {
      Value* const place = at.take().text == "->" ? operand.value.target : operand.place;
      Value* const member = (place != nullptr ? *place : operand.value).member(at.peek().text);
      if (member == nullptr) at.give_up();
      at.take();
      operand = Operand{*member, place != nullptr ? member : nullptr};
    } else if (at.is_at("++") || at.is_at("--")) {
      store(operand, tally_->binary(std::string_view(at.take().text).substr(1), operand.value, known(1, 0)));
      operand.place = nullptr;
    } else {
      if (operand.value.is_array) operand.value.target = operand.place;
      return operand;
    }
  }
}

Reader::Operand Reader::subscript(Operand array) {
  const Value index = expression().value;
  cursor().expect("]");
  if (array.value.access) return {tally_->load(*array.value.access, std::span(&index, 1))};
  if (array.value.target != nullptr) array = {*array.value.target, array.value.target};
  // An accessor's extents and radii.
  if (Value* const one = index.number ? array.value.member(std::to_string(std::lround(*index.number))) : nullptr)
    return {*one};
  if ((index.sources & from_data) != 0) tally_->count(Operation::Gather);
  array.value.is_array = false;
  array.value.for_each([&](Value& part) {
    part.sources |= index.sources;
    part.number.reset();
  });
  return array;
}

Reader::Operand Reader::primary() {
  Cursor& at = cursor();
  if (Value* const place = variable(at.peek())) {
    at.take();
    return {*place, place};
  }
  if (at.peek().kind == Token::Kind::Literal) return {value_of_literal(at.take())};
  if (at.is_at("true") || at.is_at("false")) return {known(at.take().text == "true" ? 1 : 0, 0)};
  if (at.accept("{")) return {{.members = list("}")}};
  if (at.accept("(")) {
    Operand inner = expression();
    at.expect(")");
    return inner;
  }
  if (at.peek(1).text == "(") return call_by_name();
  const Definition* const constant = definition_at(at);
  if (constant == nullptr || constant->kind != Definition::Kind::Constant) at.give_up();
  at.take();
  return {value_in(constant->type, constant->value, 0)};
}

Reader::Operand Reader::call_by_name() {
  const Cursor at_name = cursor();
  const Definition* const definition = definition_at(at_name);
  const std::string_view name = cursor().take().text;
  cursor().expect("(");
  // Macros such as INFINITY expand to builtins.
  if (name == "sizeof" || name.starts_with("__builtin_")) {
    cursor().skip_past("(", ")");
    return {};
  }
  const std::vector<Value> arguments = list(")");
  if (definition != nullptr && definition->kind == Definition::Kind::Function) return {call(*definition, arguments)};
  const std::optional<Value> result = tally_->math(name, arguments);
  if (!result) at_name.give_up();
  return {*result};
}

std::vector<Value> Reader::list(std::string_view close) {
  std::vector<Value> values;
  while (!cursor().accept(close)) {
    values.push_back(assignment().value);
    cursor().accept(",");
  }
  return values;
}

} // namespace asterism::detail::features
