// What moves between memories, and what is reported.
#include "support/harness.hpp"
#include "support/simple_functions.hpp"

#include <asterism/map_overlap.hpp>

using ast::Device;
using std::size_t;

namespace {

class Traffic {
public:
  [[nodiscard]] size_t to_devices() const { return ast::report().bytes_to_devices - before_.bytes_to_devices; }
  [[nodiscard]] size_t to_host() const { return ast::report().bytes_to_host - before_.bytes_to_host; }

private:
  ast::Report before_ = ast::report();
};

boost::test_tools::assertion_result has_accelerator(boost::unit_test::test_unit_id /*test*/) {
  return !accelerators().empty();
}

} // namespace

BOOST_AUTO_TEST_SUITE(movement, *boost::unit_test::precondition(has_accelerator) * on_one_rank)

BOOST_AUTO_TEST_CASE(a_chain_of_map_stencil_and_gather_stays_on_the_device) {
  constexpr size_t n = 300000;
  for (const Device kind : accelerators()) {
    ast::Vector<int> a(n);
    ast::Vector<int> b(n);
    const Traffic traffic;
    for_each_cut(n, [&] {
      ast::Map(numbered).on(kind)(a, ast::indices(n));
      ast::MapOverlap(slope).radius(1).on(kind)(b, a);
      ast::Map(mirrored).on(kind)(b, ast::indices(n), ast::whole(b));
      BOOST_TEST(ast::Reduce(std::plus<>{}).on(kind)(ast::Vector<int>(b)) == 2 * (static_cast<int>(n) - 1));
    });
    BOOST_TEST(traffic.to_devices() == 0U);
    BOOST_TEST(traffic.to_host() == 0U);
  }
}

BOOST_AUTO_TEST_CASE(repeated_maps_move_each_tile_once_and_a_read_keeps_the_device_copy) {
  constexpr size_t n = 300000;
  for (const Device kind : accelerators()) {
    const std::string name = "repeated " + std::to_string(static_cast<int>(kind));
    const auto add = ast::Map(std::plus<>{}).on(kind).name(name);
    const ast::Vector<int> x(n, 1);
    ast::Vector<int> y(n, 2);
    const Traffic traffic;
    for (int call = 0; call < 100; ++call) add(y, x, y);
    BOOST_TEST(traffic.to_host() == 0U);
    check_elements(y, std::vector(n, 102));
    add(y, x, y);
    BOOST_TEST(traffic.to_devices() == 2 * n * sizeof(int));
    BOOST_TEST(traffic.to_host() == n * sizeof(int));
    BOOST_TEST(ast::report().at(name).bytes_moved == 2 * n * sizeof(int));
  }
}

BOOST_AUTO_TEST_CASE(only_a_halo_crosses_between_devices, *boost::unit_test::precondition(Needs{Device::Cpu})) {
  constexpr size_t n = 6000;
  const size_t kinds = devices_under_test().size();
  ast::Vector<int> a(n);
  ast::Vector<int> b(n);
  with_cut(n / kinds, [&] {
    // The kinds' turns shift by one with each call, so as many calls as there are kinds bring them round again.
    const auto step = [&] {
      ast::MapOverlap(slope).radius(1)(b, a);
      swap(a, b);
      for (size_t call = 1; call < kinds; ++call) ast::Reduce(std::plus<>{})(ast::indices(1));
    };
    step();
    step();
    const Traffic traffic;
    step();
    BOOST_TEST(traffic.to_host() > 0U);
    BOOST_TEST(traffic.to_host() + traffic.to_devices() <= 4 * kinds * sizeof(int));
  });
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(reports)

BOOST_AUTO_TEST_CASE(calls_tasks_elements_and_reasons, *on_one_rank) {
  const std::string name = "a \"name\"\nwith 100% odd text";
  ast::Vector<int> v(60);
  with_cut(10, [&] {
    for (int call = 0; call < 2; ++call) ast::Map(numbered).name(name)(v, ast::indices(60));
  });
  const ast::Report report = ast::report();
  const size_t kinds = devices_under_test().size();
  BOOST_TEST(report.at(name).calls == 2U);
  for (const Device kind : {Device::Cpu, Device::Cuda, Device::OpenCl}) {
    const ast::DeviceReport& device = report.at(name).on(kind);
    BOOST_TEST(device.tasks == (is_under_test(kind) ? 12 / kinds : 0));
    BOOST_TEST(device.elements == 10 * device.tasks);
    BOOST_TEST((device.seconds > 0) == is_under_test(kind));
    BOOST_TEST(device.left_out.empty() == is_under_test(kind));
  }
  std::ostringstream text;
  text << report;
  BOOST_TEST(text.str().find(name + ": 2 calls") != std::string::npos);
  check_refused([&] { static_cast<void>(report.at("never")); }, {"never"});
}

// Nothing is forced here: the planner cuts, and the policy shares.
BOOST_FIXTURE_TEST_CASE(the_policy_gives_work_to_every_kind, UsesEveryDevice) {
  constexpr size_t n = 1 << 22;
  ast::Vector<int> v(n);
  const auto every_kind_has_worked = [] {
    const ast::Report report = ast::report();
    return std::ranges::all_of(devices_under_test(),
                               [&](Device kind) { return sum_of_ranks(report.at("shared").on(kind).tasks) > 0; });
  };
  int calls = 0;
  do ast::Map(count_up).name("shared")(v, v);
  while (++calls < 5000 && !every_kind_has_worked());
  check_elements(v, std::vector(n, calls));
}

BOOST_AUTO_TEST_SUITE_END()
