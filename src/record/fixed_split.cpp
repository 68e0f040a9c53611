#include "src/record/fixed_split.hpp"

#include "src/record/check.hpp"
#include "src/record/checking.hpp"
#include "src/running.hpp"
#include "src/runtime/variables.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>

namespace asterism::detail {
namespace {

bool is_split(const ByKind<double>& shares) {
  const double sum = std::accumulate(shares.values.begin(), shares.values.end(), 0.0);
  return std::isfinite(sum) && sum > 0 && std::ranges::min(shares.values) >= 0;
}

ByKind<double> shares_from_variable() {
  const std::string value = variable("ASTERISM_SPLIT");
  if (value.empty()) return {};
  constexpr ByKind<std::string_view> names{{"cpu", "cuda", "opencl"}};
  ByKind<double> shares;
  bool is_well_formed = true;
  std::istringstream list(value);
  for (std::string item; is_well_formed && std::getline(list, item, ',');) {
    std::istringstream text(item);
    text.imbue(std::locale::classic());
    std::string name;
    std::getline(text >> std::ws, name, '=');
    const auto* kind = std::ranges::find(all_kinds, name, [&](Device each) { return names[each]; });
    is_well_formed = kind != all_kinds.end() && shares[*kind] == 0 && text >> shares[*kind] && !(text >> name);
  }
  if (is_well_formed && is_split(shares)) return shares;
  refuse_variable("ASTERISM_SPLIT", "like cpu=1,cuda=3: shares for cpu, cuda or opencl, none negative and not all 0");
}

} // namespace

ByKind<double> fixed_shares_of(const CallOptions& options) {
  if (is_checking()) return {};
  const auto of_all_calls = [] {
    static const ByKind<double> shares = shares_from_variable();
    return shares;
  };
  const ByKind<double> asked =
      options.split ? ByKind<double>{{options.split->cpu, options.split->cuda, options.split->opencl}} : of_all_calls();
  ByKind<double> shares;
  for (const Device kind : all_kinds) shares[running_machine().kind_for(kind)] += asked[kind];
  return shares;
}

ByKind<double> fixed_shares_of(const Call& call) {
  if (const auto& split = call.options.split; split && !is_split({{split->cpu, split->cuda, split->opencl}}))
    refuse(call, "the shares of .split() must be finite, none negative and not all 0");
  return call.recipe->pattern == Pattern::Copy ? ByKind<double>{} : fixed_shares_of(call.options);
}

} // namespace asterism::detail
