#include "src/portable/fused_glue.hpp"

#include "src/portable/call_text.hpp"
#include "src/portable/glue.hpp"

#include <algorithm>
#include <deque>

namespace asterism::detail::portable {
namespace {

using MemberArgument = DataFlow::Argument;

std::string spelt(const Layout& layout) {
  return "{" + braced(layout.extent) + ", " + braced(layout.step) + ", " + braced(layout.window) + ", " +
         braced(layout.radius) + ", " + braced(layout.edge) + ", " + std::to_string(layout.colour) + "}";
}

// Empty if it can hold no floating-point number.
std::string word_of_floats(const TypeInfo& type) {
  const std::string_view builtin = type.builtin != nullptr ? type.builtin : "";
  if (type.bytes % sizeof(float) != 0 || builtin.ends_with("_t")) return "";
  return type.alignment >= sizeof(double) ? "ulong" : "uint";
}

class FusedGlue {
public:
  explicit FusedGlue(const FusedRecipe& fused)
      : fused_(fused), flow_(fused.flow), folds_(fused.outline.pattern != Pattern::Map) {
    declare();
    if (folds_) add_fold();
    else add_map();
  }

  [[nodiscard]] std::string text() const { return glue_.whole(); }

private:
  [[nodiscard]] const ArgumentType& type_of(MemberArgument argument) const {
    return fused_.members[argument.member].recipe->arguments[argument.index];
  }

  [[nodiscard]] std::string variable_of(MemberArgument output) const {
    return "made" + calls_[output.member].label(output.index);
  }

  std::string declaration_of(MemberArgument output) {
    return glue_.translator.name_of(type_of(output).element) + " " + variable_of(output) + ";";
  }

  void declare() {
    for (std::size_t buffer = 0; buffer < flow_.buffers; ++buffer) {
      const bool is_written = std::ranges::count(flow_.stores, buffer, &DataFlow::InBuffer::buffer) > 0;
      glue_.add_buffer(buffer, is_written ? "__global uchar* restrict" : "__global const uchar* restrict");
    }
    glue_.add_parameter("const ulong", "zero");
    for (const FusedRecipe::Member& member : fused_.members) {
      CallText& call = calls_.emplace_back(*member.recipe, glue_, std::to_string(calls_.size()) + "_");
      for (std::size_t index = 0; index < member.recipe->arguments.size(); ++index) call.declare_value(index);
      call.declare_functions();
    }
    for (const auto& [argument, buffer] : flow_.loads) calls_[argument.member].use_buffer(argument.index, buffer);
    for (const auto& [argument, output] : flow_.forwards)
      calls_[argument.member].use_variable(argument.index, variable_of(output));
  }

  // The kernel computes a struct of all that it stores, so that a thread's loads can all come before its stores.
  void add_map() {
    const std::string maps = statements_of_maps(calls_.size());
    std::string members = flow_.stores.empty() ? "uchar none; " : "";
    std::string filling;
    std::string stores = calls_.size() == 1 ? layouts_of(0) : "";
    for (const DataFlow::InBuffer& store : flow_.stores) {
      const std::string variable = variable_of(store.argument);
      members += declaration_of(store.argument) + " ";
      filling.append("  stored.").append(variable).append(" = ").append(variable).append(";\n");
      stores += "  " + element_for(store, "flat") + " = stored." + variable + ";\n";
    }
    glue_.add_result("struct { " + members + "}", fused_.outline);
    glue_.functions +=
        "AST_INLINE void ast_store(const ulong flat, const ast_result stored AST_PARAMETERS) {\n" + stores + "}\n";
    if (flow_.stores.size() == 1 && type_of(flow_.stores[0].argument).kind == ArgumentKind::Element)
      glue_.functions += "#define AST_OUT ((__global ast_result*)" +
                         calls_[flow_.stores[0].argument.member].data_of(flow_.stores[0].argument.index) + ")\n";
    add_members(maps + "  ast_result stored;\n" + filling + "  return stored;\n");
  }

