#include "src/portable/translator.hpp"

#include "src/portable/brackets.hpp"
#include "src/portable/build_errors.hpp"
#include "src/portable/constants.hpp"
#include "src/portable/declarations.hpp"
#include "src/portable/lookup.hpp"
#include "src/portable/references.hpp"
#include "src/portable/simplify.hpp"
#include "src/portable/templates.hpp"

#include <asterism/error.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <ranges>
#include <regex>
#include <utility>

namespace asterism::detail::portable {
namespace {

using Kind = Token::Kind;

bool is_accessor(std::string_view name) {
  constexpr std::array<std::string_view, 17> accessors{
      "SparseRow", "Shared",   "Sums",     "Vec",      "Row",    "Col",    "Mat",    "Ten3",  "Ten4",
      "Region1D",  "Region2D", "Region3D", "Region4D", "Pool1D", "Pool2D", "Pool3D", "Pool4D"};
  return std::ranges::count(accessors, name) > 0;
}

std::vector<std::string> placeholders_of(const Definition& definition) {
  std::vector<std::string> names;
  for (const Token& token : tokenize(definition.placeholders))
    if (token.kind == Kind::Name && token.text != "class") names.push_back(token.text);
  return names;
}

bool is_library_type(const std::string& name) {
  static const std::regex sized(R"(u?int(8|16|32|64)_t|Index[234]D)");
  return sized_integer_name(name) || std::regex_match(name, sized);
}

std::string prefixed(const std::string& name) { return "u_" + std::string(sized_integer_name(name).value_or(name)); }

// One spelling for "unsigned", "unsigned int" and uint32_t, so that their accessors are one type.
std::string keyword_type_name(std::span<const Token> type, bool char_is_signed) {
  const auto has = [&](std::string_view word) { return std::ranges::count(type, word, &Token::text) > 0; };
  for (const char* word : {"float", "double", "bool"})
    if (has(word)) return word;
  const char* bits = "32";
  if (has("char")) bits = "8";
  if (has("short")) bits = "16";
  if (has("long")) bits = "64";
  const bool is_unsigned = has("unsigned") || (has("char") && !has("signed") && !char_is_signed);
  return std::string(is_unsigned ? "u_uint" : "u_int") + bits + "_t";
}

// Empty if it might mean something else in OpenCL, whose long is the host's long long.
std::string builtin_in_opencl(const std::string& name) {
  static const std::regex alike(
      "__builtin_((inf|huge_val|nan|fabs|copysign|sqrt|floor|ceil|trunc|fma|fmin|fmax)f?|isnan|isinf|isfinite|l?abs|"
      "(clz|ctz|ffs|parity|popcount)l?|bswap(16|32|64)|(add|sub|mul)_overflow|expect|unreachable)");
  static const std::regex of_long_long("__builtin_(clz|ctz|ffs|parity|popcount)ll");
  if (std::regex_match(name, of_long_long)) return name.substr(0, name.size() - 1);
  return std::regex_match(name, alike) ? name : "";
}

[[noreturn]] void refuse_translation(const Definition& definition, const std::string& why) {
  throw Error("the translation for devices failed in " + origin_of(definition) + ": " + why);
}

// A struct in a function's signature is safe, since the function would not build with arguments of another type.
const Definition* look_up_for_certain(const Token& name, const Definition& user) {
  const Definition* const target = look_up(name, user);
  if (target == nullptr || !is_a_guess(name, user, *target)) return target;
  const auto is_the_same = [&](const Token& other) {
    return other.text == name.text && other.qualifier == name.qualifier;
  };
  if (target->kind == Definition::Kind::Struct && std::ranges::any_of(tokenize(user.signature), is_the_same))
    return target;
  refuse_translation(user, "`" + name.text + "` is no portable definition of the namespaces around it. If it means `" +
                               qualified_name(*target) + "`, write that");
}

} // namespace

// One pass over the tokens of one definition.
class Translator::Rewriter {
public:
  Rewriter(Translator& translator, const Definition& definition, std::string_view source,
           const Substitutes& substitutes, const Names& by_address)
      : translator_(&translator), definition_(&definition), substitutes_(&substitutes), by_address_(&by_address),
        tokens_(simplify(tokenize(source))) {}

