#include "src/portable/glue.hpp"

#include "src/portable/translator.hpp"

#include <asterism/codelets/common/gpu_tuning.hpp>

#include <array>
#include <cstdint>
#include <locale>
#include <utility>

namespace asterism::detail::portable {
namespace {

using std::to_string;
using Texts = std::vector<std::string>;

constexpr const char* place = "const ast_grid grid, const ast_position position AST_PARAMETERS) {\n";

std::string words_type(const std::string& name, std::size_t words) {
  return "typedef struct { ulong words[" + to_string(words) + "]; } " + name + ";\n";
}

std::string join(const std::string& array, int count, const char* separator) {
  std::string joined;
  for (int index = 0; index < count; ++index)
    joined += (index == 0 ? "" : separator) + array + "[" + to_string(index) + "]";
  return joined;
}

std::string fill_in(std::string_view formula, const Texts& values) {
  std::string text;
  for (std::size_t at = 0; at < formula.size(); ++at)
    text += formula[at] == '$' ? "(" + values[static_cast<std::size_t>(formula[++at] - '0')] + ")"
                               : std::string(1, formula[at]);
  return "(" + text + ")";
}

// An expression, with the type of its value or of the elements that it gives access to.
struct Value {
  std::string text;
  Substitute element;
  std::string type = element.type;
  std::string region_reader{};
};

// A function with the type of its result, and where its object's bytes are.
struct Use {
  const FunctionInfo& function;
  std::string result;
  std::string owner;
  std::string holder{};
};

using Values = std::vector<Value>;

class Glue {
public:
  Glue(const Recipe& recipe, bool may_stage) : recipe_(recipe), result_(translator_.name_of(recipe.result)) {
    for (std::size_t index = 0; index < recipe.arguments.size(); ++index) declare(index);
    declare_state(recipe.function, "function");
    declare_state(recipe.op, "operator");
    functions_ = "typedef " + result_ + " ast_result;\n" + words_type("ast_carry", carry_words(recipe));
    add_store();
    next_ = recipe.outputs;
    add_sparse_parts();
    add_values(may_stage);
    if (recipe.pattern != Pattern::Map) add_operator();
  }

  [[nodiscard]] std::string text() const {
    return translator_.text() + types_ + "#define AST_PARAMETERS " + parameters_ + "\n#define AST_ARGUMENTS " +
           arguments_ + "\n" + functions_;
  }

private:
  void add_parameter(const std::string& type, const std::string& name) {
    parameters_ += ", " + type + " " + name;
    arguments_ += ", " + name;
  }

  // A closure's struct may hold it, so its type comes before those.
  void declare_state(const FunctionInfo& function, const std::string& owner) {
    if (state_bytes(function) == 0) return;
    translator_.add(words_type("ast_state_of_" + owner, words_for(state_bytes(function))));
    add_parameter("const ast_state_of_" + owner, "state_of_" + owner);
  }

  void add_operator() {
    const bool has_state = state_bytes(recipe_.op) > 0;
    functions_ +=
        std::string("#define AST_HAS_OPERATOR\n#define AST_OPERATOR_PARAMETER") +
        (has_state ? " , const ast_state_of_operator state_of_operator" : "") + "\n#define AST_OPERATOR" +
        (has_state ? " , state_of_operator" : "") +
        "\n#define ast_combine(a, b) ast_combine_with(a, b AST_OPERATOR)\n"
        "AST_INLINE ast_result ast_combine_with(ast_result a, ast_result b AST_OPERATOR_PARAMETER) { return " +
        call({recipe_.op, result_, "operator"}, {{"a", {result_}}, {"b", {result_}}}) + "; }\n";
  }

  void declare(std::size_t index) {
    const ArgumentType& type = recipe_.arguments[index];
    const std::string number = to_string(index);
    if (passes_buffer(type.kind)) {
      add_parameter(type.written ? "__global uchar*" : "__global const uchar*", "buffer" + number);
      add_parameter("const long", "offset" + number);
    }
    if (layout_bytes(type.kind) > 0)
      add_parameter(layout_bytes(type.kind) == sizeof(Layout) ? "const ast_layout" : "const ast_extents",
                    "layout" + number);
    if (passes_value(type.kind)) {
      types_ += words_type("ast_words" + number, words_for(type.element.bytes)) + "typedef union { ast_words" + number +
                " words; " + translator_.name_of(type.element) + " value; } ast_union" + number + ";\n";
      add_parameter("const ast_words" + number, "words" + number);
    }
    declare_state(type.function, number);
  }

  std::string data_of(std::size_t index) {
    const ArgumentType& type = recipe_.arguments[index];
    return std::string("((__global ") + (type.written ? "" : "const ") + translator_.name_of(type.element) +
           "*)(buffer" + to_string(index) + " + offset" + to_string(index) + "))";
  }

