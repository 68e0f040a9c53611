// The schedules of batches that are written down here, with no workers.
#include "src/plan/lane_schedule.hpp"
#include "src/plan/team_choice.hpp"

#include <boost/test/unit_test.hpp>

#include <deque>
#include <random>
#include <set>

using namespace asterism::detail;
using std::size_t;

namespace {

constexpr unsigned gpu_node = 1;

struct Argument {
  size_t container;
  bool written = false;
  size_t halo = 0; // in rows
};

// Containers are square grids of floats.
class PaperBatch {
public:
  explicit PaperBatch(size_t workers, bool has_a_gpu = false) {
    if (has_a_gpu) situation.teams.push_back({.node = gpu_node, .bus = {}, .curve = CostCurve()});
    situation.teams.push_back({.workers = workers, .bus = {}, .curve = CostCurve()});
    situation.is_gpu = {has_a_gpu, false};
  }

  size_t grid(size_t side, unsigned node = host_node) {
    Residency& place = places_.emplace_back(4 * side * side);
    place.keep_on(mask_of_node(node), 0, place.bytes());
    place.note_call(true, false);
    place.note_call(true, false);
    situation.data.push_back({&place, true});
    return places_.size() - 1;
  }

  CallProfile& call(size_t side, std::vector<double> seconds, const std::vector<Argument>& arguments) {
    CallProfile profile{{.elements = side * side, .plane = side, .whole_planes = true}, {}, std::move(seconds)};
    BatchCall made{situation.profiles.size(), {}};
    for (const auto& [container, written, halo] : arguments) {
      const size_t bytes = places_[container].bytes();
      profile.uses.push_back({!written, written, [bytes, halo = halo * side](size_t first, size_t last) {
                                return ByteRange{std::min(4 * (first - std::min(first, halo)), bytes - 4),
                                                 std::min(4 * (last + halo), bytes)};
                              }});
      made.containers.push_back(container);
      situation.data[container].written |= written;
    }
    situation.calls.push_back(made);
    return situation.profiles.emplace_back(std::move(profile));
  }

  [[nodiscard]] LaneSchedule lanes() const { return schedule_lanes(situation, parts_of_profiles(situation)); }

  void carry(double debt) {
    for (Residency& place : places_) place.debt = debt;
  }

  BatchSituation situation;

private:
  std::deque<Residency> places_;
};

using Part = std::pair<size_t, size_t>; // step and part

std::set<Part> awaited_by(const LaneSchedule& schedule, Part own) {
  std::set<Part> awaited;
  for (const auto& [step, overlap] : schedule.steps[own.first].after)
    for (size_t part = schedule.overlaps[overlap][own.second].first; part < schedule.overlaps[overlap][own.second].last;
         ++part)
      awaited.emplace(step, part);
  return awaited;
}

bool conflict(const BatchSituation& situation, const LaneSchedule& schedule, Part a, Part b) {
  const auto bytes_of = [&](const Use& use, Part part) {
    const LaneSchedule::Split& split = schedule.splits[schedule.steps[part.first].split];
    return use.reach(split.pieces[split.first_piece[part.second]], split.pieces[split.first_piece[part.second + 1]]);
  };
  const BatchCall& first = situation.calls[a.first];
  const BatchCall& second = situation.calls[b.first];
  for (size_t i = 0; i < first.containers.size(); ++i) {
    for (size_t j = 0; j < second.containers.size(); ++j) {
      const Use& one = situation.profiles[first.profile].uses[i];
      const Use& other = situation.profiles[second.profile].uses[j];
      if (first.containers[i] == second.containers[j] && (one.written || other.written) &&
          std::max(bytes_of(one, a).first, bytes_of(other, b).first) <
              std::min(bytes_of(one, a).last, bytes_of(other, b).last))
        return true;
    }
  }
  return false;
}

bool orders_all_conflicts(const BatchSituation& situation, const LaneSchedule& schedule) {
  std::map<Part, std::set<Part>> before; // all that is known to have ended when a part starts
  std::map<size_t, Part> latest_in_lane;
  for (size_t step = 0; step < schedule.steps.size(); ++step) {
    const LaneSchedule::Split& split = schedule.splits[schedule.steps[step].split];
    for (size_t part = 0; part < split.parts(); ++part) {
      std::set<Part> direct = awaited_by(schedule, {step, part});
      if (latest_in_lane.contains(split.lane_of[part])) direct.insert(latest_in_lane[split.lane_of[part]]);
      latest_in_lane[split.lane_of[part]] = {step, part};
      std::set<Part> known = direct;
      for (const Part& earlier : direct) known.insert(before.at(earlier).begin(), before.at(earlier).end());
      for (const auto& [earlier, ignored] : before)
        if (earlier.first < step && !known.contains(earlier) && conflict(situation, schedule, earlier, {step, part}))
          return false;
      before[{step, part}] = known;
    }
  }
  return true;
}

} // namespace

