#include "src/features/tally.hpp"

#include "src/features/types.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace asterism::detail::features {
namespace {

using namespace std::string_view_literals;

struct MathFunction {
  std::string_view name;
  Operation of_floats;
  double times = 1;
};

constexpr auto math_functions = std::to_array<MathFunction>({{"abs", Operation::Float},
                                                             {"min", Operation::Float},
                                                             {"max", Operation::Float},
                                                             {"fabs", Operation::Float},
                                                             {"fma", Operation::Float, 2},
                                                             {"copysign", Operation::Float},
                                                             {"floor", Operation::Float},
                                                             {"ceil", Operation::Float},
                                                             {"trunc", Operation::Float},
                                                             {"rint", Operation::Float},
                                                             {"isnan", Operation::Float},
                                                             {"isinf", Operation::Float},
                                                             {"isfinite", Operation::Float},
                                                             {"signbit", Operation::Float},
                                                             {"sqrt", Operation::FloatDivision},
                                                             {"rsqrt", Operation::FloatDivision, 2},
                                                             {"fmin", Operation::FloatCall, 0.3},
                                                             {"fmax", Operation::FloatCall, 0.3},
                                                             {"fdim", Operation::FloatCall, 0.3},
                                                             {"round", Operation::FloatCall, 0.5},
                                                             {"ldexp", Operation::FloatCall, 0.5},
                                                             {"nextafter", Operation::FloatCall, 0.5},
                                                             {"exp", Operation::FloatCall, 0.7},
                                                             {"exp2", Operation::FloatCall, 0.7},
                                                             {"log", Operation::FloatCall, 0.8},
                                                             {"log2", Operation::FloatCall, 0.8},
                                                             {"sin", Operation::FloatCall, 1.2},
                                                             {"cos", Operation::FloatCall, 1.2},
                                                             {"hypot", Operation::FloatCall},
                                                             {"log10", Operation::FloatCall, 1.5},
                                                             {"pow", Operation::FloatCall, 2},
                                                             {"cbrt", Operation::FloatCall, 2},
                                                             {"expm1", Operation::FloatCall, 2},
                                                             {"log1p", Operation::FloatCall, 2},
                                                             {"tan", Operation::FloatCall, 2},
                                                             {"asin", Operation::FloatCall, 1.5},
                                                             {"acos", Operation::FloatCall, 1.5},
                                                             {"atan", Operation::FloatCall, 1.5},
                                                             {"atan2", Operation::FloatCall, 3},
                                                             {"sinh", Operation::FloatCall, 2},
                                                             {"cosh", Operation::FloatCall, 1.5},
                                                             {"tanh", Operation::FloatCall, 2},
                                                             {"asinh", Operation::FloatCall, 3},
                                                             {"acosh", Operation::FloatCall, 3},
                                                             {"atanh", Operation::FloatCall, 3},
                                                             {"fmod", Operation::FloatCall, 2},
                                                             {"remainder", Operation::FloatCall, 2},
                                                             {"erf", Operation::FloatCall, 2},
                                                             {"erfc", Operation::FloatCall, 2},
                                                             {"tgamma", Operation::FloatCall, 6},
                                                             {"lgamma", Operation::FloatCall, 3}});

// Each kind of operation comes as integer, float and double, in that order.
Operation in_type(Operation of_floats, Number type) {
  return static_cast<Operation>(static_cast<int>(of_floats) + (type == Number::Double  ? 1
                                                               : type == Number::Float ? 0
                                                                                       : -1));
}

double latency_of(Operation operation) {
  if (operation == Operation::Integer) return 0.3;
  return operation <= Operation::Double ? 1 : operation <= Operation::DoubleDivision ? 4 : 10;
}

bool compares(std::string_view sign) {
  constexpr std::array signs{"<"sv, ">"sv, "<="sv, ">="sv, "=="sv, "!="sv, "&&"sv, "||"sv};
  return std::ranges::count(signs, sign) > 0;
}

bool holds(std::string_view sign, double a, double b) {
  if (sign == "&&" || sign == "||") return sign == "&&" ? a != 0 && b != 0 : a != 0 || b != 0;
  if (sign == "!=") return a != b;
  return (sign.starts_with('<') && a < b) || (sign.starts_with('>') && a > b) || (sign.ends_with('=') && a == b);
}

std::optional<double> fold(std::string_view sign, double a, double b) {
  constexpr double exact_integers = 0x1p53;
  if (compares(sign)) return holds(sign, a, b) ? 1 : 0;
  if (sign == "+") return a + b;
  if (sign == "-") return a - b;
  if (sign == "*") return a * b;
  if (sign == "/") return a / b;
  if (sign == "%") return std::fmod(a, b);
  if (sign == "<<") return a * std::exp2(b);
  if (sign == ">>") return std::floor(a / std::exp2(b));
  if (!(std::abs(a) < exact_integers && std::abs(b) < exact_integers)) return std::nullopt;
  const auto x = static_cast<std::int64_t>(a);
  const auto y = static_cast<std::int64_t>(b);
  return static_cast<double>(sign == "&" ? x & y : sign == "|" ? x | y : x ^ y);
}

// A position or a counter seldom has one given value, unless it is a remainder.
std::optional<double> chance_of(std::string_view sign, const Value& left, const Value& right) {
  constexpr double seldom = 1.0 / 32;
  if (sign == "&&") return left.chance_of_truth() * right.chance_of_truth();
  if (sign == "||") return 1 - (1 - left.chance_of_truth()) * (1 - right.chance_of_truth());
  if (sign == "%" || sign == "&") return 0.5;
  if (sign != "==" && sign != "!=") return compares(sign) ? std::optional(0.5) : std::nullopt;
  double of_equality = left.number && right.number && !right.chance ? seldom : 0.5;
  if (left.chance) of_equality = right.number == 0.0 ? 1 - *left.chance : *left.chance;
  return sign == "==" ? of_equality : 1 - of_equality;
}

// A hash of the position tells as little as data does.
bool scrambles(std::string_view sign, const Value& left, const Value& right) {
  static constexpr double large_factor = 1 << 20;
  const auto is_large = [](const Value& value) { return value.sources == 0 && value.number > large_factor; };
  return sign == "^" || (sign == "*" && (is_large(left) || is_large(right)));
}

} // namespace