  std::string run() {
    for (; at_ < tokens_.size(); ++at_) {
      const Token& token = tokens_[at_];
      check_precision(token);
      if (token.text == "sizeof") check_sizeof();
      if (token.kind == Kind::Name) rewrite_name();
      else if (is_flag_of_a_lock_loop()) rewrite_type("AST_LOCK_LOOP_FLAG");
      else if (is_type_keyword(token.text)) rewrite_type(is_unsigned_char() ? "uchar" : token.text);
      else if (token.text.starts_with("__builtin_")) rewrite_builtin(token.text);
      else if (token.text.starts_with('\'') && !definition_->char_is_signed)
        rewrite_mark("((uchar)" + token.text + ")");
      else rewrite_mark(token.text);
    }
    return std::move(out_);
  }

private:
  [[nodiscard]] std::string_view text_at(std::ptrdiff_t distance) const {
    const std::size_t index = at_ + static_cast<std::size_t>(distance);
    return index < tokens_.size() ? std::string_view(tokens_[index].text) : "";
  }

  [[nodiscard]] bool next_is_name() const { return at_ + 1 < tokens_.size() && tokens_[at_ + 1].kind == Kind::Name; }

  void emit(std::string_view text) {
    out_ += text;
    out_ += (text == ";" && !declarations_.in_parentheses()) || text == "{" || text == "}" ? '\n' : ' ';
  }

  [[noreturn]] void refuse(const std::string& what) const { refuse_translation(*definition_, "they have no " + what); }

  // In C these give an int, where C++ gives a bool, a char or the type of the operands.
  void check_sizeof() const {
    constexpr std::array<std::string_view, 16> wider_in_c{"isnan", "isinf", "isfinite", "signbit", "?", "!",
                                                          "&&",    "||",    "==",       "!=",      "<", ">",
                                                          "<=",    ">=",    "true",     "false"};
    const std::size_t last = text_at(1) == "(" ? closing_bracket(tokens_, at_ + 1) : at_ + 1;
    if (is_accessor(text_at(2))) return;
    for (std::size_t index = at_ + 1; index <= last && index < tokens_.size(); ++index)
      if (tokens_[index].text.starts_with('\'') || std::ranges::count(wider_in_c, tokens_[index].text) > 0 ||
          (!tokens_[index].qualifier.empty() && (tokens_[index].text == "min" || tokens_[index].text == "max")))
        refuse("sizeof of a comparison, a choice or a character that is the same as in C++");
  }

  [[nodiscard]] bool is_flag_of_a_lock_loop() const {
    return text_at(0) == "bool" && text_at(-2) == "for" &&
           std::ranges::count(tokens_, "compare_and_swap", &Token::text) > 0 && !placeholders_of(*definition_).empty();
  }

  // A device without doubles would silently take such literals as floats.
  void check_precision(const Token& token) {
    // GCC spells DBL_MAX as a long double that is cast at once.
    const bool is_cast = text_at(-2) == "double" && (text_at(-1) == ")" || (text_at(-1) == "(" && text_at(1) == ")"));
    if ((token.real_bytes > sizeof(double) && !is_cast) ||
        (token.text == "double" && (text_at(-1) == "long" || text_at(1) == "long")))
      refuse("long double");
    if (token.real_bytes >= sizeof(double) || token.text == "double") translator_->needs_doubles(*definition_);
  }

