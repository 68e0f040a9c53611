// Which calls are fused by bands, and that any order of the parts gives what the calls give one by one.
#include "src/plan/lane_schedule.hpp"

#include <boost/test/unit_test.hpp>

#include <deque>
#include <numeric>
#include <random>

using namespace asterism::detail;
using std::size_t;

namespace {

// An input's element i + shift, and those at its radius, make the output's element i.
struct Input {
  size_t container;
  size_t radius = 0;
  bool wraps = false;
  size_t shift = 0;
};

// Calls on arrays of unsigned, which are a little longer than the calls so that an input can be shifted.
class PaperProgram {
public:
  using Arrays = std::vector<std::vector<unsigned>>;
  static constexpr size_t most_shift = 100;

  PaperProgram(size_t workers, size_t cache_bytes, size_t containers, size_t elements, size_t plane = 1)
      : elements_(elements), plane_(plane) {
    situation.teams.push_back({.workers = workers, .bus = {}, .curve = CostCurve()});
    situation.may_fuse = true;
    situation.core_cache_bytes = cache_bytes;
    situation.cached_bytes = 2 * workers * cache_bytes;
    while (places_.size() < containers) situation.data.push_back({&places_.emplace_back(4 * (elements + most_shift))});
  }

  CallProfile& call(size_t output, const std::vector<Input>& inputs) {
    CallProfile profile{
        {.elements = elements_, .plane = plane_, .whole_planes = true}, {use_of({output}, true)}, {1.0}};
    BatchCall made{situation.profiles.size(), {output}};
    for (const Input& input : inputs) {
      profile.uses.push_back(use_of(input, false));
      made.containers.push_back(input.container);
    }
    inputs_.push_back(inputs);
    situation.calls.push_back(made);
    return situation.profiles.emplace_back(std::move(profile));
  }

  [[nodiscard]] Fusion fusion(size_t parts) const {
    return fuse_by_bands(situation, std::vector(situation.profiles.size(), parts));
  }

  [[nodiscard]] Arrays fresh_arrays() const {
    Arrays arrays(places_.size(), std::vector<unsigned>(elements_ + most_shift));
    for (size_t index = 0; index < arrays.size(); ++index)
      std::iota(arrays[index].begin(), arrays[index].end(), static_cast<unsigned>(index * elements_));
    return arrays;
  }

  // It adds to the output, so an element that is run twice shows.
  void run(Arrays& arrays, size_t call, size_t first, size_t last) const {
    for (size_t at = first; at < last; ++at) {
      unsigned& out = arrays[situation.calls[call].containers[0]][at];
      for (const auto& [container, radius, wraps, shift] : inputs_[call]) {
        const size_t before = wraps ? (at + elements_ - radius) % elements_ : at - std::min(at, radius);
        const size_t after = wraps ? (at + radius) % elements_ : std::min(at + radius, elements_ - 1);
        out = 31 * out + 7 * arrays[container][shift + before] + arrays[container][shift + after] + 1;
      }
    }
  }

  BatchSituation situation;

private:
  [[nodiscard]] Use use_of(const Input& input, bool written) const {
    const auto reach = [input, elements = elements_](size_t first, size_t last) {
      const bool is_all = input.wraps && (first < input.radius || last + input.radius > elements);
      return ByteRange{4 * (input.shift + (is_all ? 0 : first - std::min(first, input.radius))),
                       4 * (input.shift + (is_all ? elements : std::min(last + input.radius, elements)))};
    };
    return {true, written, reach, Stride{4 * input.shift, 4, input.radius, input.wraps}};
  }

