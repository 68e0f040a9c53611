#include "options.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <stdexcept>
#include <string>

namespace whole {
namespace {

constexpr int least_size = 8;
constexpr int greatest_size = 32768;

[[noreturn]] void refuse(const std::string& reason) {
  std::string names;
  for (const Program& program : programs()) names += std::string(program.name) + ", ";
  throw std::invalid_argument(reason + "\nusage: asterism-whole-benchmark [OPTION | NAME | SIZE]...\n  NAME         " +
                              names + R"(calls; the last two only run when named
  SIZE         the side of the grid, from 8 to 32768; multigrid rounds it down to a power of two
  --two-cores  sizes for a small machine
  --tiny       a few steps on small grids, to check the results
  --no-peers   times only Asterism; the plain loops run once, to check its result
  --warm-up=N  runs each case for N seconds first, so that its fused kernels are built; 3 with CUDA, otherwise 0
  --first      times the process's first run of one case, beside a later one
  --list       prints the cases)");
}

int number_from(std::string_view word, int least, int greatest) {
  int number = 0;
  const char* const end = std::to_address(word.end());
  if (word.empty() || std::from_chars(std::to_address(word.begin()), end, number).ptr != end || number < least ||
      number > greatest)
    refuse("not an option, a name or a number that suits: " + std::string(word));
  return number;
}

void add_cases(std::vector<Case>& cases, const Program& program, const std::vector<int>& sizes) {
  for (const int n : sizes)
    cases.push_back(
        {&program, program.needs_power_of_two ? static_cast<int>(std::bit_floor(static_cast<unsigned>(n))) : n});
}

} // namespace

Options parse_options(std::span<char* const> arguments) {
  Options options;
  std::vector<const Program*> chosen;
  std::vector<int> sizes;
  auto preset = &Program::sizes;
  bool calls = false;
  for (const std::string_view word : arguments) {
    const auto named = std::ranges::find(programs(), word, &Program::name);
    if (named != programs().end()) chosen.push_back(&*named);
    else if (word == "calls") calls = true;
    else if (word == "--two-cores") preset = &Program::two_core_sizes;
    else if (word == "--tiny") preset = &Program::tiny_sizes;
    else if (word == "--no-peers") options.times_peers = false;
    else if (word == "--first") options.first_run = true;
    else if (word == "--list") options.list = true;
    else if (word.starts_with("--warm-up="))
      options.warm_up_seconds = number_from(word.substr(word.find('=') + 1), 0, 3600);
    else sizes.push_back(number_from(word, least_size, greatest_size));
  }
  options.tiny = preset == &Program::tiny_sizes;
  if (chosen.empty() && !calls)
    for (const Program& program : programs())
      if (!program.only_by_name) chosen.push_back(&program);
  for (const Program* program : chosen) add_cases(options.cases, *program, sizes.empty() ? program->*preset : sizes);
  // The smaller is work that the calling thread may do itself, and the larger is not.
  if (calls) options.call_sizes = sizes.empty() ? std::vector{32, 256} : sizes;
  if (options.first_run && (options.cases.size() != 1 || calls))
    refuse("a process has one first run, so --first takes one name and one size");
  return options;
}

} // namespace whole