  [[nodiscard]] bool is_unsigned_char() const {
    const auto has_a_sign = [](std::string_view word) { return word == "signed" || word == "unsigned"; };
    return text_at(0) == "char" && !definition_->char_is_signed && !has_a_sign(text_at(-1)) &&
           !has_a_sign(text_at(1)) && !(text_at(-1) == "const" && has_a_sign(text_at(-2)));
  }

  void rewrite_builtin(const std::string& name) {
    const std::string own = builtin_in_opencl(name);
    if (own.empty()) refuse(name);
    rewrite_mark(own);
  }

  void rewrite_mark(const std::string& mark) {
    // C has no empty list.
    if (mark == "}" && text_at(-1) == "{" && opens_a_list_ == at_ - 1) emit("0");
    const bool is_reference = mark == "&" && declares_a_const_reference();
    // A constant need not be static, which OpenCL does not allow in a function.
    const bool is_needless = (mark == "static" && text_at(1) == "const") || is_reference;
    if (is_reference) declare_reference(std::string(text_at(1)));
    else if (mark == "&") check_address();
    declarations_.saw_mark(mark, text_at(1));
    if (mark == "const" || !declarations_.expects_name() || mark == ",") declares_const_ = mark == "const";
    if (!is_needless) emit(mark);
  }

  void declare_reference(const std::string& name) {
    references_.insert(name);
    if (declarations_.in_parameters() && by_address_->contains(name)) emit("*");
  }

  // As in `if (&a == &b)`. Copies are never the same object.
  void check_address() const {
    const std::string one(text_at(1));
    const std::string other(text_at(4));
    const bool compares = (text_at(2) == "==" || text_at(2) == "!=") && text_at(3) == "&";
    if (compares && references_.contains(one) && references_.contains(other) &&
        !(by_address_->contains(one) && by_address_->contains(other)))
      refuse_translation(*definition_, "references are copies there, so compare indices and not addresses");
  }

  // C has no references. A copy, or else an address, serves for a parameter or an accessor's element.
  [[nodiscard]] bool declares_a_const_reference() const {
    if (!declares_const_ || !declarations_.expects_name()) return false;
    const Declarations::Local* const source = declarations_.find(text_at(3));
    return declarations_.in_parameters() || (source != nullptr && !source->reader.empty());
  }

  void rewrite_type(const std::string& type) {
    // float(x), which is also how GCC spells DBL_MAX. But float (*rows)[2] declares a pointer.
    const bool is_cast =
        text_at(1) == "(" && !is_type_keyword(text_at(-1)) && !(text_at(2) == "*" && text_at(5) == "[");
    emit(is_cast ? "(" + type + ")" : type);
    if (!is_cast) declarations_.saw_type();
  }

  // In a struct's text, only types and array bounds can refer to other definitions.
  [[nodiscard]] bool names_a_member() const {
    if (text_at(-1) == "." || text_at(-1) == "->") return true;
    return definition_->kind == Definition::Kind::Struct && !declarations_.in_brackets() && !next_is_name();
  }

  // After a comma comes a further variable, or among the parameters a further type.
  [[nodiscard]] bool declares_a_local() const {
    const bool type_may_follow = text_at(-1) == "," || (text_at(-1) == "const" && text_at(-2) == ",");
    return definition_->kind == Definition::Kind::Function && declarations_.expects_name() &&
           !(declarations_.in_parameters() && type_may_follow);
  }

  void rewrite_name() {
    const Token& token = tokens_[at_];
    if (declares_a_local()) {
      declarations_.saw_name(token.text);
      if (declarations_.in_parameters() && text_at(1) == "[") return rewrite_array_parameter();
      if (text_at(1) == "{" || (text_at(1) == "=" && text_at(2) == "{"))
        opens_a_list_ = at_ + (text_at(1) == "{" ? 1 : 2);
      return emit("u_" + token.text + (text_at(1) == "{" ? " =" : ""));
    }
    if (names_a_member()) return emit("u_" + token.text);
    if (const auto* const local = token.qualifier.empty() ? declarations_.find(token.text) : nullptr)
      return rewrite_local(*local);
    if (substitutes_->contains(token.text)) return rewrite_substitute(substitutes_->at(token.text));
    if (is_accessor(token.text) && text_at(1) == "<") return rewrite_accessor_type();
    if ((token.text == "Emitter" || token.text == "Appender") && text_at(1) == "<") return rewrite_emitter_type();
    const Definition* const target = look_up_for_certain(token, *definition_);
    if (target == nullptr) return rewrite_library_name(token);
    rewrite_definition(*target);
  }

