// After a calibration, a translated function's first call is planned by the platform model.
#include <asterism/arguments.hpp>
#include <asterism/map.hpp>
#include <asterism/report.hpp>
#include <asterism/vector.hpp>

#include <cmath>
#include <iostream>

namespace ast = asterism;

int main() {
  constexpr std::size_t size = 1 << 20;
  ast::Vector<float> values(size);
  const float pitch = 0.5F;
  ast::Map([=](std::size_t at) {
    return std::sin(pitch * static_cast<float>(at));
  }).name("tone")(values, ast::indices(size));
  const ast::Report report = ast::report();
  std::cout << report;
  return report.at("tone").predicted_calls == 1 && std::abs(values.read()[3] - std::sin(1.5F)) < 1e-5F ? 0 : 1;
}
