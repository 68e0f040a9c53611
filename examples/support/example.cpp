#include "support/example.hpp"

#include "support/image_files.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <stdexcept>

namespace example {

void check(const std::string& what, double value, double expected, double tolerance) {
  std::cout << what << ": " << value << ", expected " << expected << '\n';
  if (!(std::abs(value - expected) <= tolerance)) throw std::runtime_error("the answer is wrong");
}

void show_progress(std::size_t done, std::size_t all) {
  if (isatty(STDERR_FILENO) != 0) std::cerr << '\r' << 100 * done / all << (done == all ? "%\n" : "%");
  else if (10 * done / all != 10 * (done - 1) / all) std::cerr << 100 * done / all << "%\n";
}

void write_picture(const std::string& path, const asterism::Matrix<float>& values, float low, float high) {
  Image image{values.rows(), values.cols(), std::vector<Rgba>(values.size())};
  std::ranges::transform(values.read(), image.pixels.begin(), [&](float value) {
    const float level = 765 * (value - low) / (high - low);
    const auto byte = [&](float from) { return static_cast<std::uint8_t>(std::fmin(std::fmax(level - from, 0), 255)); };
    return Rgba{byte(0), byte(255), byte(510), 255};
  });
  write_png(path, image);
  std::cout << "Wrote " << path << '\n';
}

} // namespace example

int main(int argc, char** argv) {
  try {
    const example::Arguments arguments(argv + 1, argv + argc);
    const bool has_option =
        std::ranges::any_of(arguments, [](const std::string& word) { return word.starts_with('-'); });
    const std::string_view usage = example::usage;
    const bool takes_any_number = usage.find("]...") != std::string_view::npos;
    if (has_option || (!takes_any_number && std::ssize(arguments) > std::ranges::count(usage, '['))) {
      std::cout << "usage: " << argv[0] << ' ' << example::usage << '\n';
      return arguments[0] == "--help" ? 0 : 1;
    }
    example::run(arguments);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << argv[0] << ": " << error.what() << '\n';
    return 1;
  }
}
