// Goes through a portable function as a run on a typical element would, and tallies what it does.
//
// It reads every statement. Those that would not run have a weight of 0, and no effect.
#pragma once

#include "src/features/tally.hpp"
#include "src/features/types.hpp"

#include <deque>
#include <map>
#include <utility>

namespace asterism::detail::features {

class Reader {
public:
  explicit Reader(Tally& tally) : tally_(&tally) {}

  Value call(const Definition& function, std::span<const Value> arguments);
  Value apply_formula(std::string formula, std::span<const Value> arguments);

private:
  struct Operand {
    Value value;
    Value* place = nullptr; // where it may be stored to
  };
  // A branch that may have left the function or the turn, so that all that follows is its other side.
  struct Guard {
    double total_then;
    double weight_after;
  };
  struct Frame {
    Cursor cursor;
    std::vector<std::pair<std::string_view, Value*>> variables{};
    std::optional<Value> result{};
    int loops = 0;
    bool is_aside = false; // on a path that the typical element does not take
    std::optional<Guard> guard{};
  };
  // A loop is first surveyed for what it changes, on all its paths. Then its head is run alone, to count the turns.
  enum class Mode : std::uint8_t { Count, Survey, RunHead };
  struct Loop {
    Cursor condition, step, body;
  };
  struct Counter {
    Value* place;
    double first;
  };

  // statements.cpp
  void statement();
  void declaration();
  void declare(const Declarator& declarator, const std::optional<Value>& type, const Operand& given);
  void branch();
  void count_test(const Value& condition, bool is_decided, bool becomes_a_choice);
  void refuse_if_uneven(std::array<double, 2> costs) const;
  void refuse_if_much_was_guarded() const;
  void leave_function();

  // loops.cpp
  void loop(bool has_three_parts);
  void survey(const Loop& loop);
  std::optional<double> count_turns(const Loop& loop);
  std::optional<double> search_for_the_end(const Loop& loop, double strides_so_far);
  void run_body(const Loop& loop, double turns, bool is_literal);
  Value run_part(const Cursor& part);
  [[noreturn]] void refuse_loop() const;

  // expressions.cpp
  Operand expression();
  Operand assignment();
  Operand choice();
  Operand binary(int least_precedence);
  Operand unary();
  Operand postfix(Operand operand);
  Operand primary();
  Operand subscript(Operand array);
  Operand call_by_name();
  std::vector<Value> list(std::string_view close);
  void store(const Operand& to, const Value& value, bool is_one_of_many = false);
  [[nodiscard]] Value* variable(const Token& name) const;
  [[nodiscard]] bool starts_type(const Cursor& at) const;

  [[nodiscard]] Cursor& cursor() const { return frame_->cursor; }
  [[nodiscard]] bool is_dead() const { return tally_->weight == 0 && mode_ == Mode::Count; }
  std::span<const Token> tokens_of(const char* text);

  Tally* tally_;
  Frame* frame_ = nullptr;
  Mode mode_ = Mode::Count;
  int nesting_ = 0; // the loops and undecided branches around the present statement
  int frozen_below_ =
      0; // variables that were born in fewer are not changed, since the present side is not the typical one
  int calls_ = 0;
  double longest_chain_ = 0;      // in the present loop
  std::vector<Counter> counters_; // that the head which is being run has changed
  std::deque<Value> memory_;      // it outlives all pointers into it
  std::map<const char*, std::vector<Token>> tokens_;
};

// Sets a variable for as long as it exists.
template <class T>
class Temporarily {
public:
  Temporarily(T& variable, std::type_identity_t<T> value)
      : variable_(&variable), before_(std::exchange(variable, std::move(value))) {}
  Temporarily(const Temporarily&) = delete;
  Temporarily& operator=(const Temporarily&) = delete;
  ~Temporarily() { *variable_ = std::move(before_); }

private:
  T* variable_;
  T before_;
};

} // namespace asterism::detail::features