  // It is a pointer. NVIDIA's OpenCL would not pass it one that has been in a struct, unless it is spelt so.
  void rewrite_array_parameter() {
    emit("( * u_" + tokens_[at_].text + " )");
    at_ = closing_bracket(tokens_, at_ + 1);
  }

  void rewrite_definition(const Definition& target) {
    const bool is_call = target.kind == Definition::Kind::Function && text_at(1) == "(";
    const std::string name = translator_->name_of(target, *substitutes_, is_call ? pass_addresses(target) : Names{});
    if (target.kind == Definition::Kind::Struct && text_at(1) == "{") {
      opens_a_list_ = at_ + 1;
      return emit("AST_MAKE(" + name + ")");
    }
    if (target.kind == Definition::Kind::Struct || target.kind == Definition::Kind::Typedef) rewrite_type(name);
    else emit(name);
  }

  // Puts OpenCL's text around the tokens from `first` to `end`. `before` leaves one parenthesis open.
  void enclose(std::size_t first, std::size_t end, const std::string& before) {
    tokens_.insert(position(tokens_, end), {{Kind::Punctuation, ")"}, {Kind::Keyword, ") "}});
    tokens_.insert(position(tokens_, first), {{Kind::Keyword, before}, {Kind::Punctuation, "("}});
  }

  Names pass_addresses(const Definition& function) {
    Names parameters;
    const auto arguments = referred_arguments(function, tokens_, at_ + 1, declarations_);
    for (const ReferredArgument& argument : arguments | std::views::reverse) {
      const std::vector<TokenRange>& parts = argument.parts;
      if (parts.empty())
        refuse_translation(*definition_,
                           "`" + argument.name + "` of `" + bare_name(function) +
                               "` would be a copy there; pass it a variable, or one `?:` of two local ones");
      for (const TokenRange& part : parts | std::views::drop(1)) tokens_[part.first - 1] = {Kind::Keyword, ") , ("};
      enclose(parts.front().first, parts.back().end,
              (parts.size() == 1 ? "AST_ADDRESS ( " : "AST_CHOSEN_ADDRESS ( ") +
                  translator_->translate(function, argument.type) + ",");
      parameters.insert(argument.name);
    }
    return parameters;
  }

  void turn_brackets_into_parentheses(std::size_t opening) {
    const std::size_t closing = closing_bracket(tokens_, opening);
    if (closing == tokens_.size()) return;
    tokens_[opening].text = "(";
    tokens_[closing].text = ")";
  }

  void rewrite_local(const Declarations::Local& local) {
    if (!local.reader.empty() && text_at(1) == "[") turn_brackets_into_parentheses(at_ + 1);
    if (local.braces == 0 && by_address_->contains(local.name)) return emit("( * u_" + local.name + " )");
    if (local.reader.empty() || text_at(1) != "(") return emit("u_" + local.name);
    emit(local.reader + " ( u_" + local.name + " ,");
    ++at_;
    declarations_.saw_mark("(", text_at(1));
  }

