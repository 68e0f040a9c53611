#include "src/opencl/translator.hpp"

#include "src/opencl/constants.hpp"
#include "src/opencl/lookup.hpp"
#include "src/opencl/templates.hpp"

#include <asterism/error.hpp>

#include <algorithm>
#include <array>
#include <regex>

namespace asterism::detail::opencl {
namespace {

using Kind = Token::Kind;

bool is_accessor(std::string_view name) {
  constexpr std::array<std::string_view, 9> accessors{"Vec",      "Row",      "Mat",      "Ten3",    "Ten4",
                                                      "Region1D", "Region2D", "Region3D", "Region4D"};
  return std::ranges::count(accessors, name) > 0;
}

std::string prefixed(const std::string& name) { return "u_" + std::string(sized_integer_name(name).value_or(name)); }

// One spelling for "unsigned", "unsigned int" and uint32_t, so that their accessors are one type.
std::string keyword_type_name(std::span<const Token> type) {
  const auto has = [&](std::string_view word) { return std::ranges::count(type, word, &Token::text) > 0; };
  for (const char* word : {"float", "double", "bool"})
    if (has(word)) return word;
  const char* bits = "32";
  if (has("char")) bits = "8";
  if (has("short")) bits = "16";
  if (has("long")) bits = "64";
  return std::string(has("unsigned") ? "u_uint" : "u_int") + bits + "_t";
}

} // namespace

// One pass over the tokens of one definition.
class Translator::Rewriter {
public:
  Rewriter(Translator& translator, const Definition& definition, std::string_view source)
      : translator_(&translator), definition_(&definition), tokens_(tokenize(source)) {}

  std::string run() {
    for (; at_ < tokens_.size(); ++at_) {
      const Token& token = tokens_[at_];
      if (token.kind == Kind::Name) rewrite_name();
      else if (is_functional_cast()) emit("(" + token.text + ")");
      else if (!is_reference_to_const()) emit(token.text);
      track_nesting(token.text);
    }
    return std::move(out_);
  }

private:
  struct Variable {
    std::string name;
    std::string reader; // the function that a call of it stands for
    int depth;
  };

  [[nodiscard]] std::string_view text_at(std::ptrdiff_t distance) const {
    const std::size_t index = at_ + static_cast<std::size_t>(distance);
    return index < tokens_.size() ? std::string_view(tokens_[index].text) : "";
  }

  [[nodiscard]] bool next_is_name() const { return at_ + 1 < tokens_.size() && tokens_[at_ + 1].kind == Kind::Name; }

  void emit(std::string_view text) {
    out_ += text;
    out_ += (text == ";" && parentheses_ == 0) || text == "{" || text == "}" ? '\n' : ' ';
  }

  void track_nesting(std::string_view text) {
    if (text == "(") ++parentheses_;
    if (text == ")") --parentheses_;
    if (text == "[") ++brackets_;
    if (text == "]") --brackets_;
    if (text == "{") ++braces_;
    if (text == "}")
      std::erase_if(variables_, [depth = braces_--](const Variable& variable) { return variable.depth == depth; });
    if (text == "const") declares_const_ = true;
    if (text == "," || text == ";" || text == "=" || text == "(" || text == ")") declares_const_ = false;
  }

  // float(x), which is also how GCC spells DBL_MAX.
  [[nodiscard]] bool is_functional_cast() const {
    return is_type_keyword(text_at(0)) && text_at(1) == "(" && !is_type_keyword(text_at(-1));
  }

  // A copy serves as well, and C has no references.
  [[nodiscard]] bool is_reference_to_const() const { return text_at(0) == "&" && declares_const_ && brackets_ == 0; }

  // In a struct's text, only types and array bounds can refer to other definitions.
  [[nodiscard]] bool names_a_member() const {
    if (text_at(-1) == "." || text_at(-1) == "->") return true;
    return definition_->kind == Definition::Kind::Struct && brackets_ == 0 && !next_is_name();
  }

