// Follows the nesting and the declarations of a function's text, so that a local name is never taken for another.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace asterism::detail::portable {

class Declarations {
public:
  struct Local {
    std::string name;
    std::string reader; // for an accessor, the function that a call of it stands for
    int braces;
    bool in_for_clause;
  };

  void saw_type(std::string reader = {});
  // Any token but a type or a name, with the one after it.
  void saw_mark(std::string_view mark, std::string_view next);
  // Declares the name if one is expected.
  void saw_name(const std::string& name);

  [[nodiscard]] bool expects_name() const { return expects_name_; }
  [[nodiscard]] bool in_parameters() const { return braces_ == 0; }
  [[nodiscard]] bool in_parentheses() const { return parentheses_ > 0; }
  [[nodiscard]] bool in_brackets() const { return brackets_ > 0; }
  [[nodiscard]] const Local* find(std::string_view name) const;

private:
  [[nodiscard]] int nesting() const { return parentheses_ + brackets_ + braces_; }

  std::vector<Local> locals_;
  int parentheses_ = 0;
  int brackets_ = 0;
  int braces_ = 0;
  bool expects_name_ = false;
  bool in_for_clause_ = false;
  int list_nesting_ = -1; // where a comma brings a further name of the same declaration
  std::string reader_;
};

} // namespace asterism::detail::portable
