// Turns portable definitions into OpenCL C. Every name gets a prefix, so none can clash with a word of OpenCL's.
#pragma once

#include "src/portable/tokens.hpp"

#include <asterism/detail/definition.hpp>

#include <map>
#include <set>
#include <span>
#include <tuple>
#include <typeindex>

namespace asterism::detail::portable {

// What a template parameter of a generic function stands for.
struct Substitute {
  std::string type;
  std::string reader{}; // for a closure, what a call of one becomes

  auto operator<=>(const Substitute&) const = default;
};

using Substitutes = std::map<std::string, Substitute>;
using Names = std::set<std::string>;

// Each function returns a name in OpenCL C, after adding what it needs to the text.
class Translator {
public:
  // `by_address` are those of a function's reference parameters that become pointers. The others become copies.
  std::string name_of(const Definition& definition, const Substitutes& in_scope = {}, const Names& by_address = {});
  // A generic function for arguments of those types, or any other function.
  std::string name_for(const Definition& function, std::span<const Substitute> arguments);
  std::string name_of(const TypeInfo& type);
  // A name from accessors.cl, such as "Vec" or "region_of", for elements of that OpenCL type.
  std::string accessor(const std::string& name, const std::string& element);

  // A function of asterism-translate's, after the definitions that translated.cl asks for.
  std::string add_translated(const std::string& text);
  void add(const std::string& own) { text_ += own; }

  Substitute emitter; // for any Emitter<Key, Value> or Appender<T>

  [[nodiscard]] const std::string& text() const { return text_; }

private:
  class Rewriter;

  std::string translate(const Definition& definition, std::string_view source, const Substitutes& substitutes = {},
                        const Names& by_address = {});
  std::string element_name(std::span<const Token> type, const Definition& user);
  std::string portable_name_of(const TypeInfo& type);
  std::string name_of_plain_data(const TypeInfo& type);
  void needs_doubles(const Definition& user);
  void need_translated_words();

  bool has_translated_words_ = false;
  std::size_t translated_ = 0;
  bool needs_doubles_ = false;
  std::string text_;
  // By tag, which a struct shares among the files that include it.
  std::map<std::tuple<std::type_index, Substitutes, Names>, std::string> names_;
  std::set<std::string> accessor_elements_;
};

} // namespace asterism::detail::portable