  std::string element_at(std::size_t index, const std::string& flat) {
    if (recipe_.arguments[index].is_block)
      return data_of(index) + "[ast_offset_of(layout" + to_string(index) + ", " + flat + ")]";
    const bool is_strided = recipe_.arguments[index].kind == ArgumentKind::Strided;
    return data_of(index) + "[" + (is_strided ? "(long)" + flat + " * layout" + to_string(index) + ".step[0]" : flat) +
           "]";
  }

  void add_store() {
    functions_ += "AST_INLINE void ast_store(const ulong flat, const ast_result value AST_PARAMETERS) {\n";
    for (std::size_t index = 0; index < (recipe_.pattern == Pattern::Segments ? 1 : recipe_.outputs); ++index) {
      const ArgumentType& type = recipe_.arguments[index];
      const std::string value = type.member.bytes == 0
                                    ? "value"
                                    : "*(const " + translator_.name_of(type.member) + "*)((const uchar*)&value + " +
                                          to_string(type.member_offset) + ")";
      functions_ += "  " + element_at(index, "flat") + " = " + value + ";\n";
    }
    functions_ += "}\n";
    if (recipe_.outputs != 1) return;
    const ArgumentType& output = recipe_.arguments[0];
    if (output.kind == ArgumentKind::Element && output.member.bytes == 0)
      functions_ += "#define AST_OUT " + data_of(0) + "\n";
  }

  void add_sparse_parts() {
    const auto offsets = std::ranges::find(recipe_.arguments, ArgumentKind::Offsets, &ArgumentType::kind);
    if (offsets != recipe_.arguments.end())
      functions_ +=
          "#define AST_OFFSETS " + data_of(static_cast<std::size_t>(offsets - recipe_.arguments.begin())) + "\n";
    if (recipe_.pattern != Pattern::Segments) return;
    if (recipe_.outputs > 1) functions_ += "#define AST_FLAGS " + data_of(1) + "\n";
    functions_ += "#define AST_CHUNKS " + data_of(next_ + 1) + "\n";
    next_ += 2;
    for (const std::string name : {"wanted", "counts"})
      functions_ += "AST_INLINE bool ast_" + name + "(" + place + "  return " + next_value().text + ";\n}\n";
  }

  void add_values(bool may_stage) {
    const int walked_axis = recipe_.walk == Walk::Rows ? 1 : 0;
    Values values;
    Values with_staged;
    std::string members;
    std::string staged;
    std::size_t staged_bytes = 0;
    while (next_ < recipe_.arguments.size()) {
      const ArgumentType& type = recipe_.arguments[next_];
      with_staged.push_back(values.emplace_back(next_value()));
      const bool is_in_memory =
          type.kind == ArgumentKind::Element || type.kind == ArgumentKind::Strided || type.kind == ArgumentKind::Lazy;
      if (!may_stage || !recipe_.are_pairs || type.along != walked_axis || !is_in_memory) continue;
      staged_bytes += round_up(type.element.bytes, sizeof(std::uint64_t)) * line_block;
      if (staged_bytes > gpu::most_staged_bytes / 2) continue;
      const std::string member = "value" + to_string(values.size());
      members += translator_.name_of(type.element) + " " + member + "; ";
      staged += "  staged." + member + " = " + values.back().text + ";\n";
      with_staged.back().text = "staged." + member;
    }

    functions_ += std::string("AST_INLINE ast_result ast_value(") + place + "  return " + result_from(values) +
                  ";\n}\n#define AST_STAGES " + (members.empty() ? "0\n" : "1\n");
    if (members.empty()) return;
    functions_ += "typedef struct { " + members + "} ast_staged;\nAST_INLINE ast_staged ast_stage(" + place +
                  "  ast_staged staged;\n" + staged +
                  "  return staged;\n}\nAST_INLINE ast_result ast_value_with(const ast_staged staged, " + place +
                  "  return " + result_from(with_staged) + ";\n}\n";
  }

  std::string result_from(const Values& values) {
    const Use use{recipe_.function, result_, "function"};
    if (values.empty() || recipe_.arguments[recipe_.outputs].kind != ArgumentKind::Kept) return call(use, values);
    return "ast_is_kept(grid, layout" + to_string(recipe_.outputs) + ", position) ? " + values[0].text + " : " +
           converted(call(use, {values.begin() + 1, values.end()}), recipe_.result);
  }

  std::string converted(const std::string& value, const TypeInfo& type) {
    const bool is_number = type.builtin != nullptr && std::islower(type.builtin[0], std::locale::classic());
    return is_number ? "((" + translator_.name_of(type) + ")" + value + ")" : value;
  }

