// A program with awkward names, whose trace the tests read.
#include "support/devices.hpp"

#include <asterism/farm.hpp>
#include <asterism/map.hpp>
#include <asterism/map_overlap.hpp>
#include <asterism/portable.hpp>
#include <asterism/vector.hpp>
#include <asterism/wait.hpp>

#include <filesystem>

ASTERISM_FUNCTION(int, tripled, (int x), { return 3 * x; });
ASTERISM_FUNCTION(int, from_the_left, (ast::Region1D<int> r), { return r(-1); });

int main() {
  constexpr std::size_t size = 1'000'000;
  ast::Vector<int> v(size, 1);
  ast::Map(tripled).name("say \"hi\" # to\nall % of\r\t you\\").on(devices_under_test().back())(v, v);
  const bool is_tripled = v.read()[size - 1] == 3;
  ast::Vector<int> shifted(size);
  ast::Map(tripled).name(std::string(5000, 'x')).on(ast::Device::Cpu).async()(v, v);
  ast::MapOverlap(from_the_left).radius(1).name("l1_0").on(ast::Device::Cpu)(shifted, v);
  ast::Vector<int> small(100, 1);
  for (int call = 0; call < 19; ++call, ast::wait()) ast::Map(tripled).name("größe").on(ast::Device::Cpu)(small, small);
  ast::Vector<int> unread(100);
  for (const ast::Device kind : devices_under_test())
    for (int call = 0; call < 100; ++call) ast::Map(tripled).name("in a batch").on(kind)(unread, call);
  const auto job = [](int value) {
    ast::Vector<int> own(10, value);
    ast::Map(tripled).name("in a job").on(ast::Device::Cpu)(own, own);
    return own.read()[0];
  };
  if (ast::Farm(job).name("jobs")(std::vector{1, 2, 3}) != std::vector{3, 6, 9}) return 1;
  std::filesystem::current_path("/");
  return is_tripled && shifted.read()[size / 2] == 9 ? 0 : 1;
}
