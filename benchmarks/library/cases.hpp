// The cases of the library's benchmark, and what they share.
#pragma once

#include "../timing.hpp"

#include <asterism/wait.hpp>

#include <cstdint>
#include <map>
#include <random>

namespace benchmark::library {

// With small sizes a case only checks its results.
using Cases = std::map<std::string, void (*)(bool is_small)>;

Cases cpu_cases();
// These run on any workers, but have peers only with CUDA.
Cases gpu_cases();

struct Entrant {
  const char* name;
  std::function<void()> run;
  std::function<bool()> is_right;
};

// Ours comes last.
inline void race(const char* name, double target, const std::vector<Entrant>& entrants,
                 const Method& method = {1, 1, 1}) {
  std::vector<Contender> contenders;
  contenders.reserve(entrants.size());
  for (const Entrant& entrant : entrants)
    contenders.push_back({entrant.name, entrant.run, asterism::wait, [&](const Check&) { return entrant.is_right(); }});
  compare(name, contenders, method, {}, target);
}

template <class T>
std::vector<T> drawn(std::size_t count, std::uint64_t bound) {
  std::mt19937_64 engine(bound);
  std::vector<T> numbers(count);
  for (T& number : numbers) number = static_cast<T>(engine() % bound);
  return numbers;
}

} // namespace benchmark::library
