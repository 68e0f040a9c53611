// A small program whose output, files and errors the shell tests look at.
#include "support/devices.hpp"

#include <asterism/asterism.hpp>

#include <cstdio>

ASTERISM_FUNCTION(float, reciprocal, (size_t i), { return 1 / (float)(i + 1); });

int main() {
  try {
    constexpr std::size_t size = 3000001;
    ast::Vector<float> terms(size);
    for (int call = 0; call < 12; ++call) ast::Map(reciprocal).name("terms")(terms, ast::indices(size));
    const float sum = ast::Reduce(std::plus<>{})(terms);
    ast::Scan(std::plus<>{})(terms, terms);
    std::printf("about %.3f, exactly %a %a\n", sum, sum, terms.read()[size - 1]);
    return 0;
  } catch (const ast::Error& error) {
    std::printf("error: %s\n", error.what());
    return 2;
  }
}