BOOST_AUTO_TEST_SUITE(batches)

BOOST_AUTO_TEST_CASE(maps_wait_for_nothing_and_a_stencil_only_for_its_neighbours) {
  PaperBatch batch(16);
  const size_t a = batch.grid(512);
  const size_t b = batch.grid(512);
  batch.call(512, {100e-6}, {{b, true}, {a}});
  batch.call(512, {20e-6}, {{a, true}, {b}});
  batch.call(512, {150e-6}, {{b, true}, {a, false, 1}});
  const LaneSchedule schedule = batch.lanes();
  BOOST_TEST(schedule.lanes == 16U);
  BOOST_TEST(schedule.steps[1].after.empty());
  BOOST_TEST((awaited_by(schedule, {2, 5}) == std::set<Part>{{1, 4}, {1, 5}, {1, 6}}));
  // Whatever each costs, a lane has the same rows in all three.
  BOOST_TEST((schedule.splits[0].pieces == schedule.splits[1].pieces));
  BOOST_TEST((schedule.splits[0].pieces == schedule.splits[2].pieces));
}

BOOST_AUTO_TEST_CASE(only_the_lanes_at_a_message_conflict_with_it) {
  constexpr size_t row = size_t{4} * 512;
  PaperBatch batch(16);
  batch.situation.is_ranks_share = true;
  const size_t a = batch.grid(512);
  const size_t b = batch.grid(512);
  batch.call(512, {150e-6}, {{b, true}, {a, false, 1}});
  const LaneSchedule schedule = schedule_lanes(batch.situation, {16});
  const auto lanes_at = [&](size_t container, ByteRange bytes, bool are_written) {
    std::set<size_t> lanes;
    for (size_t lane = 0; lane < schedule.lanes; ++lane)
      if (schedule.bytes->conflicts(lane, container, bytes, are_written)) lanes.insert(lane);
    return lanes;
  };
  BOOST_TEST((lanes_at(a, {0, row}, true) == std::set<size_t>{0}));
  BOOST_TEST((lanes_at(a, {32 * row, 33 * row}, true) == std::set<size_t>{0, 1}));
  BOOST_TEST(lanes_at(a, {0, 512 * row}, false).empty());
  BOOST_TEST((lanes_at(b, {511 * row, 512 * row}, false) == std::set<size_t>{15}));
}

BOOST_AUTO_TEST_CASE(a_ranks_share_has_more_lanes_unless_they_would_be_very_short) {
  const auto lanes_for = [](double seconds, bool is_ranks_share) {
    PaperBatch batch(4);
    batch.situation.is_ranks_share = is_ranks_share;
    batch.call(512, {seconds}, {{batch.grid(512), true}});
    return batch.lanes().lanes;
  };
  BOOST_TEST(lanes_for(200e-6, false) == 4U);
  BOOST_TEST(lanes_for(200e-6, true) == 16U);
  BOOST_TEST(lanes_for(20e-6, true) == 4U);
}

BOOST_AUTO_TEST_CASE(the_parts_follow_the_cost) {
  const auto lanes_for = [](double seconds, size_t jobs = 0) {
    PaperBatch batch(16);
    batch.situation.jobs = jobs;
    batch.call(1024, {seconds}, {{batch.grid(1024), true}});
    return batch.lanes().lanes;
  };
  BOOST_TEST(lanes_for(2e-6) == 1U);
  BOOST_TEST(lanes_for(100e-6) == 16U);
  BOOST_TEST(lanes_for(50e-3) == 256U);
  BOOST_TEST(lanes_for(100e-6, 8) == 1U);
  BOOST_TEST(lanes_for(2e-3, 8) > 8U);
}

