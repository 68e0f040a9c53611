// Counts what operators, math functions and accessors cost, and gives what is known of their results.
#pragma once

#include "perfmodels/features.hpp"
#include "src/features/value.hpp"

#include <span>

namespace asterism::detail::features {

class Tally {
public:
  explicit Tally(int rank) : rank_(rank) {}

  Value unary(std::string_view sign, const Value& operand);
  Value binary(std::string_view sign, const Value& left, const Value& right);
  // Nothing if there is no such function.
  std::optional<Value> math(std::string_view name, std::span<const Value> arguments);
  Value load(const Access& access, std::span<const Value> indices);

  void count(Operation operation, double times = 1);
  [[nodiscard]] double total() const;
  void forbid_vectors() { features.vectorises &= weight == 0; }
  // A choice between reals, which is a branch to GCC until it vectorises.
  void count_choice(double times = 1) { choices_ += weight * times; }
  void note_short_loop() { has_short_loop_ |= weight > 0; }
  // For the end: a short loop stays a loop if it would be too long unrolled.
  void weigh_unrolling();

  Features features;
  double weight = 1; // how often the present statement runs for each element

private:
  // What does not vary is computed once for the whole call, and is not counted.
  Value result(Number type, std::span<const Value* const> operands, Operation operation, double times = 1);

  int rank_;
  double choices_ = 0;
  bool has_short_loop_ = false;
};

} // namespace asterism::detail::features