  size_t elements_, plane_;
  std::deque<Residency> places_;
  std::vector<std::vector<Input>> inputs_;
};

constexpr size_t megabyte = size_t{1} << 20;

PaperProgram jacobi(size_t side, size_t steps, size_t workers = 16) {
  PaperProgram program(workers, 2 * megabyte, 2, side * side, side);
  for (size_t step = 0; step < steps; ++step) program.call(step % 2, {{1 - step % 2, side}});
  return program;
}

PaperProgram random_program(std::mt19937& random) {
  const size_t plane = std::array{1UL, 3UL, 70UL}[random() % 3];
  const size_t elements = (9000 + random() % 9000) / plane * plane;
  PaperProgram program(1 + random() % 3, size_t{4096} << random() % 4, 4, elements, plane);
  for (int call = 0; call < 16; ++call) {
    const size_t output = random() % 4;
    const auto input = [&] {
      return Input{(output + 1 + random() % 3) % 4, random() % 3 * plane, random() % 4 == 0,
                   random() % 4 == 0 ? random() % PaperProgram::most_shift : 0};
    };
    program.call(output, {input(), input()});
  }
  return program;
}

bool mentions(std::string_view obstacle, std::string_view words) {
  return obstacle.find(words) != std::string_view::npos;
}

} // namespace

BOOST_AUTO_TEST_SUITE(bands)

BOOST_AUTO_TEST_CASE(parts_in_any_order_give_what_the_calls_give_one_by_one) {
  size_t fused_calls = 0;
  for (unsigned seed = 0; seed < 150; ++seed) {
    std::mt19937 random(seed);
    const PaperProgram program = random_program(random);
    const size_t plane = program.situation.profiles[0].workload.plane;
    const size_t elements = program.situation.profiles[0].workload.elements;
    PaperProgram::Arrays expected = program.fresh_arrays();
    for (size_t call = 0; call < 16; ++call) program.run(expected, call, 0, elements);

    PaperProgram::Arrays actual = program.fresh_arrays();
    size_t next = 0;
    for (const FusedCalls& group : program.fusion(1 + random() % 6).groups) {
      for (; next < group.first_call; ++next) program.run(actual, next, 0, elements);
      std::vector<size_t> parts(group.parts());
      std::iota(parts.begin(), parts.end(), 0);
      for (const FusedCalls::Phase phase : {FusedCalls::Phase::WithinParts, FusedCalls::Phase::AtBorders}) {
        std::ranges::shuffle(parts, random);
        for (const size_t part : parts)
          group.sweep(phase, part, [&](size_t call, size_t first, size_t last) {
            BOOST_REQUIRE(first % plane == 0 && last % plane == 0);
            program.run(actual, call, first, last);
          });
      }
      next = group.end_call();
      fused_calls += group.members.size();
    }
    for (; next < 16; ++next) program.run(actual, next, 0, elements);
    BOOST_TEST((actual == expected), "seed " << seed);
  }
  BOOST_TEST(fused_calls > 150U * 16 / 2);
}

BOOST_AUTO_TEST_CASE(a_lane_conflicts_with_messages_at_all_bytes_that_its_bands_touch) {
  size_t bands = 0;
  for (unsigned seed = 0; seed < 50; ++seed) {
    std::mt19937 random(seed);
    PaperProgram program = random_program(random);
    BatchSituation& situation = program.situation;
    situation.is_ranks_share = true;
    const LaneSchedule schedule = schedule_lanes(situation, std::vector<size_t>(16, 2 + random() % 5));
    for (const LaneSchedule::Step& step : schedule.steps) {
      if (step.group == LaneSchedule::no_group || schedule.lanes == 1) continue;
      const FusedCalls& group = schedule.fusion.groups[step.group];
      for (size_t part = 0; part < group.parts(); ++part) {
        group.sweep(step.phase, part, [&](size_t call, size_t first, size_t last) {
          ++bands;
          for (size_t index = 0; const Use& use : situation.profiles[call].uses) {
            const size_t container = situation.calls[call].containers[index++];
            const ByteRange bytes = use.reach(first, last);
            for (const size_t byte : {bytes.first, bytes.last - 1})
              BOOST_REQUIRE(schedule.bytes->conflicts(schedule.splits[step.split].lane_of[part], container,
                                                      {byte, byte + 1}, !use.written));
          }
        });
      }
    }
  }
  BOOST_TEST(bands > 1000U);
}

