// Spells one call in OpenCL C: the parameters that it needs, and its function applied to its arguments at `position`.
#pragma once

#include "src/portable/translator.hpp"

#include <asterism/detail/recipe.hpp>

namespace asterism::detail::portable {

// The generated part of a program, as it grows.
struct GlueText {
  void add_parameter(const std::string& type, const std::string& name);
  void add_buffer(std::size_t number, const std::string& type);
  // Defines ast_result and ast_carry.
  void add_result(const std::string& type, const Recipe& recipe);
  [[nodiscard]] std::string whole() const;

  Translator translator;
  std::string types, parameters, arguments, functions;
};

// What follows the name and the bracket of a generated function that works at a position.
inline constexpr const char* at_a_position = "const ast_grid grid, const ast_position position AST_PARAMETERS) {\n";

class CallText {
public:
  // An expression, with the type of its value or of the elements that it gives access to.
  struct Value {
    std::string text;
    Substitute element;
    std::string type = element.type;
    std::string region_reader{};
  };
  using Values = std::vector<Value>;

  // The prefix keeps its names apart from those of other calls in the program.
  CallText(const Recipe& recipe, GlueText& glue, std::string prefix = "");

  // The parameters for an argument's value or object, and then those for the objects of the function and the operator.
  void declare_value(std::size_t index);
  void declare_functions();
  // An argument is otherwise in the buffer that has its own number.
  void use_buffer(std::size_t index, std::size_t buffer) { buffers_[index] = buffer; }
  // For an argument that is read only at the position.
  void use_variable(std::size_t index, std::string name) { variables_[index] = std::move(name); }

  // Define ast_store and ast_combine.
  void add_store();
  void add_operator();

  [[nodiscard]] std::string label(std::size_t index) const { return prefix_ + std::to_string(index); }
  [[nodiscard]] const std::string& result_type() const { return result_; }
  std::string data_of(std::size_t index);
  std::string element_at(std::size_t index, const std::string& flat);
  // The part of a result named `value` that an output takes.
  std::string part_for(std::size_t output);
  // What the user's function receives for that argument. It moves `index` past it and its operands.
  Value take_value(std::size_t& index);
  std::string result_from(const Values& values);

private:
  // A function with the type of its result, and where its object's bytes are.
  struct Use {
    const FunctionInfo& function;
    std::string result;
    std::string owner;
    std::string holder{};
  };

  void declare_state(const FunctionInfo& function, const std::string& owner);
  std::string converted(const std::string& value, const TypeInfo& type);
  Value closure(std::size_t index, const Values& operands);
  std::string type_of(std::size_t index);
  std::string read(std::size_t index);
  std::string add_translated(const Use& use, const Values& operands);
  std::string call(const Use& use, const Values& operands);

  const Recipe& recipe_;
  GlueText& glue_;
  Translator& translator_;
  std::string prefix_, result_;
  std::vector<std::size_t> buffers_;
  std::vector<std::string> variables_;
  std::vector<std::string> emitted_; // the types of an emitter's keys and values, or of an appender's items
};

} // namespace asterism::detail::portable
