#include "jobs.hpp"

#include <asterism/report.hpp>

#include <getopt.h>

#include <array>
#include <filesystem>
#include <iostream>
#include <optional>
#include <sstream>

namespace {

constexpr const char* usage = R"(usage: demo [IMAGE] [--output FILE] [--probe ROW,COLUMN]...

Blurs a PNG or JPEG and finds its edges or, with no image, simulates heat on a plate.
Then prints how the work was shared among the devices.

  -o, --output FILE        the PNG to write (asterism-demo.png)
  -p, --probe ROW,COLUMN   prints the blurred value there, before rounding
)";

struct Options {
  std::optional<std::string> image;
  std::string output = "asterism-demo.png";
  std::vector<example::Place> probes;
  bool help = false;
};

example::Place parse_place(const std::string& text) {
  std::istringstream stream(text);
  example::Place place{};
  char comma = 0;
  if (!(stream >> place.row >> comma >> place.col) || comma != ',' || !stream.eof())
    throw std::runtime_error("--probe takes ROW,COLUMN, not \"" + text + "\"");
  return place;
}

Options parse_options(int argc, char** argv) {
  const std::array<option, 4> known{{{"output", required_argument, nullptr, 'o'},
                                     {"probe", required_argument, nullptr, 'p'},
                                     {"help", no_argument, nullptr, 'h'},
                                     {}}};
  Options options;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): there is no other thread yet
  for (int flag = 0; (flag = getopt_long(argc, argv, "o:p:h", known.data(), nullptr)) != -1;) {
    if (flag == 'o') options.output = optarg;
    else if (flag == 'p') options.probes.push_back(parse_place(optarg));
    else if (flag == 'h') options.help = true;
    else throw std::runtime_error("see --help");
  }
  if (argc - optind > 1) throw std::runtime_error("give one image; see --help");
  if (optind < argc) options.image = argv[optind];
  if (!options.image && !options.probes.empty()) throw std::runtime_error("--probe needs an image");
  std::error_code one_is_missing;
  if (options.image && std::filesystem::equivalent(*options.image, options.output, one_is_missing))
    throw std::runtime_error("the output would overwrite " + *options.image + "; name another with --output");
  return options;
}

} // namespace

int main(int argc, char** argv) {
  try {
    const Options options = parse_options(argc, argv);
    if (options.help) {
      std::cout << usage;
      return 0;
    }
    example::write_png(options.output,
                       options.image ? example::blur_and_find_edges(example::read_image(*options.image), options.probes)
                                     : example::heat_a_plate());
    std::cout << "Wrote " << options.output << "\n\n" << asterism::report();
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "demo: " << error.what() << '\n';
    return 1;
  }
}
