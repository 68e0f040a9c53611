#include "src/portable/lookup.hpp"

#include "src/portable/templates.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>
#include <memory>
#include <span>

namespace asterism::detail::portable {
namespace {

using Scope = std::vector<std::string>;

Scope scope_of(const Definition& definition) {
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      abi::__cxa_demangle(definition.tag->name(), nullptr, nullptr, nullptr), &std::free);
  std::string_view rest = demangled ? demangled.get() : "";
  Scope scope;
  for (std::size_t end = rest.find("::"); end != std::string_view::npos; end = rest.find("::")) {
    if (!rest.starts_with("(anonymous namespace)")) scope.emplace_back(rest.substr(0, end));
    rest.remove_prefix(end + 2);
  }
  return scope;
}

bool is_math_function(const Token& name) {
  return kernel_template("opencl/math.cl").find("#define u_" + name.text + "(") != std::string_view::npos;
}

bool belongs_to_library(const Token& name) {
  return (!name.qualifier.empty() && name.qualifier.back() == "std") || is_math_function(name);
}

const Definition* in_enclosing_scopes(const Token& name, const Definition& user,
                                      const std::vector<const Definition*>& candidates) {
  const bool from_global = !name.qualifier.empty() && name.qualifier.front().empty();
  const auto qualifier = std::span(name.qualifier).subspan(from_global ? 1 : 0);
  for (Scope outer = from_global ? Scope{} : scope_of(user);; outer.pop_back()) {
    Scope wanted = outer;
    wanted.insert(wanted.end(), qualifier.begin(), qualifier.end());
    const auto found =
        std::ranges::find(candidates, wanted, [](const Definition* candidate) { return scope_of(*candidate); });
    if (found != candidates.end()) return *found;
    if (outer.empty()) return nullptr;
  }
}

bool is_ours(const Definition* definition) {
  const Scope scope = scope_of(*definition);
  return !scope.empty() && scope.front() == "asterism";
}

// Using-declarations and namespace aliases cannot be seen from here. This assumes one if there is no choice, once a
// qualifier that is not the user's own is taken for an alias of ours.
const Definition* only_likely(const Token& name, std::vector<const Definition*> candidates) {
  const auto is_named = [&](const Definition* candidate) {
    const Scope scope = scope_of(*candidate);
    return !name.qualifier.empty() && !scope.empty() && scope.back() == name.qualifier.back();
  };
  if (std::ranges::any_of(candidates, is_named)) std::erase_if(candidates, std::not_fn(is_named));
  if (candidates.size() > 1)
    std::erase_if(candidates,
                  [&](const Definition* candidate) { return is_ours(candidate) == name.qualifier.empty(); });
  return candidates.size() == 1 ? candidates.front() : nullptr;
}

} // namespace

std::string bare_name(const Definition& definition) { return tokenize(definition.name).front().text; }

const Definition* look_up(const Token& name, const Definition& user) {
  // In C++ a portable function inherits these two, so no definition can hide them.
  if (name.qualifier.empty() && (name.text == "rsqrt" || name.text == "rsqrtf")) return nullptr;
  std::vector<const Definition*> candidates;
  for (const Definition* earlier = user.previous; earlier != nullptr; earlier = earlier->previous)
    if (std::string_view(earlier->name).starts_with(name.text) && bare_name(*earlier) == name.text)
      candidates.push_back(earlier);
  if (candidates.empty()) return nullptr;

  if (const Definition* const found = in_enclosing_scopes(name, user, candidates)) return found;
  return belongs_to_library(name) ? nullptr : only_likely(name, candidates);
}

bool is_a_guess(const Token& name, const Definition& user, const Definition& target) {
  // The library's public names may come through an alias or a using. Its own are not for users' functions.
  const bool is_public =
      is_ours(&target) && (is_ours(&user) || scope_of(target).back() != "detail" || name.qualifier.size() > 1);
  return !is_public && in_enclosing_scopes(name, user, {&target}) == nullptr;
}

bool is_anothers_math_function(const Token& name) {
  if (name.qualifier.empty() || !is_math_function(name)) return false;
  const std::string& space = name.qualifier.back();
  return !space.empty() && space != "std" &&
         (name.qualifier.size() == 1 || std::ranges::count(name.qualifier, "detail") == 0);
}

std::optional<std::string_view> parameter_type_in_c(const Token& name, const Definition& user) {
  if (name.qualifier != Scope{""}) return std::nullopt;
  if (name.text == "abs" && !user.global_overloads.of_abs) return "int";
  const bool has_float_form = is_math_function({name.kind, name.text + "f"});
  if (has_float_form && !user.global_overloads.of_math) return "double";
  return std::nullopt;
}

std::string qualified_name(const Definition& definition) {
  std::string name;
  for (const std::string& part : scope_of(definition)) name += part + "::";
  return name + bare_name(definition);
}

std::optional<std::string_view> sized_integer_name(std::string_view name) {
  constexpr std::array<std::array<std::string_view, 2>, 8> aliases{{{"size_t", "uint64_t"},
                                                                    {"ulong", "uint64_t"},
                                                                    {"uintptr_t", "uint64_t"},
                                                                    {"ptrdiff_t", "int64_t"},
                                                                    {"ssize_t", "int64_t"},
                                                                    {"intptr_t", "int64_t"},
                                                                    {"uint", "uint32_t"},
                                                                    {"ushort", "uint16_t"}}};
  for (const auto& [alias, sized] : aliases)
    if (name == alias) return sized;
  return std::nullopt;
}

} // namespace asterism::detail::portable
