#include "src/portable/call_text.hpp"

#include "src/portable/glue.hpp"

#include <array>
#include <numeric>
#include <utility>

namespace asterism::detail::portable {
namespace {

using std::to_string;
using Texts = std::vector<std::string>;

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

} // namespace

void GlueText::add_parameter(const std::string& type, const std::string& name) {
  parameters += ", " + type + " " + name;
  arguments += ", " + name;
}

void GlueText::add_buffer(std::size_t number, const std::string& type) {
  add_parameter(type, "buffer" + to_string(number));
  add_parameter("const long", "offset" + to_string(number));
}

void GlueText::add_result(const std::string& type, const Recipe& recipe) {
  functions += "typedef " + type + " ast_result;\n" + words_type("ast_carry", carry_words(recipe));
}

std::string GlueText::whole() const {
  return translator.text() + types + "#define AST_PARAMETERS " + parameters + "\n#define AST_ARGUMENTS " + arguments +
         "\n" + functions;
}

CallText::CallText(const Recipe& recipe, GlueText& glue, std::string prefix)
    : recipe_(recipe), glue_(glue), translator_(glue.translator), prefix_(std::move(prefix)),
      result_(translator_.name_of(recipe.result)), buffers_(recipe.arguments.size()),
      variables_(recipe.arguments.size()) {
  std::iota(buffers_.begin(), buffers_.end(), 0);
}

// A closure's struct may hold it, so its type comes before those.
void CallText::declare_state(const FunctionInfo& function, const std::string& owner) {
  if (state_bytes(function) == 0) return;
  translator_.add(words_type("ast_state_of_" + owner, words_for(state_bytes(function))));
  glue_.add_parameter("const ast_state_of_" + owner, "state_of_" + owner);
}

void CallText::declare_value(std::size_t index) {
  const ArgumentType& type = recipe_.arguments[index];
  const std::string number = label(index);
  if (passes_value(type.kind)) {
    glue_.types += words_type("ast_words" + number, words_for(type.element.bytes)) + "typedef union { ast_words" +
                   number + " words; " + translator_.name_of(type.element) + " value; } ast_union" + number + ";\n";
    glue_.add_parameter("const ast_words" + number, "words" + number);
  }
  declare_state(type.function, number);
}

void CallText::declare_functions() {
  declare_state(recipe_.function, prefix_ + "function");
  declare_state(recipe_.op, "operator");
}

void CallText::add_store() {
  glue_.functions += "AST_INLINE void ast_store(const ulong flat, const ast_result value AST_PARAMETERS) {\n";
  for (std::size_t index = 0; index < (recipe_.pattern == Pattern::Segments ? 1 : recipe_.outputs); ++index)
    glue_.functions += "  " + element_at(index, "flat") + " = " + part_for(index) + ";\n";
  glue_.functions += "}\n";
  if (recipe_.outputs != 1) return;
  const ArgumentType& output = recipe_.arguments[0];
  if (output.kind == ArgumentKind::Element && output.member.bytes == 0)
    glue_.functions += "#define AST_OUT " + data_of(0) + "\n";
}

void CallText::add_operator() {
  const bool has_state = state_bytes(recipe_.op) > 0;
  glue_.functions +=
      std::string("#define AST_OPERATOR_PARAMETER") +
      (has_state ? " , const ast_state_of_operator state_of_operator" : "") + "\n#define AST_OPERATOR" +
      (has_state ? " , state_of_operator" : "") +
      "\n#define ast_combine(a, b) ast_combine_with(a, b AST_OPERATOR)\n"
      "AST_INLINE ast_result ast_combine_with(ast_result a, ast_result b AST_OPERATOR_PARAMETER) { return " +
      call({recipe_.op, result_, "operator"}, {{"a", {result_}}, {"b", {result_}}}) + "; }\n";
}

std::string CallText::data_of(std::size_t index) {
  const ArgumentType& type = recipe_.arguments[index];
  const std::string buffer = to_string(buffers_[index]);
  return std::string("((__global ") + (type.written ? "" : "const ") + translator_.name_of(type.element) + "*)(buffer" +
         buffer + " + offset" + buffer + "))";
}

std::string CallText::element_at(std::size_t index, const std::string& flat) {
  if (!variables_[index].empty()) return variables_[index];
  if (recipe_.arguments[index].is_block)
    return data_of(index) + "[ast_offset_of(layout" + label(index) + ", " + flat + ")]";
  const bool is_strided = recipe_.arguments[index].kind == ArgumentKind::Strided;
  return data_of(index) + "[" + (is_strided ? "(long)" + flat + " * layout" + label(index) + ".step[0]" : flat) + "]";
}

std::string CallText::part_for(std::size_t output) {
  const ArgumentType& type = recipe_.arguments[output];
  if (type.member.bytes == 0) return "value";
  return "*(const " + translator_.name_of(type.member) + "*)((const uchar*)&value + " + to_string(type.member_offset) +
         ")";
}

std::string CallText::result_from(const Values& values) {
  const Use use{recipe_.function, result_, prefix_ + "function"};
  if (values.empty() || recipe_.arguments[recipe_.outputs].kind != ArgumentKind::Kept) return call(use, values);
  return "ast_is_kept(grid, layout" + label(recipe_.outputs) + ", position) ? " + values[0].text + " : " +
         converted(call(use, {values.begin() + 1, values.end()}), recipe_.result);
}

std::string CallText::converted(const std::string& value, const TypeInfo& type) {
  return type.is_number() ? "((" + translator_.name_of(type) + ")" + value + ")" : value;
}

CallText::Value CallText::take_value(std::size_t& index) {
  const std::size_t own = index++;
  const ArgumentType& type = recipe_.arguments[own];
  if (type.kind != ArgumentKind::Lazy) {
    const std::string text = read(own);
    index += type.operands;
    const std::string element = translator_.name_of(type.element);
    return {text,
            {element},
            type_of(own),
            type.kind == ArgumentKind::Region ? translator_.accessor("Region4D_at", element) : ""};
  }
  Values operands(type.operands);
  for (Value& operand : operands) operand = take_value(index);
  if (type.is_closure) return closure(own, operands);
  const std::string element = translator_.name_of(type.element);
  return {converted(call({type.function, element, label(own)}, operands), type.element), {element}};
}

// A struct of the operands, and a macro that calls the function with them.
CallText::Value CallText::closure(std::size_t index, const Values& operands) {
  const ArgumentType& type = recipe_.arguments[index];
  const Substitute own{"ast_closure" + label(index), "ast_call" + label(index)};
  Values all;
  std::string parameters = "self";
  for (const TypeInfo& leading : type.leading) {
    const std::string name =
        leading.portable() || (recipe_.is_in_a_translated_program && leading.is_plain_data && !leading.is_emitter)
            ? translator_.name_of(leading)
            : "";
    const std::string parameter = "p" + to_string(all.size());
    parameters += ", " + parameter;
    const std::string spelt = leading.is_address ? "__private " + name + "*" : name;
    // NVIDIA's OpenCL takes a pointer that names no address space for a generic one.
    const bool needs_a_cast = leading.is_address && !name.empty();
    all.push_back({needs_a_cast ? fill_in("$0$1", {spelt, parameter}) : parameter, {name}, spelt});
  }
  std::string members = "int none; ";
  std::string list = "0";
  for (Value operand : operands) {
    const std::string member = "m" + to_string(all.size());
    members += operand.type + " " + member + "; ";
    list += ", " + std::exchange(operand.text, "(self)." + member);
    all.push_back(std::move(operand));
  }
  const std::string state = "state_of_" + label(index);
  if (state_bytes(type.function) > 0) {
    members += "ast_" + state + " " + state + "; ";
    list += ", " + state;
  }
  const std::string body = call({type.function, translator_.name_of(type.element), label(index), "(self)."}, all);
  translator_.add("typedef struct { " + members + "} " + own.type + ";\n#define " + own.reader + "(" + parameters +
                  ") " + (type.function.kind == FunctionKind::Portable ? body : converted(body, type.element)) + "\n");
  if (type.is_emitter) {
    translator_.emitter = own;
    emitted_.clear();
    for (std::size_t leading = 0; leading < type.leading.size(); ++leading) emitted_.push_back(all[leading].type);
  }
  return {"AST_MAKE(" + own.type + "){" + list + "}", own};
}

std::string CallText::type_of(std::size_t index) {
  const ArgumentType& type = recipe_.arguments[index];
  const auto accessor = [&](const char* name) { return translator_.accessor(name, translator_.name_of(type.element)); };
  switch (type.kind) {
  case ArgumentKind::Index: return type.rank == 1 ? "ulong" : "u_Index" + to_string(type.rank) + "D";
  case ArgumentKind::Whole:
    return accessor(std::array{"Vec", "Mat", "Ten3", "Ten4"}[static_cast<std::size_t>(type.rank - 1)]);
  case ArgumentKind::Rows: return accessor("Row");
  case ArgumentKind::Cols: return accessor("Col");
  case ArgumentKind::Pool: return accessor("Pool");
  case ArgumentKind::Region: return accessor("Region");
  case ArgumentKind::Shared:
  case ArgumentKind::Updated: return accessor(type.is_summed ? "Sums" : "Shared");
  case ArgumentKind::Offsets:
    return translator_.accessor("SparseRow", translator_.name_of(recipe_.arguments[index + 2].element));
  default: return translator_.name_of(type.element);
  }
}

std::string CallText::read(std::size_t index) {
  const ArgumentType& type = recipe_.arguments[index];
  const auto made = [&](const std::string& members) { return "AST_MAKE(" + type_of(index) + "){" + members + "}"; };
  const std::string layout = "layout" + label(index);
  const std::string extent = layout + ".extent";
  const auto at = [&](int usual_axis) {
    return "position.at[" + to_string(type.along == all_axes ? usual_axis : type.along) + "]";
  };
  const auto accessor = [&](const char* name) { return translator_.accessor(name, translator_.name_of(type.element)); };
  std::string flat = type.along == all_axes ? "position.flat" : at(0);
  std::string value = "(AST_MAKE(ast_union" + label(index) + "){words" + label(index) + "}).value";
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
  case ArgumentKind::Updated:
    if (!type.is_summed) return made(data_of(index));
    return made(data_of(index) + ", (AST_LOCAL_SPACE " + translator_.name_of(type.element) +
                "*)position.own_sums, position.has_own_sums, position.error");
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
std::string CallText::add_translated(const Use& use, const Values& operands) {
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

std::string CallText::call(const Use& use, const Values& operands) {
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

} // namespace asterism::detail::portable
