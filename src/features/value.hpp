// What is known of a value in a portable function, without running it on any data.
#pragma once

#include <asterism/detail/recipe.hpp>

#include <optional>
#include <string>
#include <vector>

namespace asterism::detail::features {

// Thrown when a function's cost cannot be told from its text.
struct Unknowable {
  std::string why;
};

// In the order of C's conversions.
enum class Number : std::uint8_t { Integer, Long, Float, Double };

// What a value depends on. A literal has none of these.
using Sources = unsigned;
inline constexpr Sources from_uniforms = 1; // which are the same for the whole call
inline constexpr Sources from_counters = 2; // of loops
inline constexpr Sources from_position = 4;
inline constexpr Sources from_data = 8;

struct Value;

struct Access {
  ArgumentKind kind;
  double bytes; // of its container
  TypeInfo element;
};

struct Value {
  Number type = Number::Integer;
  Sources sources = 0;
  std::optional<double> number{}; // a typical one, if it depends on counters or the position
  double chain = -1;              // how long after the start of a loop's turn it is ready, if it waits for the last
  std::optional<double> chance{}; // that it is not 0, if it varies and more is known than that

  std::string name{};    // of a member
  std::size_t bytes = 0; // of a number, where it is declared
  std::vector<Value> members{};
  bool is_array = false; // one value stands for all elements, unless they are its members
  Value* target = nullptr;
  std::optional<Access> access{};
  int born = 0; // in so many loops and branches

  [[nodiscard]] bool varies() const { return (sources & ~from_uniforms) != 0; }
  [[nodiscard]] double chance_of_truth() const {
    return !varies() && number ? (*number != 0 ? 1 : 0) : chance.value_or(0.5);
  }
  [[nodiscard]] bool is_real() const { return type >= Number::Float; }
  [[nodiscard]] Value* member(std::string_view wanted);

  // Becomes the other, but keeps its own type and members.
  void take(const Value& other);
  // Becomes what either of them may be.
  void merge(const Value& other);
  // It and all its members.
  template <class Change>
  void for_each(const Change& change) {
    change(*this);
    for (Value& part : members) part.for_each(change);
  }
};

inline Value known(double number, Sources sources, Number type = Number::Integer) { return {type, sources, number}; }

} // namespace asterism::detail::features
