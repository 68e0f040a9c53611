// Makes values of the types and literals that a portable function names.
#pragma once

#include "src/features/cursor.hpp"

namespace asterism::detail::features {

// A value that depends on those sources, in all its members.
Value value_of(const TypeInfo& type, Sources sources);
// A number that is the same for the whole call.
Value value_in(const TypeInfo& type, const void* bytes, Sources sources);
Value value_of_literal(const Token& literal);

// What a name refers to among the portable definitions, or null.
const Definition* definition_at(const Cursor& cursor);

// The name there must not be that of a variable.
bool is_at_type(const Cursor& cursor);
// Nothing for an accessor, an index or a template's parameter, where the value that is given tells.
std::optional<Value> read_type(Cursor& cursor);

struct Declarator {
  std::string_view name; // empty for an unnamed parameter
  bool is_pointer = false;
  bool is_array = false;
};
Declarator read_declarator(Cursor& cursor);

} // namespace asterism::detail::features
