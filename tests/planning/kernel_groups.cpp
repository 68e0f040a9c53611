// Which calls a device joins into one kernel, and what that kernel stores.
#include "src/plan/kernel_groups.hpp"

#include "src/plan/obstacles.hpp"

#include <boost/test/unit_test.hpp>

using namespace asterism::detail;
using std::size_t;

namespace {

constexpr size_t cells = size_t{1} << 22;

enum class Kind { Map, Stencil, Fold };

// Each call writes one container and reads the others. Containers have floats, and are numbered below 16.
class Program {
public:
  void add(size_t function, Kind kind, size_t output, const std::vector<size_t>& inputs) {
    KernelProfile profile{.positions = {{cells}, 0, cells}, .folds = kind == Kind::Fold};
    BatchCall call{function, {output}};
    call.containers.insert(call.containers.end(), inputs.begin(), inputs.end());
    for (size_t index = 0; index < call.containers.size(); ++index) {
      const bool is_output = index == 0;
      profile.arguments.push_back({index,
                                   index,
                                   typeid(float),
                                   0,
                                   {0, is_output && profile.folds ? 4 : 4 * cells},
                                   is_output ? kind != Kind::Fold : kind != Kind::Stencil,
                                   !is_output,
                                   is_output,
                                   true,
                                   is_output && std::ranges::count(inputs, output) == 0});
    }
    profiles.resize(std::max(profiles.size(), function + 1));
    profiles[function] = profile;
    calls_.push_back(call);
  }

  [[nodiscard]] KernelGroups grouped() const { return group_into_kernels(profiles, calls_, is_dropped); }

  std::vector<KernelProfile> profiles;
  std::vector<bool> is_dropped = std::vector<bool>(16);

private:
  std::vector<BatchCall> calls_;
};

std::vector<size_t> stored_by(const KernelGroup& group) {
  std::vector<size_t> containers;
  containers.reserve(group.flow.stores.size());
  for (const auto& store : group.flow.stores) containers.push_back(group.buffers[store.buffer].container);
  return containers;
}

// 0 -> 1 -> 2 -> 3 -> 0, and so on.
Program chain(size_t calls) {
  Program program;
  for (size_t call = 0; call < calls; ++call) program.add(call % 4, Kind::Map, (call + 1) % 4, {call % 4});
  return program;
}

} // namespace

BOOST_AUTO_TEST_SUITE(kernel_groups)

BOOST_AUTO_TEST_CASE(only_the_last_step_stores_what_each_step_overwrites) {
  const KernelGroups found = chain(12).grouped();
  BOOST_TEST_REQUIRE(found.groups.size() == 3U);
  BOOST_TEST(stored_by(found.groups[0]) == std::vector<size_t>{0});
  BOOST_TEST((found.groups[0].flow == found.groups[1].flow));
  BOOST_TEST(stored_by(found.groups[2]) == (std::vector<size_t>{1, 2, 3, 0}));
  BOOST_TEST(found.groups[0].saving == 0.75, boost::test_tools::tolerance(0.01));
  BOOST_TEST(found.obstacles[4] == obstacle::kernel_is_full);
}

BOOST_AUTO_TEST_CASE(a_container_that_the_program_has_dropped_is_not_stored) {
  Program program = chain(3);
  program.is_dropped[1] = true;
  BOOST_TEST(stored_by(program.grouped().groups.at(0)) == (std::vector<size_t>{2, 3}));
}

BOOST_AUTO_TEST_CASE(what_a_later_kernel_reads_is_stored_though_it_is_dropped) {
  Program program = chain(2);
  program.add(2, Kind::Stencil, 3, {1});
  program.is_dropped.assign(16, true);
  const KernelGroups found = program.grouped();
  for (const KernelGroup& group : found.groups)
    BOOST_TEST((group.first_call > 0 || stored_by(group) == std::vector<size_t>{1}));
  BOOST_TEST(found.groups.size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_loop_is_cut_where_least_passes_from_one_kernel_to_the_next) {
  Program program;
  for (size_t call = 1; call < 16; ++call) {
    if (call % 3 == 0) program.add(0, Kind::Map, 1, {0});
    if (call % 3 == 1) program.add(1, Kind::Map, 2, {0, 1});
    if (call % 3 == 2) program.add(2, Kind::Map, 0, {1, 2});
  }
  const KernelGroups found = program.grouped();
  BOOST_TEST_REQUIRE(found.groups.size() >= 4U);
  for (const KernelGroup& group : std::span(found.groups).subspan(1, 3)) {
    BOOST_TEST(group.first_call % 3 == 2U);
    BOOST_TEST(stored_by(group) == std::vector<size_t>{0});
  }
}

BOOST_AUTO_TEST_CASE(a_stencil_starts_a_kernel_and_a_fold_ends_it) {
  Program program;
  program.add(0, Kind::Map, 1, {0});
  program.add(1, Kind::Stencil, 2, {1});
  program.add(2, Kind::Fold, 3, {2});
  program.add(3, Kind::Map, 4, {2});
  const KernelGroups found = program.grouped();
  BOOST_TEST_REQUIRE(found.groups.size() == 1U);
  BOOST_TEST(found.groups[0].first_call == 1U);
  BOOST_TEST(found.obstacles ==
             (std::vector<std::string_view>{"", obstacle::other_positions, "", obstacle::after_a_fold}));
}

BOOST_AUTO_TEST_CASE(overwriting_a_stencils_input_takes_a_second_buffer_where_that_repays_a_copy) {
  for (const size_t steps : {1UL, 8UL}) {
    Program program;
    for (size_t step = 0; step < steps; ++step) {
      program.add(0, Kind::Stencil, 1, {0});
      program.add(1, Kind::Map, 0, {1});
    }
    const KernelGroups found = program.grouped();
    BOOST_TEST_REQUIRE(found.groups.size() == (steps == 1 ? 0 : steps));
    for (const KernelGroup& group : found.groups) BOOST_TEST(group.buffers.back().is_second);
    program.profiles[1].arguments[0].is_whole_container = false;
    BOOST_TEST(program.grouped().groups.empty());
  }
}

BOOST_AUTO_TEST_CASE(other_elements_of_what_was_written_are_not_forwarded) {
  for (const auto change : std::initializer_list<void (*)(KernelProfile::Argument&)>{
           [](KernelProfile::Argument& input) { input.first_byte = 4; },
           [](KernelProfile::Argument& input) { input.element = typeid(int); }}) {
    Program program = chain(2);
    change(program.profiles[1].arguments[1]);
    BOOST_TEST(program.grouped().obstacles[1] == obstacle::other_positions);
  }
}

BOOST_AUTO_TEST_CASE(a_kernel_has_room_for_its_parameters) {
  Program program = chain(4);
  for (KernelProfile& profile : program.profiles) profile.value_bytes = 300;
  const KernelGroups found = program.grouped();
  BOOST_TEST_REQUIRE(found.groups.size() == 2U);
  BOOST_TEST(found.groups[0].calls == 2U);
}

BOOST_AUTO_TEST_SUITE_END()
