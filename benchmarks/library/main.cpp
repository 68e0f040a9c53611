// usage: asterism-library-benchmark cpu|gpu [small] [CASE...]. Times the library's algorithms beside their peers for
// that kind of device, with the workers that the environment has on. With `small` it only checks the results.
#include "cases.hpp"

#include <algorithm>
#include <iostream>

namespace benchmark::library {
namespace {

void run(std::vector<std::string> words) {
  const bool is_small = std::erase(words, "small") > 0;
  if (words.empty() || (words.front() != "cpu" && words.front() != "gpu"))
    throw std::runtime_error("usage: asterism-library-benchmark cpu|gpu [small] [CASE...]");
  const Cases cases = words.front() == "cpu" ? cpu_cases() : gpu_cases();
  words.erase(words.begin());
  for (const std::string& word : words) {
    if (cases.contains(word)) continue;
    std::string message = word + " is not among the cases:";
    for (const auto& [name, time] : cases) message += " " + name;
    throw std::runtime_error(message);
  }
  for (const auto& [name, time] : cases)
    if (words.empty() || std::ranges::count(words, name) > 0) time(is_small);
}

} // namespace
} // namespace benchmark::library

int main(int count, char** words) try {
  benchmark::library::run({words + 1, words + count});
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