  void rewrite_library_name(const Token& token) {
    if (is_library_type(token.text)) return rewrite_type(prefixed(token.text));
    if (is_anothers_math_function(token))
      refuse_translation(*definition_, "`" + token.qualifier.back() + "::" + token.text + "` is no portable function");
    if (token.text == "printf") return emit(token.text);
    const bool is_from_std = !token.qualifier.empty() && token.qualifier.back() == "std";
    emit(is_from_std && (token.text == "min" || token.text == "max") ? "ast_std_" + token.text : prefixed(token.text));
    if (const auto type = parameter_type_in_c(token, *definition_); type && text_at(1) == "(") cast_arguments(*type);
  }

  void cast_arguments(std::string_view type) {
    if (type == "double") translator_->needs_doubles(*definition_);
    const std::vector<TokenRange> arguments = list_from(tokens_, at_ + 1);
    for (const auto [first, end] : arguments | std::views::reverse)
      enclose(first, end, "( (" + std::string(type) + ")");
  }

  void rewrite_substitute(const Substitute& substitute) {
    emit(substitute.type);
    declarations_.saw_type(substitute.reader);
  }

  void rewrite_emitter_type() {
    for (std::ptrdiff_t depth = 0; at_ + 1 < tokens_.size() && (depth > 0 || text_at(1) == "<");) {
      ++at_;
      depth += std::ranges::count(text_at(0), '<') - std::ranges::count(text_at(0), '>');
    }
    rewrite_substitute(translator_->emitter);
  }

  void rewrite_accessor_type() {
    const std::string& accessor = tokens_[at_].text;
    const auto rest = std::span(tokens_).subspan(at_ + 2);
    const std::span<const Token> type(rest.begin(), std::ranges::find(rest, ">", &Token::text));
    const std::string element = !type.empty() && substitutes_->contains(type[0].text)
                                    ? substitutes_->at(type[0].text).type
                                    : translator_->element_name(type, *definition_);
    emit(translator_->accessor(accessor, element));
    at_ += type.size() + 2;
    declarations_.saw_type(translator_->accessor(accessor + "_at", element));
  }

