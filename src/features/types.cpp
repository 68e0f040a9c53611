#include "src/features/types.hpp"

#include "src/portable/lookup.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

namespace asterism::detail::features {
namespace {

using Kind = Definition::Kind;

std::optional<Number> number_named(std::string_view name) {
  name = portable::sized_integer_name(name).value_or(name);
  if (name == "float") return Number::Float;
  if (name == "double") return Number::Double;
  if (name == "long" || name.ends_with("int64_t")) return Number::Long;
  const bool is_sized = name.ends_with("_t") && (name.starts_with("int") || name.starts_with("uint"));
  return is_sized || portable::is_type_keyword(name) ? std::optional(Number::Integer) : std::nullopt;
}

std::size_t bytes_named(std::string_view name) {
  name = portable::sized_integer_name(name).value_or(name);
  if (name == "bool" || name == "char" || name.ends_with("int8_t")) return 1;
  if (name == "short" || name.ends_with("int16_t")) return 2;
  return name == "long" || name == "double" || name.ends_with("int64_t") ? 8 : 0;
}

bool is_qualifier(const Token& token) {
  return token.text == "const" || token.text == "static" || token.text == "volatile" || token.text == "struct";
}

Value value_of_struct(const Definition& definition) {
  const std::vector<Token> tokens = portable::tokenize(definition.text);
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

double read_number(const Value& type, const void* bytes, bool is_signed) {
  if (type.is_real()) return type.type == Number::Float ? read_as<float>(bytes) : read_as<double>(bytes);
  if (type.bytes == 1) return read_integer<std::int8_t>(bytes, is_signed);
  if (type.bytes == 2) return read_integer<std::int16_t>(bytes, is_signed);
  return type.bytes == 4 ? read_integer<std::int32_t>(bytes, is_signed) : read_integer<std::int64_t>(bytes, is_signed);
}

// The numbers up to the first array or inner struct, after which the layout is not followed.
void read_members(Value& whole, std::span<const std::byte> bytes) {
  std::size_t end = 0;
  for (Value& member : whole.members) {
    if (member.is_array || member.bytes == 0) return;
    const std::size_t start = (end + member.bytes - 1) / member.bytes * member.bytes;
    end = start + member.bytes;
    if (end > bytes.size()) return;
    member.number = read_number(member, &bytes[start], member.bytes >= 4);
  }
}

} // namespace

Value value_of(const TypeInfo& type, Sources sources) {
  Value made;
  if (type.definition != nullptr) made = value_of_struct(*type.definition);
  else if (type.builtin != nullptr) made.type = number_named(type.builtin).value_or(Number::Long);
  if (type.builtin != nullptr && number_named(type.builtin)) made.bytes = type.bytes;
  made.for_each([&](Value& part) { part.sources = sources; });
  return made;
}

Value value_in(const TypeInfo& type, const void* bytes, Sources sources) {
  Value made = value_of(type, sources);
  if (made.bytes > 0) made.number = read_number(made, bytes, type.builtin[0] == 'i');
  else read_members(made, {static_cast<const std::byte*>(bytes), type.bytes});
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
  const bool is_binary = text.starts_with("0b") || text.starts_with("0B");
  if (!is_hex && type < Number::Float && text.starts_with('0')) {
    text.remove_prefix(is_binary ? 2 : 0);
    std::uint64_t whole = 0;
    std::from_chars(text.data(), text.data() + text.size(), whole, is_binary ? 2 : 8);
    return known(static_cast<double>(whole), 0, type);
  }
  double number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number,
                  is_hex ? std::chars_format::hex : std::chars_format::general);
  return known(number, 0, type);
}

const Definition* definition_at(const Cursor& cursor) {
  if (cursor.definition == nullptr || cursor.peek().kind != Token::Kind::Name) return nullptr;
  return portable::look_up(cursor.peek(), *cursor.definition);
}

bool is_at_type(const Cursor& cursor) {
  const Token& token = cursor.peek();
  if (token.kind == Token::Kind::Keyword) return is_qualifier(token) || portable::is_type_keyword(token.text);
  if (token.kind != Token::Kind::Name || cursor.peek(1).text == "(") return false;
  const Definition* const definition = definition_at(cursor);
  return definition == nullptr || definition->kind == Kind::Struct || definition->kind == Kind::Typedef;
}

std::optional<Value> read_type(Cursor& cursor) {
  while (is_qualifier(cursor.peek())) cursor.take();
  if (cursor.peek().kind == Token::Kind::Keyword) {
    Value made;
    for (; portable::is_type_keyword(cursor.peek().text); cursor.take()) {
      made.type = std::max(made.type, number_named(cursor.peek().text).value_or(Number::Integer));
      made.bytes = std::max(made.bytes, bytes_named(cursor.peek().text));
    }
    if (made.bytes == 0) made.bytes = 4;
    return made;
  }
  const Definition* const definition = definition_at(cursor);
  const std::size_t bytes = bytes_named(cursor.peek().text);
  const std::optional<Number> number = number_named(cursor.take().text);
  if (cursor.accept("<")) cursor.skip_past("<", ">");
  if (definition != nullptr)
    return definition->kind == Kind::Struct ? value_of_struct(*definition) : value_of(definition->type, 0);
  return number ? std::optional(Value{.type = *number, .bytes = bytes > 0 ? bytes : 4}) : std::nullopt;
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
