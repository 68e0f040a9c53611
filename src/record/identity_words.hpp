// The words of the keys of stored models. They are in users' files, so none may change when an enumerator does.
#pragma once

#include <asterism/detail/recipe.hpp>

#include <string>

namespace asterism::detail {

const char* word_for(ArgumentKind kind);
const char* word_for(FunctionKind kind);
// With the walk, for a fold of lines.
std::string pattern_words(const Recipe& recipe);
// Empty for all axes.
std::string axis_words(const ArgumentType& argument);

// As C++ has it; see TypeName::spelling().
std::string spelling_of(const TypeInfo& type);

// The function, the operator, and the functions of lazy arguments.
std::vector<FunctionInfo> functions_of(const Recipe& recipe);

// That one first, then the earlier ones that it names, directly or not.
std::vector<const Definition*> definitions_used_by(const Definition& first);

// Whether it is one of the library's smallest functions, which neither reports nor the keys of version 1 mention.
bool is_unnamed(const Definition& function);

} // namespace asterism::detail