  Translator* translator_;
  const Definition* definition_;
  const Substitutes* substitutes_;
  const Names* by_address_;
  Names references_;
  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  std::string out_;
  Declarations declarations_;
  bool declares_const_ = false;
  std::size_t opens_a_list_ = SIZE_MAX; // the latest token that starts an initialiser
};

std::string Translator::translate(const Definition& definition, std::string_view source, const Substitutes& substitutes,
                                  const Names& by_address) {
  return Rewriter(*this, definition, source, substitutes, by_address).run();
}

// A template parameter stands for the type of the first argument whose parameter names it, or for that of its elements.
std::string Translator::name_for(const Definition& function, std::span<const Substitute> arguments) {
  Substitutes deduced;
  const std::string_view signature = function.signature;
  std::size_t parameter = 0;
  for (const Token& token : tokenize(signature.substr(signature.find('@')))) {
    if (token.text == ",") ++parameter;
    else if (token.kind == Kind::Name && parameter < arguments.size())
      deduced.emplace(token.text, arguments[parameter]);
  }
  return name_of(function, deduced);
}

std::string Translator::name_of(const Definition& definition, const Substitutes& in_scope, const Names& by_address) {
  Substitutes substitutes;
  for (const std::string& placeholder : placeholders_of(definition))
    substitutes[placeholder] = in_scope.at(placeholder);
  const std::tuple key(std::type_index(*definition.tag), substitutes, by_address);
  if (const auto known = names_.find(key); known != names_.end()) return known->second;
  const std::string bare = bare_name(definition);
  const std::string name = "d" + std::to_string(names_.size()) + "_" + bare;
  std::string& use = names_[key] = name;
  // What it refers to must come before it, so its own text is added last.
  std::string own;
  switch (definition.kind) {
  case Definition::Kind::Struct:
    own = "typedef struct " + name + " " + translate(definition, definition.text) + name + ";\n" + "typedef char " +
          name + "_must_have_the_same_layout_as_on_the_host[sizeof(" + name +
          ") == " + std::to_string(definition.type.bytes) + " && __alignof__(" + name +
          ") == " + std::to_string(definition.type.alignment) + " ? 1 : -1];\n";
    break;
  case Definition::Kind::Typedef: own = "typedef " + portable_name_of(definition.type) + " " + name + ";\n"; break;
  case Definition::Kind::Constant: {
    const std::string type = portable_name_of(definition.type);
    const SpeltConstant constant = spell_constant(
        definition, type, name, translate(definition, std::string_view(definition.name).substr(bare.size())));
    own = constant.declaration;
    use = constant.use;
    break;
  }
  case Definition::Kind::Function:
    own = "AST_INLINE " + translate(definition, std::string(definition.signature) + "{" + definition.text + "}",
                                    substitutes, by_address);
    own.replace(own.find('@'), 1, name);
  }
  text_ += with_origin(own, definition);
  return use;
}

void Translator::needs_doubles(const Definition& user) {
  if (std::exchange(needs_doubles_, true)) return;
  text_ += with_origin("#ifndef cl_khr_fp64\n#error the device has no doubles\n#endif", user);
}

std::string Translator::name_of(const TypeInfo& type) {
  if (type.definition != nullptr) return name_of(*type.definition);
  if (type.builtin == nullptr) return name_of_plain_data(type);
  if (type.builtin == std::string_view("Bytes")) return accessor("Vec", "u_int8_t");
  if (type.builtin == std::string_view("UnsignedBytes")) return accessor("Vec", "u_uint8_t");
  return is_type_keyword(type.builtin) ? type.builtin : prefixed(type.builtin);
}

std::string Translator::portable_name_of(const TypeInfo& type) {
  if (!type.portable()) throw Error("a portable typedef or constant must be of numbers or of an ASTERISM_STRUCT");
  return name_of(type);
}

// Each gets a struct of its own, so that none is silently taken for another.
std::string Translator::name_of_plain_data(const TypeInfo& type) {
  const auto [named, is_new] =
      names_.try_emplace({std::type_index(*type.id), {}, {}}, "ast_data" + std::to_string(names_.size()));
  if (!is_new) return named->second;
  need_translated_words();
  const std::size_t word_bytes = std::min(type.alignment, sizeof(std::uint64_t));
  const char* const word =
      std::array{"uchar", "ushort", "uint", "ulong"}.at(static_cast<std::size_t>(std::countr_zero(word_bytes)));
  text_ += "typedef struct __attribute__((aligned(" + std::to_string(type.alignment) + "))) { ast_any_" + word +
           " words[" + std::to_string(type.bytes / word_bytes) + "]; } " + named->second + ";\n";
  return named->second;
}

void Translator::need_translated_words() {
  if (!std::exchange(has_translated_words_, true)) text_ += kernel_template("opencl/translated.cl");
}

std::string Translator::add_translated(const std::string& text) {
  need_translated_words();
  std::string name = "ast_translated" + std::to_string(translated_++);
  for (const char c : text) text_ += c == '@' ? name : std::string(1, c);
  return name;
}

std::string Translator::element_name(std::span<const Token> type, const Definition& user) {
  const auto name = std::ranges::find(type, Kind::Name, &Token::kind);
  if (name == type.end()) return keyword_type_name(type, user.char_is_signed);
  const Definition* const target = look_up_for_certain(*name, user);
  if (target == nullptr) return prefixed(name->text);
  return target->kind == Definition::Kind::Typedef ? portable_name_of(target->type) : name_of(*target);
}

std::string Translator::accessor(const std::string& name, const std::string& element) {
  if (accessor_elements_.insert(element).second)
    text_ += "#define AST_T " + element + "\n#define AST_NAME(name) ast_##name##_" + element + "\n" +
             std::string(kernel_template("opencl/accessors.cl")) + "#undef AST_T\n#undef AST_NAME\n";
  return "ast_" + name + "_" + element;
}

} // namespace asterism::detail::portable