BOOST_AUTO_TEST_CASE(a_fold_has_the_same_pieces_for_any_workers_and_is_joined_after_all) {
  std::set<Cut> cuts;
  for (const size_t workers : {1UL, 3UL, 16UL}) {
    PaperBatch batch(workers);
    CallProfile& fold = batch.call(300, {100e-6}, {{batch.grid(1), true}, {batch.grid(300)}});
    fold.workload.folds = fold.folds_to_output = true;
    const LaneSchedule schedule = batch.lanes();
    cuts.insert(schedule.splits[0].pieces);
    BOOST_TEST(schedule.lanes == workers);
    BOOST_TEST(schedule.steps.at(1).joins);
    BOOST_TEST(awaited_by(schedule, {1, 0}).size() == (workers > 1 ? workers : 0));
  }
  BOOST_TEST(cuts.size() == 1U);
}

BOOST_AUTO_TEST_CASE(parts_that_conflict_are_always_ordered) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    PaperBatch batch(1 + random() % 6);
    for (int grid = 0; grid < 4; ++grid) batch.grid(64);
    for (int call = 0; call < 12; ++call) {
      const size_t out = random() % 4;
      batch.call(64 >> random() % 3, {1e-6 * static_cast<double>(1 + random() % 30)},
                 {{out, true}, {(out + 1 + random() % 3) % 4, false, random() % 3 == 0 ? 64 : random() % 3}});
    }
    BOOST_TEST(orders_all_conflicts(batch.situation, batch.lanes()), "seed " << seed);
  }
}

BOOST_AUTO_TEST_CASE(small_calls_stay_with_the_large_ones) {
  PaperBatch batch(16, true);
  const size_t fine = batch.grid(4096, gpu_node);
  const size_t coarse = batch.grid(8, gpu_node);
  batch.call(4096, {60e-6, 20e-3}, {{fine, true}, {coarse}});
  for (int call = 0; call < 20; ++call) batch.call(8, {2e-6, 0.05e-6}, {{coarse, true}});
  BOOST_TEST(choose_team(batch.situation, true).team.value_or(9) == 0U);
}

BOOST_AUTO_TEST_CASE(a_loop_moves_once_staying_has_cost_as_much_as_moving) {
  PaperBatch batch(16, true);
  const size_t a = batch.grid(2048);
  const size_t b = batch.grid(2048);
  batch.call(2048, {15e-6, 3e-3}, {{b, true}, {a, false, 1}});
  batch.call(2048, {15e-6, 3e-3}, {{a, true}, {b, false, 1}});
  const double moving = 2 * 4 * 2048 * 2048 / Bus().pageable;
  double lost = 0;
  for (TeamChoice choice; (choice = choose_team(batch.situation, true)).team.value() == 1;) {
    lost += static_cast<double>(choice.uses) * choice.seconds;
    batch.carry(choice.debt);
    BOOST_REQUIRE(lost < 1.5 * moving);
  }
  BOOST_TEST(lost > moving / 2);
}

BOOST_AUTO_TEST_CASE(long_calls_are_left_to_be_shared_or_placed) {
  PaperBatch level(4, true);
  level.call(64, {50e-3, 200e-3}, {{level.grid(64), true}});
  level.call(64, {50e-3, 200e-3}, {{level.grid(64), true}});
  BOOST_TEST(!choose_team(level.situation, true).team.has_value());
  BOOST_TEST(choose_team(level.situation, false).team.has_value());

  PaperBatch on_cpus(4);
  on_cpus.call(4096, {200e-3}, {{on_cpus.grid(4096), true}});
  BOOST_TEST(choose_team(on_cpus.situation, true).team.has_value());
  on_cpus.situation.policy_is_ours = false;
  BOOST_TEST(!choose_team(on_cpus.situation, true).team.has_value());
}

BOOST_AUTO_TEST_CASE(a_new_function_is_probed_unless_it_is_in_a_loop) {
  PaperBatch batch(16, true);
  const size_t a = batch.grid(2048);
  for (int call = 0; call < 2; ++call) batch.call(2048, {15e-6, 3e-3}, {{a, true}}).is_new = true;
  BOOST_TEST(!choose_team(batch.situation, true).team.has_value());
  for (int call = 0; call < 30; ++call) batch.call(2048, {15e-6, 3e-3}, {{a, true}}).is_new = true;
  BOOST_TEST(choose_team(batch.situation, true).team.value_or(9) == 0U);
}

BOOST_AUTO_TEST_SUITE_END()