  // What the user's function receives for the next argument.
  Value next_value() {
    const std::size_t index = next_++;
    const ArgumentType& type = recipe_.arguments[index];
    if (type.kind != ArgumentKind::Lazy) {
      const std::string text = read(index);
      next_ += type.operands;
      const std::string element = translator_.name_of(type.element);
      return {text,
              {element},
              type_of(index),
              type.kind == ArgumentKind::Region ? translator_.accessor("Region4D_at", element) : ""};
    }
    Values operands(type.operands);
    for (Value& operand : operands) operand = next_value();
    if (type.is_closure) return closure(index, operands);
    const std::string element = translator_.name_of(type.element);
    return {converted(call({type.function, element, to_string(index)}, operands), type.element), {element}};
  }

  // A struct of the operands, and a macro that calls the function with them.
  Value closure(std::size_t index, const Values& operands) {
    const ArgumentType& type = recipe_.arguments[index];
    const Substitute own{"ast_closure" + to_string(index), "ast_call" + to_string(index)};
    Values all;
    std::string parameters = "self";
    for (const TypeInfo& leading : type.leading) {
      const std::string name =
          leading.portable() || (recipe_.is_in_a_translated_program && leading.is_plain_data && !leading.is_emitter)
              ? translator_.name_of(leading)
              : "";
      all.push_back({"p" + to_string(all.size()), {name}, leading.is_address ? "__private " + name + "*" : name});
      parameters += ", " + all.back().text;
    }
    std::string members = "int none; ";
    std::string list = "0";
    for (Value operand : operands) {
      const std::string member = "m" + to_string(all.size());
      members += operand.type + " " + member + "; ";
      list += ", " + std::exchange(operand.text, "(self)." + member);
      all.push_back(std::move(operand));
    }
    const std::string state = "state_of_" + to_string(index);
    if (state_bytes(type.function) > 0) {
      members += "ast_" + state + " " + state + "; ";
      list += ", " + state;
    }
    const std::string body = call({type.function, translator_.name_of(type.element), to_string(index), "(self)."}, all);
    translator_.add("typedef struct { " + members + "} " + own.type + ";\n#define " + own.reader + "(" + parameters +
                    ") " + (type.function.kind == FunctionKind::Portable ? body : converted(body, type.element)) +
                    "\n");
    if (type.is_emitter) {
      translator_.emitter = own;
      emitted_.clear();
      for (std::size_t leading = 0; leading < type.leading.size(); ++leading) emitted_.push_back(all[leading].type);
    }
    return {"AST_MAKE(" + own.type + "){" + list + "}", own};
  }

  std::string type_of(std::size_t index) {
    const ArgumentType& type = recipe_.arguments[index];
    const auto accessor = [&](const char* name) {
      return translator_.accessor(name, translator_.name_of(type.element));
    };
    switch (type.kind) {
    case ArgumentKind::Index: return type.rank == 1 ? "ulong" : "u_Index" + to_string(type.rank) + "D";
    case ArgumentKind::Whole:
      return accessor(std::array{"Vec", "Mat", "Ten3", "Ten4"}[static_cast<std::size_t>(type.rank - 1)]);
    case ArgumentKind::Rows: return accessor("Row");
    case ArgumentKind::Cols: return accessor("Col");
    case ArgumentKind::Pool: return accessor("Pool");
    case ArgumentKind::Region: return accessor("Region");
    case ArgumentKind::Shared:
    case ArgumentKind::Updated: return accessor("Shared");
    case ArgumentKind::Offsets:
      return translator_.accessor("SparseRow", translator_.name_of(recipe_.arguments[index + 2].element));
    default: return translator_.name_of(type.element);
    }
  }

  std::string read(std::size_t index) {
    const ArgumentType& type = recipe_.arguments[index];
    const auto made = [&](const std::string& members) { return "AST_MAKE(" + type_of(index) + "){" + members + "}"; };
    const std::string layout = "layout" + to_string(index);
    const std::string extent = layout + ".extent";
    const auto at = [&](int usual_axis) {
      return "position.at[" + to_string(type.along == all_axes ? usual_axis : type.along) + "]";
    };
    const auto accessor = [&](const char* name) {
      return translator_.accessor(name, translator_.name_of(type.element));
    };
    std::string flat = type.along == all_axes ? "position.flat" : at(0);
    std::string value = "(AST_MAKE(ast_union" + to_string(index) + "){words" + to_string(index) + "}).value";
    switch (type.kind) {
    case ArgumentKind::Strided:
      return type.is_block ? data_of(index) + "[ast_offset_at(" + layout + ", position)]" : element_at(index, flat);
    case ArgumentKind::Element:
    case ArgumentKind::Kept: return element_at(index, flat);
    case ArgumentKind::Scalar: return element_at(index, "0");
    case ArgumentKind::Place: return flat;
    case ArgumentKind::Index: return type.rank == 1 ? flat : made(join("position.at", type.rank, ", "));
    case ArgumentKind::Whole: {
      const std::string extents = join(extent, type.rank, ", ");
      const std::string rest = type.rank == 1 ? "" : type.rank == 2 ? ", " + extents : ", {" + extents + "}";
      return made(data_of(index) + ", " + join(extent, type.rank, " * ") + rest);
    }
    case ArgumentKind::Rows: return made(data_of(index) + " + " + at(0) + " * " + extent + "[1], " + extent + "[1]");
    case ArgumentKind::Cols: return made(data_of(index) + " + " + at(recipe_.rank - 1) + ", " + join(extent, 2, ", "));
    case ArgumentKind::Shared:
    case ArgumentKind::Updated: return made(data_of(index));
    case ArgumentKind::Offsets: {
      const std::string first = element_at(index, flat);
      return made(data_of(index + 2) + " + " + first + ", " + data_of(index + 1) + " + " + first + ", " +
                  element_at(index, flat + " + 1") + " - " + first);
    }
    case ArgumentKind::Pool: return accessor("pool_of") + "(" + data_of(index) + ", " + layout + ", position)";
    case ArgumentKind::Region:
      return accessor(type.is_block ? "region_of_block" : "region_of") + "(" + data_of(index) + ", " + layout + ", " +
             value + ", " + to_string(std::max(type.along, 0)) + ", grid, position)";
    default: return value;
    }
  }

