#include "src/portable/glue.hpp"

#include "src/portable/call_text.hpp"

#include <asterism/codelets/common/kernel_shape.hpp>
#include <asterism/codelets/common/segments.hpp>

#include <cstdint>

namespace asterism::detail::portable {
namespace {

class Glue {
public:
  Glue(const Recipe& recipe, bool may_stage) : recipe_(recipe), call_(recipe, glue_), next_(recipe.outputs) {
    for (std::size_t index = 0; index < recipe.arguments.size(); ++index) declare(index);
    call_.declare_functions();
    glue_.add_result(call_.result_type(), recipe);
    call_.add_store();
    add_sparse_parts();
    if (has_sums(recipe))
      glue_.functions += "typedef " + glue_.translator.name_of(recipe.arguments[summed_argument].element) +
                         " ast_sum;\n#define AST_SUMS " + call_.data_of(summed_argument) + "\n";
    add_values(may_stage);
    if (recipe.pattern != Pattern::Map) call_.add_operator();
  }

  [[nodiscard]] std::string text() const { return glue_.whole(); }

private:
  void declare(std::size_t index) {
    const ArgumentType& type = recipe_.arguments[index];
    if (passes_buffer(type.kind)) glue_.add_buffer(index, type.written ? "__global uchar*" : "__global const uchar*");
    if (layout_bytes(type.kind) > 0)
      glue_.add_parameter(layout_bytes(type.kind) == sizeof(Layout) ? "const ast_layout" : "const ast_extents",
                          "layout" + call_.label(index));
    call_.declare_value(index);
  }

  void add_sparse_parts() {
    const auto offsets = std::ranges::find(recipe_.arguments, ArgumentKind::Offsets, &ArgumentType::kind);
    if (offsets != recipe_.arguments.end())
      glue_.functions +=
          "#define AST_OFFSETS " + call_.data_of(static_cast<std::size_t>(offsets - recipe_.arguments.begin())) + "\n";
    if (recipe_.pattern != Pattern::Segments) return;
    glue_.functions += "#define AST_FLAGS " + (recipe_.outputs > 1 ? call_.data_of(1) : "((__global uint*)0)") + "\n";
    glue_.functions += "#define AST_CHUNKS " + call_.data_of(next_ + 1) + "\n";
    next_ += 2;
    add_condition("wanted");
    const bool all_count = recipe_.arguments[next_].function.kind == FunctionKind::Formula &&
                           recipe_.arguments[next_].function.formula == std::string_view(Always::asterism_formula);
    glue_.functions += std::string("#define AST_ALL_COUNT ") + (all_count ? "1\n" : "0\n");
    add_condition("counts");
  }

  void add_condition(const std::string& name) {
    glue_.functions +=
        "AST_INLINE bool ast_" + name + "(" + at_a_position + "  return " + call_.take_value(next_).text + ";\n}\n";
  }

  void add_values(bool may_stage) {
    const int walked_axis = recipe_.walk == Walk::Rows ? 1 : 0;
    CallText::Values values;
    CallText::Values with_staged;
    std::string members;
    std::string staged;
    std::size_t staged_bytes = 0;
    while (next_ < recipe_.arguments.size()) {
      const ArgumentType& type = recipe_.arguments[next_];
      with_staged.push_back(values.emplace_back(call_.take_value(next_)));
      const bool is_in_memory =
          type.kind == ArgumentKind::Element || type.kind == ArgumentKind::Strided || type.kind == ArgumentKind::Lazy;
      if (!may_stage || !recipe_.are_pairs || type.along != walked_axis || !is_in_memory) continue;
      staged_bytes += round_up(type.element.bytes, sizeof(std::uint64_t)) * line_block;
      if (staged_bytes > gpu::most_staged_bytes / 2) continue;
      const std::string member = "value" + std::to_string(values.size());
      members += glue_.translator.name_of(type.element) + " " + member + "; ";
      staged += "  staged." + member + " = " + values.back().text + ";\n";
      with_staged.back().text = "staged." + member;
    }

    glue_.functions += std::string("AST_INLINE ast_result ast_value(") + at_a_position + "  return " +
                       call_.result_from(values) + ";\n}\n#define AST_STAGES " + (members.empty() ? "0\n" : "1\n");
    if (recipe_.pattern != Pattern::Lines) return;
    glue_.functions += "typedef struct { " + (members.empty() ? "uchar none; " : members) +
                       "} ast_staged;\nAST_INLINE ast_staged ast_stage(" + at_a_position + "  ast_staged staged;\n" +
                       staged + "  return staged;\n}\nAST_INLINE ast_result ast_value_with(const ast_staged staged, " +
                       at_a_position + "  return " + call_.result_from(with_staged) + ";\n}\n";
  }

  const Recipe& recipe_;
  GlueText glue_;
  CallText call_;
  std::size_t next_; // of the arguments
};

} // namespace

std::string glue_for(const Recipe& recipe, bool may_stage) { return Glue(recipe, may_stage).text(); }

} // namespace asterism::detail::portable
