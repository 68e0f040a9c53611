// Makes a half-size copy of each picture in a folder. The jobs are of mixed sizes, and share the devices.
#include "support/example.hpp"
#include "support/pixel.hpp"

#include <filesystem>
#include <iostream>

namespace fs = std::filesystem;

namespace example {
namespace {

// Weighted by opacity, so that what is transparent does not tint the rest.
ASTERISM_FUNCTION(Pixel, mean_of, (ast::Pool2D<Pixel> window), {
  float sums[4] = {0, 0, 0, 0};
  for (size_t at = 0; at < window.size; ++at) {
    const Pixel pixel = window(at / window.extent[1], at % window.extent[1]);
    const float alpha = pixel.alpha;
    sums[0] += alpha * (float)pixel.red;
    sums[1] += alpha * (float)pixel.green;
    sums[2] += alpha * (float)pixel.blue;
    sums[3] += alpha;
  }
  const float weight = max(sums[3], 1.0f);
  const Pixel mean = {to_byte(sums[0] / weight), to_byte(sums[1] / weight), to_byte(sums[2] / weight),
                      to_byte(sums[3] / (float)window.size)};
  return mean;
});

// Returns what went wrong, since one bad file should not stop the others.
std::string halve(const fs::path& from, const fs::path& to) try {
  const ast::Matrix<Pixel> picture = to_matrix(read_image(from));
  const std::size_t down = std::min<std::size_t>(picture.rows(), 2);
  const std::size_t across = std::min<std::size_t>(picture.cols(), 2);
  ast::Matrix<Pixel> half(picture.rows() / down, picture.cols() / across);
  ast::MapPool(mean_of).window(down, across)(half, picture);
  write_png(to, to_image(half));
  return {};
} catch (const std::runtime_error& error) {
  return error.what();
}

void halve_all(const fs::path& folder, const fs::path& results) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder))
    if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.')) files.push_back(entry.path());
  std::ranges::sort(files);
  fs::create_directories(results);
  if (fs::equivalent(folder, results)) throw std::runtime_error("the results need a folder of their own");

  std::size_t taken = 0;
  std::size_t done = 0;
  std::string failures;
  ast::Farm([&](const fs::path& file) { return halve(file, results / file.filename() += ".png"); })
      .stream([&] { return taken < files.size() ? std::optional(files[taken++]) : std::nullopt; },
              [&](const std::string& failure) {
                if (!failure.empty()) failures += "\n" + failure;
                show_progress(++done, files.size());
              });
  if (!failures.empty()) throw std::runtime_error("some files were left out:" + failures);
  std::cout << "Wrote " << done << " pictures to " << results.string() << '\n';
}

ASTERISM_FUNCTION(Pixel, chequer, (ast::Index2D at), {
  const Pixel pixel = {(uint8_t)((at.row + at.col) % 2 * 200), (uint8_t)at.row, (uint8_t)at.col, 255};
  return pixel;
});

} // namespace

const char* const usage = "[FOLDER] [RESULTS]\nWrites each PNG and JPEG of a folder at half its size, as PNG, to "
                          "halved/.\nWith no folder, it first makes some in samples/.";

void run(const Arguments& arguments) {
  if (!arguments.empty()) return halve_all(arguments[0], arguments.size() > 1 ? arguments[1] : "halved");
  fs::create_directories("samples");
  const auto sample = [](std::size_t number) {
    ast::Matrix<Pixel> picture(10 + number * number * 3, 1000 - number * 40);
    ast::Map(chequer)(picture, ast::indices(picture.rows(), picture.cols()));
    write_png("samples/chequer-" + std::to_string(number) + ".png", to_image(picture));
  };
  ast::Farm(sample)(std::views::iota(0UL, 20UL));
  halve_all("samples", "halved");
  check("the red of a halved chequer", read_image("halved/chequer-19.png.png").pixels.back().red, 100, 0);
}

} // namespace example