  // Gives its name, after all that translated.cl lists.
  std::string add_translated(const Use& use, const Values& operands) {
    std::string text = "typedef " + use.result + " @_result;\ntypedef " +
                       (state_bytes(use.function) > 0 ? "ast_state_of_" + use.owner : "int") + " @_state;\n";
    for (std::size_t index = 0; index < operands.size(); ++index) {
      const auto name = [&](const char* what, const std::string& type) {
        text.append("typedef ").append(type).append(" @_").append(what).append(to_string(index) + ";\n");
      };
      const Value& operand = operands[index];
      // No other parameter lacks a name.
      const bool is_emitter = operand.type.empty();
      name("type", is_emitter ? translator_.emitter.type : operand.type);
      if (is_emitter) {
        name("key", emitted_.front());
        name("value", emitted_.back());
        text += "#define @_emit0(self, key, value) " + translator_.emitter.reader +
                (emitted_.size() == 1 ? "(self, value)\n" : "(self, key, value)\n");
      } else if (!operand.region_reader.empty()) {
        name("element", operand.element.type);
        text += "#define @_read" + to_string(index) + " " + operand.region_reader + "\n";
      }
    }
    return translator_.add_translated(text + use.function.translation->text);
  }

  std::string call(const Use& use, const Values& operands) {
    const FunctionInfo& function = use.function;
    Texts values;
    std::vector<Substitute> types;
    for (const Value& operand : operands) {
      values.push_back(operand.text);
      types.push_back(operand.element);
    }
    const std::string cast = function.operand.portable() ? "(" + translator_.name_of(function.operand) + ")" : "";
    switch (function.kind) {
    case FunctionKind::Identity: return values[0];
    case FunctionKind::Plus: return fill_in(cast + "(" + cast + "$0 + " + cast + "$1)", values);
    case FunctionKind::Multiplies: return fill_in(cast + "(" + cast + "$0 * " + cast + "$1)", values);
    case FunctionKind::Minimum: return fill_in("$1 < $0 || $0 != $0 ? $1 : $0", values);
    case FunctionKind::Maximum: return fill_in("$0 < $1 || $0 != $0 ? $1 : $0", values);
    case FunctionKind::Formula:
      for (std::string& value : values)
        if (!cast.empty()) value.insert(0, cast + "(").append(")");
      return cast + fill_in(function.formula, values);
    default: break;
    }
    const bool is_translated = function.kind == FunctionKind::Translated;
    std::string list = !is_translated ? "" : state_bytes(function) > 0 ? use.holder + "state_of_" + use.owner : "0";
    for (const std::string& value : values) list += (list.empty() ? "" : ", ") + value;
    return (is_translated ? add_translated(use, operands) : translator_.name_for(*function.definition, types)) + "(" +
           list + ")";
  }

  const Recipe& recipe_;
  Translator translator_;
  std::string result_;
  std::size_t next_ = 0;
  Texts emitted_; // the types of an emitter's keys and values, or of an appender's items
  std::string types_, parameters_, arguments_, functions_;
};

} // namespace

std::string glue_for(const Recipe& recipe, bool may_stage) { return Glue(recipe, may_stage).text(); }

std::size_t words_for(std::size_t bytes) { return divide_up(bytes, sizeof(std::uint64_t)); }

std::size_t carry_words(const Recipe& recipe) {
  return recipe.pattern == Pattern::Map || recipe.pattern == Pattern::Reduce ? 1 : words_for(recipe.result.bytes);
}

} // namespace asterism::detail::portable
