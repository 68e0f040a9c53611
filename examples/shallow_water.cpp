// A hump of water spreads in a square basin. Depths lie in the cells of a staggered grid, and speeds on their sides.
#include "support/example.hpp"

#include <asterism/asterism.hpp>

#include <cmath>

namespace ast = asterism;

namespace {

constexpr std::size_t n = 192;
constexpr std::size_t steps = 400;
constexpr double gravity = 9.81;
constexpr double dt_over_dx = 0.1;

struct Basin {
  ast::Matrix<double> depth{n, n}, eastward{n, n + 1}, southward{n + 1, n};

  // The outermost sides are walls. No call writes them, so nothing flows there.
  void advance(std::size_t first, std::size_t last) {
    ast::Matrix<double> east_flux(n, n + 1);
    ast::Matrix<double> south_flux(n + 1, n);
    const auto push = ast::Map([](double speed, double behind, double ahead) {
      const double faster = speed - gravity * dt_over_dx * (ahead - behind);
      return std::pair(faster, faster * (faster > 0 ? behind : ahead));
    });
    const auto drain = ast::Map([](double now, double west, double east, double north, double south) {
      return now - dt_over_dx * (east - west + south - north);
    });
    const auto cols_from = [](auto& grid, int col) { return ast::block(grid, {0, col}, {n, n - 1}); };
    const auto rows_from = [](auto& grid, int row) { return ast::block(grid, {row, 0}, {n - 1, n}); };
    const auto cells_from = [](auto& grid, int row, int col) { return ast::block(grid, {row, col}, {n, n}); };
    for (std::size_t step = first + 1; step <= last; ++step) {
      push(ast::outputs(cols_from(eastward, 1), cols_from(east_flux, 1)), cols_from(eastward, 1), cols_from(depth, 0),
           cols_from(depth, 1));
      push(ast::outputs(rows_from(southward, 1), rows_from(south_flux, 1)), rows_from(southward, 1),
           rows_from(depth, 0), rows_from(depth, 1));
      drain(depth, depth, cells_from(east_flux, 0, 0), cells_from(east_flux, 0, 1), cells_from(south_flux, 0, 0),
            cells_from(south_flux, 1, 0));
      example::show_progress(step, steps);
    }
  }

  void save(const std::string& start) const {
    ast::save_npy(start + "-depth.npy", depth);
    ast::save_npy(start + "-eastward.npy", eastward);
    ast::save_npy(start + "-southward.npy", southward);
  }

  static Basin load(const std::string& start) {
    const auto field = [&](const char* name) { return ast::load_npy<ast::Matrix<double>>(start + name); };
    return {field("-depth.npy"), field("-eastward.npy"), field("-southward.npy")};
  }
};

} // namespace

const char* const example::usage = "[NAME]\nSimulates 192 x 192 cells, and writes water.vti for ParaView. Half way it "
                                   "saves water-*.npy, and at the end it restarts from those.";

void example::run(const Arguments& arguments) {
  const std::string name = arguments.empty() ? "water" : arguments[0];
  Basin basin;
  ast::Map([](ast::Index2D at) {
    const double distance = std::hypot(static_cast<double>(at.row) - 60, static_cast<double>(at.col) - 80);
    return 1 + 0.2 * std::exp(-distance * distance / 100);
  })(basin.depth, ast::indices(n, n));
  const auto volume = ast::Reduce(std::plus<>{});
  const double first_volume = volume(basin.depth);

  basin.advance(0, steps / 2);
  basin.save(name);
  basin.advance(steps / 2, steps);
  check("the volume", volume(basin.depth), first_volume, 1e-8);
  ast::save_vti(name + ".vti", "depth", basin.depth, "eastward", ast::block(basin.eastward, {0, 1}, {n, n}),
                "southward", ast::block(basin.southward, {1, 0}, {n, n}));

  Basin restarted = Basin::load(name);
  restarted.advance(steps / 2, steps);
  check("the greatest difference after a restart",
        ast::MapReduce([](double a, double b) { return std::abs(a - b); }, ast::maximum)(basin.depth, restarted.depth),
        0, 1e-10);
}