BOOST_AUTO_TEST_CASE(each_time_step_lags_one_radius_behind_the_last) {
  const Fusion fusion = jacobi(8192, 8).fusion(16);
  BOOST_REQUIRE(fusion.groups.size() == 1U);
  for (size_t step = 0; step < 8; ++step) BOOST_TEST(fusion.groups[0].members.at(step).lag == step * 8192);
}

BOOST_AUTO_TEST_CASE(a_group_ends_before_it_outgrows_the_cache) {
  const Fusion fusion = jacobi(8192, 200, 2).fusion(2);
  BOOST_REQUIRE(fusion.groups.size() > 1U);
  BOOST_TEST(2 * 4 * fusion.groups[0].longest_lag < 2 * megabyte);
  BOOST_TEST(mentions(fusion.obstacles[fusion.groups[1].first_call], "would not fit the cache"));
}

BOOST_AUTO_TEST_CASE(nothing_is_fused_if_the_data_fits_the_cache_or_it_is_switched_off) {
  BOOST_TEST(jacobi(1024, 8).fusion(16).groups.empty());
  BOOST_TEST(mentions(jacobi(1024, 8).fusion(16).obstacles[1], "fits the cache"));
  PaperProgram program = jacobi(8192, 8);
  program.situation.may_fuse = false;
  BOOST_TEST(program.fusion(16).groups.empty());
  BOOST_TEST(mentions(program.fusion(16).obstacles[1], "ASTERISM_FUSE"));
}

BOOST_AUTO_TEST_CASE(maps_on_large_elements_get_shorter_bands) {
  PaperProgram program(2, megabyte, 2, 1 << 22);
  for (size_t step = 0; step < 8; ++step)
    for (Use& use : program.call(step % 2, {{1 - step % 2}}).uses) use.stride = Stride{0, 256};
  const FusedCalls group = program.fusion(2).groups.at(0);
  BOOST_TEST(group.members.size() == 8U);
  BOOST_TEST(group.band * 2 * 256 < megabyte / 2);
}

BOOST_AUTO_TEST_CASE(a_call_that_may_read_anywhere_waits_only_for_what_it_reads) {
  PaperProgram program(2, megabyte, 4, 1 << 24);
  program.call(0, {{1}});
  program.call(2, {{0}, {3}}).uses[2].stride.reset();
  program.call(1, {{0}, {2}}).uses[2].stride.reset();
  const Fusion fusion = program.fusion(2);
  BOOST_TEST(fusion.groups.at(0).members.size() == 2U);
  BOOST_TEST(mentions(fusion.obstacles[2], "any element"));
}

BOOST_AUTO_TEST_CASE(every_lane_waits_for_fused_calls_and_they_for_every_lane) {
  PaperProgram program(4, 2 * megabyte, 2, size_t{4096} * 4096, 4096);
  program.call(0, {{1}}).workload.two_passes = true;
  for (size_t step = 0; step < 8; ++step) program.call(step % 2, {{1 - step % 2, 4096}});
  program.call(0, {{1}}).workload.two_passes = true;
  program.call(1, {{0}}).workload.elements /= 2;
  program.call(1, {{0}}).workload.elements /= 4;
  std::vector<size_t> parts(12, 4);
  parts[0] = parts[9] = 1;
  const LaneSchedule schedule = schedule_lanes(program.situation, parts);
  std::vector<size_t> barriers;
  barriers.reserve(schedule.steps.size());
  for (const LaneSchedule::Step& step : schedule.steps) barriers.push_back(step.barrier);
  BOOST_TEST(barriers == (std::vector<size_t>{0, 1, 2, 3, 3, 0}));
}

BOOST_AUTO_TEST_SUITE_END()