  void rewrite_name() {
    const Token& token = tokens_[at_];
    if (names_a_member()) return emit("u_" + token.text);
    if (is_accessor(token.text) && text_at(1) == "<") return rewrite_accessor_type();
    const Definition* const target = look_up(token, *definition_);
    const std::string name = target != nullptr ? translator_->name_of(*target) : prefixed(token.text);
    const auto variable =
        std::find_if(variables_.rbegin(), variables_.rend(), [&](const Variable& v) { return v.name == token.text; });
    if (variable == variables_.rend() || text_at(1) != "(" || !token.qualifier.empty()) return emit(name);
    emit(variable->reader + " ( " + name + " ,");
    ++at_;
    ++parentheses_;
  }

  void rewrite_accessor_type() {
    const std::string& accessor = tokens_[at_].text;
    const auto rest = std::span(tokens_).subspan(at_ + 2);
    const std::span<const Token> type(rest.begin(), std::ranges::find(rest, ">", &Token::text));
    const std::string element = translator_->element_name(type, *definition_);
    emit(translator_->accessor(accessor, element));
    at_ += type.size() + 2;
    std::ptrdiff_t distance = 1;
    while (text_at(distance) == "const" || text_at(distance) == "&") ++distance;
    variables_.push_back({std::string(text_at(distance)), translator_->accessor(accessor + "_at", element), braces_});
  }

  Translator* translator_;
  const Definition* definition_;
  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  std::string out_;
  std::vector<Variable> variables_; // the accessors in scope
  int parentheses_ = 0;
  int brackets_ = 0;
  int braces_ = 0;
  bool declares_const_ = false;
};

std::string Translator::translate(const Definition& definition, std::string_view source) {
  return Rewriter(*this, definition, source).run();
}

std::string Translator::name_of(const Definition& definition) {
  if (const auto known = names_.find(*definition.tag); known != names_.end()) return known->second;
  const std::string bare = bare_name(definition);
  const std::string name = "d" + std::to_string(names_.size()) + "_" + bare;
  std::string& use = names_[*definition.tag] = name;
  // What it refers to must come before it, so its own text is added last.
  std::string own;
  switch (definition.kind) {
  case Definition::Kind::Struct:
    own = "typedef struct " + name + " " + translate(definition, definition.text) + name + ";\n" + "typedef char " +
          name + "_must_have_the_same_layout_as_on_the_host[sizeof(" + name +
          ") == " + std::to_string(definition.type.bytes) + " && __alignof__(" + name +
          ") == " + std::to_string(definition.type.alignment) + " ? 1 : -1];\n";
    break;
  case Definition::Kind::Typedef: own = "typedef " + name_of(definition.type) + " " + name + ";\n"; break;
  case Definition::Kind::Constant: {
    const std::string type = name_of(definition.type);
    const SpeltConstant constant = spell_constant(
        definition, type, name, translate(definition, std::string_view(definition.name).substr(bare.size())));
    own = constant.declaration;
    use = constant.use;
    break;
  }
  case Definition::Kind::Function:
    own = "AST_INLINE " + translate(definition, std::string(definition.signature) + "{" + definition.text + "}");
    own.replace(own.find('@'), 1, name);
  }
  text_ += own;
  return use;
}

std::string Translator::name_of(const TypeInfo& type) {
  if (type.definition != nullptr) return name_of(*type.definition);
  if (type.builtin == nullptr)
    throw Error("a portable typedef or constant must be of numbers or of an ASTERISM_STRUCT");
  return is_type_keyword(type.builtin) ? type.builtin : prefixed(type.builtin);
}

std::string Translator::element_name(std::span<const Token> type, const Definition& user) {
  const auto name = std::ranges::find(type, Kind::Name, &Token::kind);
  if (name == type.end()) return keyword_type_name(type);
  const Definition* const target = look_up(*name, user);
  if (target == nullptr) return prefixed(name->text);
  return target->kind == Definition::Kind::Typedef ? name_of(target->type) : name_of(*target);
}

std::string Translator::accessor(const std::string& name, const std::string& element) {
  if (accessor_elements_.insert(element).second)
    text_ += "#define AST_T " + element + "\n#define AST_NAME(name) ast_##name##_" + element + "\n" +
             std::string(kernel_template("opencl/accessors.cl")) + "#undef AST_T\n#undef AST_NAME\n";
  return "ast_" + name + "_" + element;
}

std::string restore_names(const std::string& log) { return std::regex_replace(log, std::regex(R"(\b(u|d\d+)_)"), ""); }

} // namespace asterism::detail::opencl
