// Plans that rest on the platform model, and its file.
#include "perfmodels/sealed_file.hpp"
#include "perfmodels/stored_model.hpp"
#include "perfmodels/stored_platform.hpp"
#include "planning/simulation.hpp"
#include "support/temporary_folder.hpp"

#include <boost/test/unit_test.hpp>

#include <fstream>

using namespace simulation;
namespace fs = std::filesystem;

namespace {

constexpr std::size_t elements = std::size_t{1} << 24;

// The device's prediction is off by that factor.
Program predicted(double on_gpu, double on_a_core, double error = 1) {
  Program program({gpu(on_gpu), cpus(on_a_core)}, elements);
  program.hardware[0].predicted_seconds_per_element = error * on_gpu;
  program.hardware[1].predicted_seconds_per_element = on_a_core;
  return program;
}

StoredPlatform some_platform() {
  StoredPlatform stored{{"Some CPU Core:4", "CUDA \"odd\" name"}, PlatformModel(1000), 3e9, {{1e-3, 2e-3}}};
  stored.model.weights.back() = 0.125;
  return stored;
}

} // namespace

BOOST_AUTO_TEST_SUITE(predictions)

BOOST_AUTO_TEST_CASE(the_first_call_goes_to_the_predicted_team_without_a_probe) {
  for (const auto& [on_gpu, on_a_core, winner] : {std::tuple(1e-10, 1e-6, 0U), std::tuple(1e-7, 1e-9, 1U)}) {
    const Outcome first = predicted(on_gpu, on_a_core).call();
    BOOST_TEST(!first.plan.is_probe);
    BOOST_TEST(first.elements[winner] == elements);
  }
}

BOOST_AUTO_TEST_CASE(a_shared_first_call_makes_up_for_errors) {
  const double right = predicted(1e-8, 16e-8).call().seconds;
  BOOST_TEST(right < 0.6 * 1e-8 * elements);
  for (const double error : {0.4, 2.5}) BOOST_TEST(predicted(1e-8, 16e-8, error).call().seconds < 1.15 * right);
}

BOOST_AUTO_TEST_CASE(an_idle_team_joins_when_the_first_chunks_belie_the_prediction) {
  for (const auto& [misjudged, on_gpu] : {std::pair(0U, 1e-7), std::pair(1U, 1e-7), std::pair(1U, 4e-8)}) {
    Program program = predicted(on_gpu, 15 * on_gpu);
    program.hardware[misjudged].predicted_seconds_per_element /= 30;
    const Outcome first = program.call();
    BOOST_TEST(first.seconds < 0.6 * on_gpu * elements);
    BOOST_TEST(first.elements[1 - misjudged] > elements / 3);
  }
}

BOOST_AUTO_TEST_CASE(cores_do_not_hold_up_a_call_whose_grains_are_too_large_for_them) {
  BOOST_TEST(predicted(4e-8, 60e-8, 1.0 / 30).call().seconds < 4e-8 * elements);
}

BOOST_AUTO_TEST_CASE(a_device_stays_out_when_the_cpus_prove_quick) {
  Program program = predicted(1e-8, 15e-10);
  program.hardware[1].predicted_seconds_per_element *= 100;
  const Outcome first = program.call();
  BOOST_TEST(first.plan.is_dealt());
  BOOST_TEST(first.elements[0] == 0U);
}

BOOST_AUTO_TEST_CASE(a_short_or_certain_prediction_is_not_checked) {
  BOOST_TEST(!predicted(1e-7, 1e-9).call().plan.is_dealt());
  BOOST_TEST(!predicted(1e-6, 1e-8).call().plan.is_dealt());
  Program certain = predicted(4e-6, 4e-8);
  certain.hardware[1].doubt = 1;
  BOOST_TEST(!certain.call().plan.is_dealt());
  BOOST_TEST(predicted(4e-6, 4e-8).call().plan.is_dealt());
}

BOOST_AUTO_TEST_CASE(history_replaces_a_wrong_prediction) {
  Program shunned = predicted(1e-10, 1e-7, 1e4);
  BOOST_TEST(shunned.call().elements[0] == 0U);
  BOOST_TEST(shunned.calls(6).elements[0] > elements * 9 / 10);
  Program favoured = predicted(1e-6, 1e-7, 1e-4);
  favoured.hardware[0].doubt = 1; // so that the first call is not checked
  BOOST_TEST(favoured.call().elements[0] == elements);
  BOOST_TEST(favoured.call().elements[0] < elements / 10);
}

BOOST_AUTO_TEST_CASE(a_platform_model_opens_only_for_its_own_hardware) {
  const TemporaryFolder folder;
  const StoredPlatform stored = some_platform();
  BOOST_TEST_REQUIRE(stored.save(folder.path));
  const StoredPlatform loaded = StoredPlatform::load(folder.path, stored.identity).value_or(StoredPlatform{});
  BOOST_TEST(loaded.model.weights == stored.model.weights, boost::test_tools::tolerance(1e-5)
                                                               << boost::test_tools::per_element());
  BOOST_TEST(loaded.first_transfer_speed == 3e9);
  BOOST_TEST(loaded.checks.at(0).measured == 2e-3);
  BOOST_TEST(!StoredPlatform::load(folder.path, {"Some CPU Core:8", stored.identity.device}));
  BOOST_TEST(!StoredPlatform::load(folder.path, {stored.identity.topology, "CUDA other"}));
  BOOST_TEST((StoredPlatform::load_all(folder.path).at(0).identity == stored.identity));
}

BOOST_AUTO_TEST_CASE(a_damaged_or_later_platform_model_is_ignored_but_can_be_reset) {
  const TemporaryFolder folder;
  const StoredPlatform stored = some_platform();
  BOOST_TEST_REQUIRE(stored.save(folder.path));
  BOOST_TEST(StoredPlatform::files(folder.path, "another machine").empty());
  const fs::path file = StoredPlatform::files(folder.path, stored.identity.topology).at(0);
  const std::string text = read_file(file);
  for (const std::string& changed :
       {text.substr(0, text.size() / 2), text.substr(0, 20), "asterism-platform 2" + text.substr(19)}) {
    std::ofstream(file) << changed;
    BOOST_TEST(!StoredPlatform::load(folder.path, stored.identity));
    BOOST_TEST(StoredPlatform::load_all(folder.path).empty());
    BOOST_TEST(StoredPlatform::files(folder.path, stored.identity.topology).size() == 1U);
  }
}

BOOST_AUTO_TEST_CASE(a_history_is_listed_with_its_name_and_checks) {
  const TemporaryFolder folder;
  StoredModel model(folder.path, {"text", "build"});
  model.name = "a \"name\"\ncurve";
  model.checks["a platform"] = {1, 2};
  model.costs().record({"CPU"}, {100, 2});
  model.save();
  const StoredModel listed = StoredModel::load_all(folder.path).at(0);
  BOOST_TEST(listed.name == "a \"name\" curve");
  BOOST_TEST(listed.checks.at("a platform").measured == 2);
  BOOST_TEST(listed.costs().curve({"CPU"}).seconds(100) == 2);
}

BOOST_AUTO_TEST_SUITE_END()
