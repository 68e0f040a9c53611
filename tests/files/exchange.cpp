// usage: test-array-files IN.npy OUT.npy OUT.vti NAME. Loads a tensor as doubles, and saves it in both formats.
#include <asterism/files.hpp>
#include <asterism/tensor.hpp>

#include <iostream>

namespace ast = asterism;

int main(int count, char** words) try {
  if (count != 5) return 2;
  const auto tensor = ast::load_npy<ast::Tensor3<double>>(words[1]);
  ast::Tensor3<std::array<std::int16_t, 3>> arrows(tensor.extent(0), tensor.extent(1), tensor.extent(2), {1, -2, 3});
  ast::save_npy(words[2], tensor);
  ast::save_vti(words[3], words[4], tensor, "arrows", arrows);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