void Tally::count(Operation operation, double times) {
  features[operation] += weight * times;
  if (operation == Operation::IntegerDivision || operation == Operation::FloatCall ||
      operation == Operation::DoubleCall)
    forbid_vectors();
}

double Tally::total() const { return std::reduce(features.operations.begin(), features.operations.end()); }

void Tally::weigh_unrolling() {
  // GCC's limits, in our units.
  constexpr double most_operations = 150;
  constexpr double most_branches = 32;
  const double operations = total() - features[Operation::Chain] - features[Operation::Divergent];
  const double branches = choices_ + features[Operation::Branch];
  if (has_short_loop_ &&
      (operations > most_operations * features.positions || branches > most_branches * features.positions))
    features.vectorises = false;
}

Value Tally::result(Number type, std::span<const Value* const> operands, Operation operation, double times) {
  Value made{type};
  for (const Value* operand : operands) {
    made.sources |= operand->sources;
    made.chain = std::max(made.chain, operand->chain);
  }
  if (made.chain >= 0) made.chain += times * latency_of(operation);
  // Compilers turn most sums of positions and counters into steps of a pointer.
  const bool is_address = operation == Operation::Integer && (made.sources & from_data) == 0;
  if (made.varies()) count(operation, is_address ? times / 4 : times);
  return made;
}

