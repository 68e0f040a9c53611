#include "src/runtime/variables.hpp"

#include "src/runtime/launch.hpp"

#include <asterism/error.hpp>

#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>
#include <iostream>
#include <mutex>
#include <numeric>
#include <vector>

namespace asterism::detail {
namespace {

struct Known {
  const char* name;
  std::array<std::string_view, 2> choices{}; // none if its reader checks it
};

constexpr std::array known{
    Known{"ASTERISM_CACHE_DIR"}, Known{"ASTERISM_CLUSTER", {"0", "1"}}, Known{"ASTERISM_FUSE", {"0", "1"}},
    Known{"ASTERISM_OPENCL_KERNELS", {"gpu", "cpu"}}, Known{"ASTERISM_RANK_SHARE"},
    Known{"ASTERISM_REPORT", {"0", "1"}}, Known{"ASTERISM_SPLIT"}, Known{"ASTERISM_TRACE"},
    // These are for the scripts and the tests.
    Known{"ASTERISM_BUILD_CACHE"}, Known{"ASTERISM_STARPU_TARBALL"}, Known{"ASTERISM_TEST_DEVICES"},
    Known{"ASTERISM_TEST_RANDOM_SHARES"}, Known{"ASTERISM_TEST_SIMULATED"}, Known{"ASTERISM_WITH_CUDA"},
    Known{"ASTERISM_WITH_FXT"}, Known{"ASTERISM_WITH_MPI"}, Known{"ASTERISM_WITH_OPENCL"}};

constexpr std::size_t most_typing_errors = 3;

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t replaced = diagonal + (letter == to[at - 1] ? 0 : 1);
      diagonal = row[at];
      row[at] = std::min({replaced, row[at] + 1, row[at - 1] + 1});
    }
  }
  return row.back();
}

std::string advice_on(std::string_view name) {
  if (name == "ASTERISM_CHECKED") return " It is a macro: compile with -DASTERISM_CHECKED.";
  if (name == "ASTERISM_SCHED") return " Did you mean STARPU_SCHED?";
  const Known nearest = std::ranges::min(known, {}, [&](const Known& one) { return edit_distance(name, one.name); });
  return edit_distance(name, nearest.name) <= most_typing_errors ? " Did you mean " + std::string(nearest.name) + "?"
                                                                 : "";
}

void warn_of_unknown_names() {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('='));
    if (name.starts_with("ASTERISM_") && std::ranges::count(known, name, &Known::name) == 0)
      std::cerr << "asterism: the variable " + std::string(name) + " has no meaning." + advice_on(name) + "\n";
  }
}

void warn_of_an_unusable_cache() {
  const std::string folder = variable("ASTERISM_CACHE_DIR");
  std::error_code error;
  if (!folder.empty()) std::filesystem::create_directories(folder, error);
  if (error)
    std::cerr << "asterism: ASTERISM_CACHE_DIR is \"" + folder + "\", where nothing can be kept: " + error.message() +
                     "\n";
}

} // namespace

std::string variable(const char* name) {
  const char* const value = std::getenv(name); // NOLINT(concurrency-mt-unsafe): only the start sets any
  return value != nullptr ? value : "";
}

void refuse_variable(const char* name, const std::string& wanted) {
  throw Error(std::string(name) + " is \"" + variable(name) + "\", but must be " + wanted);
}

std::optional<double> given_rank_share() {
  const std::string given = variable("ASTERISM_RANK_SHARE");
  if (given.empty()) return std::nullopt;
  const std::string_view text = given;
  double share = -1;
  if (std::from_chars(text.begin(), text.end(), share).ptr != text.end() || !(share >= 0 && share <= 1e9))
    refuse_variable("ASTERISM_RANK_SHARE", "a number from 0 to 1e9");
  return share;
}

void check_variables() {
  static std::once_flag warned;
  std::call_once(warned, [] {
    warn_of_unknown_names();
    warn_of_an_unusable_cache();
  });
  // One of several checks it later, when it can end the job.
  if (!is_one_of_several()) given_rank_share();
  for (const auto& [name, choices] : known)
    if (const std::string value = variable(name);
        !value.empty() && !choices[0].empty() && std::ranges::count(choices, value) == 0)
      refuse_variable(name, std::string(choices[0]) + " or " + std::string(choices[1]));
}

} // namespace asterism::detail