  // A fold asks for each position once, so the maps store as it goes.
  void add_fold() {
    const std::size_t fold = calls_.size() - 1;
    std::string body = statements_of_maps(fold) + layouts_of(fold);
    body += "  const ast_result operand = " + result_of(fold) + ";\n";
    for (const DataFlow::InBuffer& store : flow_.stores) {
      if (store.argument.member == fold) calls_[fold].use_buffer(store.argument.index, store.buffer);
      else body += "  " + element_for(store, "position.flat") + " = " + variable_of(store.argument) + ";\n";
    }
    glue_.add_result(calls_[fold].result_type(), fused_.outline);
    calls_[fold].add_store();
    calls_[fold].add_operator();
    add_members(body + "  return operand;\n");
  }

  void add_members(const std::string& body) {
    glue_.functions += std::string("AST_INLINE ast_result ast_run_members(") + at_a_position + body + "}\n";
  }

  // Only once the member's statements are there, since it may load its output from another buffer.
  std::string element_for(const DataFlow::InBuffer& store, const std::string& flat) {
    CallText& call = calls_[store.argument.member];
    call.use_buffer(store.argument.index, store.buffer);
    call.use_variable(store.argument.index, "");
    return call.element_at(store.argument.index, flat);
  }

  [[nodiscard]] std::string layouts_of(std::size_t member) const {
    std::string text;
    for (std::size_t index = 0; index < fused_.members[member].layouts.size(); ++index)
      if (layout_bytes(type_of({member, index}).kind) > 0)
        text += "  const ast_layout layout" + calls_[member].label(index) + " = " +
                spelt(fused_.members[member].layouts[index]) + ";\n";
    return text;
  }

  std::string result_of(std::size_t member) {
    const Recipe& recipe = *fused_.members[member].recipe;
    CallText::Values values;
    for (std::size_t next = recipe.outputs; next < recipe.arguments.size();)
      values.push_back(calls_[member].take_value(next));
    return calls_[member].result_from(values);
  }

  std::string statements_of_maps(std::size_t count) {
    std::string text;
    for (std::size_t member = 0; member < count; ++member) text += layouts_of(member) + statements_of(member);
    return text;
  }

  // Each output gets a variable of its container's type, so it is converted as a store would convert it.
  std::string statements_of(std::size_t member) {
    CallText& call = calls_[member];
    std::string variables;
    std::string computed = "    const " + call.result_type() + " value = " + result_of(member) + ";\n";
    std::string kept;
    std::string rounded;
    for (std::size_t index = 0; index < fused_.members[member].recipe->outputs; ++index) {
      const MemberArgument output{member, index};
      const TypeInfo& element = type_of(output).element;
      variables += "  " + declaration_of(output) + "\n";
      computed += "    " + variable_of(output) + " = " + call.part_for(index) + ";\n";
      kept += "    " + variable_of(output) + " = " + call.element_at(index, "position.flat") + ";\n";
      if (!word_of_floats(element).empty() &&
          std::ranges::count(flow_.forwards, output, &DataFlow::Forwarded::output) > 0)
        rounded += "  AST_ROUND(" + variable_of(output) + ", " + glue_.translator.name_of(element) + ", " +
                   word_of_floats(element) + ")\n";
    }
    const Grid& grid = fused_.members[member].grid;
    if (std::ranges::max(grid.skipped) == 0) return variables + "  {\n" + computed + "  }\n" + rounded;
    const std::string border = "border" + std::to_string(member);
    return variables + "  const ulong " + border + "[4] = " + braced(grid.skipped) +
           ";\n  if (position.reach == ast_inside || ast_clears(grid, " + border + ", position, position)) {\n" +
           computed + "  } else {\n" + kept + "  }\n" + rounded;
  }

  const FusedRecipe& fused_;
  const DataFlow& flow_;
  bool folds_;
  GlueText glue_;
  std::deque<CallText> calls_;
};

} // namespace

std::string glue_for(const FusedRecipe& fused) { return FusedGlue(fused).text(); }

} // namespace asterism::detail::portable
