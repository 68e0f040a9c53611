// Calls of a training that end side by side, or after it. CI also runs this under both sanitizers.
#include "src/record/training.hpp"

#include "src/running.hpp"

#include <asterism/map.hpp>
#include <asterism/portable.hpp>
#include <asterism/vector.hpp>
#include <asterism/wait.hpp>

#include <iostream>

namespace ast = asterism;

ASTERISM_FUNCTION(float, halve, (float x), { return x / 2; });

int main() {
  constexpr std::size_t calls = 1000;
  constexpr std::size_t size = 512;
  const ast::Vector<float> input(size, 1.F);
  std::vector<ast::Vector<float>> outputs;
  while (outputs.size() < calls) outputs.emplace_back(size);

  auto training = std::make_unique<ast::detail::Training>(ast::detail::running_machine().teams.back());
  const std::shared_ptr log = training->log;
  for (ast::Vector<float>& output : outputs) ast::Map(halve)(output, input);
  training.reset();
  ast::wait();

  const std::size_t observed = log->take().size();
  std::cout << observed << " of " << calls << " calls were observed\n";
  return observed == calls ? 0 : 1;
}
