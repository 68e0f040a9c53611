#include "src/portable/declarations.hpp"

namespace asterism::detail::portable {

void Declarations::saw_type(std::string reader) {
  expects_name_ = true;
  reader_ = std::move(reader);
}

void Declarations::saw_mark(std::string_view mark, std::string_view next) {
  const auto step = [&](std::string_view opening, std::string_view closing) {
    return mark == opening ? 1 : mark == closing ? -1 : 0;
  };
  parentheses_ += step("(", ")");
  brackets_ += step("[", "]");
  braces_ += step("{", "}");
  if (mark == "for" || mark == ";") in_for_clause_ = mark == "for";
  const bool is_part_of_declarator = mark == "*" || mark == "&" || mark == "const" || (mark == "(" && next == "*");
  expects_name_ = (expects_name_ && is_part_of_declarator) || (mark == "," && nesting() == list_nesting_);
  if (mark == ";" || nesting() < list_nesting_) list_nesting_ = -1;
  const bool ends_statement = (mark == "}" || mark == ";") && parentheses_ == 0 && next != "else";
  std::erase_if(locals_, [&](const Local& local) {
    return local.braces > braces_ || (local.in_for_clause && ends_statement && local.braces == braces_);
  });
}

void Declarations::saw_name(const std::string& name) {
  if (!expects_name_) return;
  locals_.push_back({name, reader_, braces_, in_for_clause_});
  list_nesting_ = nesting();
  expects_name_ = false;
}

const Declarations::Local* Declarations::find(std::string_view name) const {
  for (std::size_t index = locals_.size(); index-- > 0;)
    if (locals_[index].name == name) return &locals_[index];
  return nullptr;
}

} // namespace asterism::detail::portable