Value Tally::unary(std::string_view sign, const Value& operand) {
  if (sign == "+") return operand;
  if (sign == "!") return binary("==", operand, known(0, 0));
  return binary("-", known(sign == "~" ? -1 : 0, 0), operand);
}

Value Tally::binary(std::string_view sign, const Value& left, const Value& right) {
  if (left.target != nullptr) return left;
  const Number type = std::max(left.type, right.type);
  const bool is_integer = type < Number::Float;
  const bool divides = sign == "/" || sign == "%";
  const bool by_literal = divides && is_integer && right.sources == 0;
  const bool is_wide_product = sign == "*" && type == Number::Long && ((left.sources | right.sources) & from_data) != 0;
  Value made = result(compares(sign) ? Number::Integer : type, std::array{&left, &right},
                      in_type(divides && !by_literal ? Operation::FloatDivision : Operation::Float, type),
                      by_literal || is_wide_product ? 3 : 1);
  if (is_integer && (made.sources & from_position) != 0 && scrambles(sign, left, right)) made.sources |= from_data;
  else if (left.number && right.number) made.number = fold(sign, *left.number, *right.number);
  made.chance = chance_of(sign, left, right);
  if (made.number && is_integer) made.number = std::trunc(*made.number);
  return made;
}

std::optional<Value> Tally::math(std::string_view name, std::span<const Value> arguments) {
  const auto find = [](std::string_view wanted) {
    return std::ranges::find(math_functions, wanted, &MathFunction::name);
  };
  const bool is_float_form = find(name) == math_functions.end() && name.ends_with('f');
  const auto* const function = find(is_float_form ? name.substr(0, name.size() - 1) : name);
  if (function == math_functions.end() || arguments.empty()) return std::nullopt;

  const bool takes_integers = name == "abs" || name == "min" || name == "max";
  Number type = Number::Integer;
  std::vector<const Value*> operands;
  for (const Value& argument : arguments) {
    operands.push_back(&argument);
    type = std::max(type, argument.is_real() || takes_integers ? argument.type : Number::Double);
  }
  if (is_float_form) type = Number::Float;
  // These test for a NaN and then compare.
  const bool chooses_twice = (name == "min" || name == "max") && type >= Number::Float;
  Value made = result(type, operands, in_type(function->of_floats, type), chooses_twice ? 4 : function->times);
  if (chooses_twice && made.varies()) count_choice(2);
  const std::optional<double> first = arguments.front().number;
  const std::optional<double> last = arguments.back().number;
  if (takes_integers && first && last)
    made.number = name == "abs" ? std::abs(*first) : name == "min" ? std::min(*first, *last) : std::max(*first, *last);
  return made;
}

Value Tally::load(const Access& access, std::span<const Value> indices) {
  Sources all = 0;
  for (const Value& index : indices) all |= index.sources;
  const auto walks = [](const Value& index) {
    return (index.sources & (from_counters | from_position)) == from_counters;
  };
  const bool is_whole = access.kind == ArgumentKind::Whole;
  const bool crosses = is_whole && indices.size() > 1 && (all & from_position) != 0;

  Operation operation = Operation::NearLoad;
  if ((all & from_data) != 0 && access.kind != ArgumentKind::Region && access.kind != ArgumentKind::Pool)
    operation = Operation::Gather;
  else if (access.kind == ArgumentKind::Cols || (crosses && walks(indices.front()))) operation = Operation::ColumnWalk;
  else if (access.kind == ArgumentKind::Rows || (crosses && walks(indices.back())))
    operation = rank_ > 1 ? Operation::Broadcast : Operation::RowWalk;
  else if (is_whole && (all & from_position) == 0) operation = Operation::Broadcast;
  // A load at a literal index is made once, before any loop.
  count(operation, all == 0 && weight > features.positions ? features.positions / weight : 1);
  if (operation == Operation::Gather) features.table_bytes = std::max(features.table_bytes, access.bytes);
  return value_of(access.element, from_data);
}

} // namespace asterism::detail::features
