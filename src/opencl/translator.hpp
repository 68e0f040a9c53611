// Turns portable definitions into OpenCL C. Every name gets a prefix, so none can clash with a word of OpenCL's.
#pragma once

#include "src/opencl/tokens.hpp"

#include <asterism/detail/definition.hpp>

#include <map>
#include <set>
#include <span>
#include <typeindex>

namespace asterism::detail::opencl {

// Each function returns a name in OpenCL C, after adding what it needs to the text.
class Translator {
public:
  std::string name_of(const Definition& definition);
  std::string name_of(const TypeInfo& type);
  // A name from accessors.cl, such as "Vec" or "region_of", for elements of that OpenCL type.
  std::string accessor(const std::string& name, const std::string& element);

  [[nodiscard]] const std::string& text() const { return text_; }

private:
  class Rewriter;

  std::string translate(const Definition& definition, std::string_view source);
  std::string element_name(std::span<const Token> type, const Definition& user);

  std::string text_;
  std::map<std::type_index, std::string> names_; // by tag, which a struct shares among the files that include it
  std::set<std::string> accessor_elements_;
};

// Takes the prefixes out of a compiler's log.
std::string restore_names(const std::string& log);

} // namespace asterism::detail::opencl
