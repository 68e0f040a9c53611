#include "perfmodels/type_name.hpp"

#include <algorithm>
#include <stdexcept>

namespace asterism::detail {
namespace {

struct Abbreviation {
  std::string_view code, name;
};

// clang-format off
constexpr Abbreviation builtin_types[] = {
    {"v", "void"}, {"b", "bool"}, {"c", "char"}, {"a", "signed char"}, {"h", "unsigned char"}, {"w", "wchar_t"},
    {"Du", "char8_t"}, {"Ds", "char16_t"}, {"Di", "char32_t"}, {"s", "short"}, {"t", "unsigned short"}, {"i", "int"},
    {"j", "unsigned"}, {"l", "long"}, {"m", "unsigned long"}, {"x", "long long"}, {"y", "unsigned long long"},
    {"n", "__int128"}, {"o", "unsigned __int128"}, {"f", "float"}, {"d", "double"}, {"e", "long double"},
    {"g", "__float128"}, {"DF16_", "_Float16"}, {"DF16b", "__bf16"}, {"Dn", "nullptr_t"}};
constexpr Abbreviation standard_names[] = {
    {"St", "std"}, {"Sa", "std::allocator"}, {"Sb", "std::basic_string"}, {"Ss", "std::string"},
    {"Si", "std::istream"}, {"So", "std::ostream"}, {"Sd", "std::iostream"}};
// clang-format on

constexpr std::string_view digits = "0123456789";

// Throws std::out_of_range at whatever it cannot read.
class Reader {
public:
  explicit Reader(std::string_view& text) : text_(&text) {}

  TypeName type() {
    for (const auto& [code, name] : builtin_types)
      if (take(code)) return {std::string(name)};
    if (take("VK") || take("K") || take("V") || take("R") || take("O")) return remember(type());
    if (take("P")) return remember({"*", {type()}});
    if (take("F")) return remember({"()", arguments()});
    if (take("A")) return remember({"[" + up_to('_') + "]", {type()}});
    if (take("T")) return remember({"T" + up_to('_')}); // in the signature of a function with a local type
    const Name found = name();
    return found.is_new ? remember(found.type) : found.type;
  }

private:
  struct Name {
    TypeName type;
    bool is_new = false; // it is not yet among those that a later part may refer to
  };

  Name name() {
    if (take("Z")) return local_name();
    Name found;
    if (take("N")) {
      take("K");
      while (!take("E")) extend(found);
      return found;
    }
    if (text_->starts_with("St")) extend(found);
    extend(found);
    if (text_->starts_with('I')) extend(found);
    return found;
  }

  // The function is read only because later parts may refer to its types.
  Name local_name() {
    name();
    arguments();
    Name found = name();
    if (take("__")) up_to('_');
    else if (take("_")) characters(1);
    return found;
  }

  // By one more part of a qualified name, or by its template arguments.
  void extend(Name& found) {
    if (found.is_new) remember(found.type);
    found.is_new = !text_->starts_with('S');
    if (!found.is_new) found.type = substitution();
    else if (take("I")) found.type.arguments = arguments();
    else if (const std::string part = identifier(); !part.starts_with("_GLOBAL__N")) {
      const std::string scope = found.type.arguments.empty() || found.type.is_ours() ? found.type.name // keeps it ours
                                                                                     : found.type.spelling();
      found.type = {scope.empty() ? part : scope + "::" + part};
    }
  }

  std::string identifier() {
    if (take("Ut")) return "unnamed" + up_to('_');
    if (take("Ul")) {
      arguments();
      return "lambda" + up_to('_');
    }
    take("L"); // a static function
    const std::size_t width = std::min(text_->find_first_not_of(digits), text_->size());
    // An operator, a constructor or a destructor, around a local type.
    if (width == 0) return characters(2);
    std::string word = characters(std::stoul(characters(width)));
    while (take("B")) identifier(); // an ABI tag
    return word;
  }

  TypeName substitution() {
    for (const auto& [code, name] : standard_names)
      if (take(code)) return {std::string(name)};
    take("S");
    const std::string number = up_to('_');
    if (number.find_first_not_of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") != std::string::npos) fail();
    return earlier_.at(number.empty() ? 0 : std::stoul(number, nullptr, 36) + 1);
  }

  // Up to the E that ends them.
  std::vector<TypeName> arguments() {
    std::vector<TypeName> all;
    while (!take("E")) {
      if (take("J")) std::ranges::move(arguments(), std::back_inserter(all));
      else if (take("L")) all.push_back(literal());
      else if (text_->starts_with('X') || text_->starts_with("Dp") || text_->starts_with("DT")) fail();
      else all.push_back(type());
    }
    return all;
  }

  TypeName literal() {
    type();
    const std::string sign = take("n") ? "-" : "";
    return {sign + up_to('E')};
  }

  TypeName remember(TypeName type) { return earlier_.emplace_back(std::move(type)); }

  bool take(std::string_view code) {
    if (!text_->starts_with(code)) return false;
    text_->remove_prefix(code.size());
    return true;
  }

  std::string characters(std::size_t count) {
    if (count > text_->size()) fail();
    std::string taken(text_->substr(0, count));
    text_->remove_prefix(count);
    return taken;
  }

  std::string up_to(char end) {
    std::string taken = characters(text_->find(end));
    characters(1);
    return taken;
  }

  [[noreturn]] static void fail() { throw std::out_of_range("not a type's name"); }

  std::string_view* text_;
  std::vector<TypeName> earlier_;
};

} // namespace

std::string_view TypeName::unqualified() const {
  // npos + 1 is 0.
  return std::string_view(name).substr(name.rfind(':') + 1);
}

std::string TypeName::spelling() const {
  if (is_ours()) return "internal";
  std::string text = name;
  for (const TypeName& argument : arguments)
    text.append(&argument == arguments.data() ? "<" : ", ").append(argument.spelling());
  return arguments.empty() ? text : text + ">";
}

std::optional<TypeName> take_type_name(std::string_view& text) {
  try {
    return Reader(text).type();
  } catch (const std::out_of_range&) {
    return std::nullopt;
  }
}

} // namespace asterism::detail
