#include "src/features/types.hpp"

#include "src/opencl/lookup.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

namespace asterism::detail::features {
namespace {

using Kind = Definition::Kind;

std::optional<Number> number_named(std::string_view name) {
  name = opencl::sized_integer_name(name).value_or(name);
  if (name == "float") return Number::Float;
  if (name == "double") return Number::Double;
  if (name == "long" || name.ends_with("int64_t")) return Number::Long;
  const bool is_sized = name.ends_with("_t") && (name.starts_with("int") || name.starts_with("uint"));
  return is_sized || opencl::is_type_keyword(name) ? std::optional(Number::Integer) : std::nullopt;
}

bool is_qualifier(const Token& token) {
  return token.text == "const" || token.text == "static" || token.text == "volatile" || token.text == "struct";
}

Value value_of_struct(const Definition& definition) {
  const std::vector<Token> tokens = opencl::tokenize(definition.text);
  Cursor cursor(tokens, &definition);
  Value made;
  for (cursor.expect("{"); !cursor.accept("}"); cursor.expect(";")) {
    const Value type = read_type(cursor).value_or(Value{});
    do {
      const Declarator declarator = read_declarator(cursor);
      Value& member = made.members.emplace_back(type);
      member.name = declarator.name;
      member.is_array = declarator.is_array;
    } while (cursor.accept(","));
  }
  return made;
}

template <class T>
double read_as(const void* bytes) {
  T value{};
  std::memcpy(&value, bytes, sizeof value);
  return static_cast<double>(value);
}

template <class Signed>
double read_integer(const void* bytes, bool is_signed) {
  return is_signed ? read_as<Signed>(bytes) : read_as<std::make_unsigned_t<Signed>>(bytes);
}

} // namespace

Value value_of(const TypeInfo& type, Sources sources) {
  Value made;
  if (type.definition != nullptr) made = value_of_struct(*type.definition);
  else if (type.builtin != nullptr) made.type = number_named(type.builtin).value_or(Number::Long);
  made.for_each([&](Value& part) { part.sources = sources; });
  return made;
}

Value value_in(const TypeInfo& type, const void* bytes, Sources sources) {
  Value made = value_of(type, sources);
  if (type.builtin == nullptr || !number_named(type.builtin)) return made;
  const bool is_signed = type.builtin[0] == 'i';
  if (made.is_real()) made.number = made.type == Number::Float ? read_as<float>(bytes) : read_as<double>(bytes);
  else if (type.bytes == 1) made.number = read_integer<std::int8_t>(bytes, is_signed);
  else if (type.bytes == 2) made.number = read_integer<std::int16_t>(bytes, is_signed);
  else if (type.bytes == 4) made.number = read_integer<std::int32_t>(bytes, is_signed);
  else made.number = read_integer<std::int64_t>(bytes, is_signed);
  return made;
}

Value value_of_literal(const Token& literal) {
  std::string_view text = literal.text;
  if (text[0] == '\'' || text[0] == '"') return {};
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  if (is_hex) text.remove_prefix(2);
  const auto has = [&](const char* letters) { return text.find_first_of(letters) != std::string_view::npos; };
  const Number type = !has(is_hex ? "pP" : ".eE")                  ? has("lL") ? Number::Long : Number::Integer
                      : text.ends_with('f') || text.ends_with('F') ? Number::Float
                                                                   : Number::Double;
  double number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number,
                  is_hex ? std::chars_format::hex : std::chars_format::general);
  return known(number, 0, type);
}

const Definition* definition_at(const Cursor& cursor) {
  if (cursor.definition == nullptr || cursor.peek().kind != Token::Kind::Name) return nullptr;
  return opencl::look_up(cursor.peek(), *cursor.definition);
}

bool is_at_type(const Cursor& cursor) {
  const Token& token = cursor.peek();
  if (token.kind == Token::Kind::Keyword) return is_qualifier(token) || opencl::is_type_keyword(token.text);
  if (token.kind != Token::Kind::Name || cursor.peek(1).text == "(") return false;
  const Definition* const definition = definition_at(cursor);
  return definition == nullptr || definition->kind == Kind::Struct || definition->kind == Kind::Typedef;
}

std::optional<Value> read_type(Cursor& cursor) {
  while (is_qualifier(cursor.peek())) cursor.take();
  if (cursor.peek().kind == Token::Kind::Keyword) {
    Value made;
    while (opencl::is_type_keyword(cursor.peek().text))
      made.type = std::max(made.type, number_named(cursor.take().text).value_or(Number::Integer));
    return made;
  }
  const Definition* const definition = definition_at(cursor);
  const std::optional<Number> number = number_named(cursor.take().text);
  if (cursor.accept("<")) cursor.skip_past("<", ">");
  if (definition != nullptr)
    return definition->kind == Kind::Struct ? value_of_struct(*definition) : value_of(definition->type, 0);
  return number ? std::optional(Value{*number}) : std::nullopt;
}

Declarator read_declarator(Cursor& cursor) {
  Declarator declarator;
  while (is_qualifier(cursor.peek()) || cursor.is_at("*") || cursor.is_at("&"))
    declarator.is_pointer |= cursor.take().text == "*";
  if (cursor.peek().kind == Token::Kind::Name) declarator.name = cursor.take().text;
  for (; cursor.accept("["); declarator.is_array = true) cursor.skip_past("[", "]");
  return declarator;
}

} // namespace asterism::detail::features
