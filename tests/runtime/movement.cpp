// What moves between memories, and what is reported.
#include "support/harness.hpp"

#include <sys/resource.h>

using ast::Device;
using std::size_t;

namespace {

ASTERISM_FUNCTION(int, numbered, (size_t i), { return (int)i; });
ASTERISM_FUNCTION(int, count_up, (int x), { return x + 1; });
ASTERISM_FUNCTION(int, slope, (ast::Region1D<int> r), { return r(1) - r(-1); });
ASTERISM_FUNCTION(int, mirrored, (size_t i, ast::Vec<int> v), { return v(v.size - 1 - i); });

class Traffic {
public:
  [[nodiscard]] size_t to_devices() const { return ast::report().bytes_to_devices - before_.bytes_to_devices; }
  [[nodiscard]] size_t to_host() const { return ast::report().bytes_to_host - before_.bytes_to_host; }

private:
  ast::Report before_ = ast::report();
};

std::vector<Device> accelerators() {
  std::vector kinds = devices_under_test();
  std::erase(kinds, Device::Cpu);
  return kinds;
}

boost::test_tools::assertion_result has_accelerator(boost::unit_test::test_unit_id /*test*/) {
  return !accelerators().empty();
}

size_t peak_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<size_t>(usage.ru_maxrss) * 1024;
}

} // namespace

BOOST_AUTO_TEST_SUITE(movement, *boost::unit_test::precondition(has_accelerator))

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

BOOST_AUTO_TEST_CASE(calls_tasks_elements_and_reasons) {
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
                               [&](Device kind) { return report.at("shared").on(kind).tasks > 0; });
  };
  int calls = 0;
  do ast::Map(count_up).name("shared")(v, v);
  while (++calls < 200 && !every_kind_has_worked());
  check_elements(v, std::vector(n, calls));
}

BOOST_AUTO_TEST_SUITE_END()

// Each of these needs a process of its own.
BOOST_FIXTURE_TEST_SUITE(alone, UsesEveryDevice, *boost::unit_test::disabled())

BOOST_AUTO_TEST_CASE(peak_host_memory) {
  const auto work_on = [](size_t n) {
    ast::Vector<int> a(n, 1);
    ast::Vector<int> b(n, 1);
    for (int round = 0; round < 3; ++round) {
      ast::Map(mirrored)(a, ast::indices(n), ast::whole(b));
      ast::MapOverlap(slope).radius(1)(b, a);
      ast::Scan(std::plus<>{})(a, b);
      BOOST_TEST(ast::Reduce(std::plus<>{})(a) == 0);
      BOOST_TEST(a.read()[n - 1] + b.read()[0] == 0);
    }
  };
  work_on(1000);
  const size_t at_start = peak_bytes();
  constexpr size_t n = 1 << 26;
  work_on(n);
  const double ratio = static_cast<double>(peak_bytes() - at_start) / (2 * n * sizeof(int));
  BOOST_TEST_MESSAGE("peak host memory over the containers' size: " << ratio);
  BOOST_TEST(ratio <= 1.1);
}

// With the device's memory capped at 64 MB.
BOOST_AUTO_TEST_CASE(data_larger_than_the_device) {
  constexpr size_t n = 1 << 26;
  ast::Vector<int> a(n);
  ast::Vector<int> b(n, 1);
  ast::Map(numbered)(a, ast::indices(n));
  ast::Map(std::plus<>{})(a, a, b);
  ast::Scan(std::plus<>{})(b, b);
  BOOST_TEST(ast::MapReduce(std::plus<>{}, ast::maximum)(a, b) == static_cast<int>(2 * n));
  const auto expected = tabulate(n, [](size_t i) { return static_cast<int>(i) + 1; });
  check_elements(a, expected);
  check_elements(b, expected);
  check_refused([&] { ast::Map(mirrored).on(accelerators().at(0))(a, ast::indices(n), ast::whole(b)); },
                {"does not fit"});

  // Each of these fits, but not both.
  ast::Vector<int> first(10 << 20);
  ast::Vector<int> second(10 << 20);
  ast::Map(count_up)(second, first);
  {
    const auto view = second.read();
    BOOST_TEST(ast::Reduce(std::plus<>{})(second) == 10 << 20);
  }

  // Write views, one large or many small, must leave room for it.
  for (const size_t count : {1UL, 30UL}) {
    std::vector<ast::HostView<int, 1>> views;
    while (views.size() < count) {
      ast::Vector<int> held(first.size() / count);
      ast::Map(numbered)(held, ast::indices(held.size()));
      views.push_back(held.write());
    }
    ast::Map(numbered)(first, ast::indices(first.size()));
    BOOST_TEST(first.read()[12345] == views.back()[12345]);
  }
}

BOOST_AUTO_TEST_SUITE_END()
