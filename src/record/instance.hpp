// What the runtime keeps for each instance of a skeleton: its OpenCL program, and what it has learnt.
#pragma once

#include "perfmodels/stored_model.hpp"
#include "schedulers/planner.hpp"
#include "src/features/call_features.hpp"
#include "src/opencl/backend.hpp"
#include "src/record/identity.hpp"
#include "src/runtime/machine.hpp"
#include "src/runtime/progress.hpp"

#include <asterism/detail/call.hpp>

namespace asterism::detail {

class Instance {
public:
  Instance(const InstanceKey& key, const std::filesystem::path& model_folder);

  // Its calls must have ended.
  void forget();

  opencl::Program& opencl_program() { return *opencl_program_; }
  // Like "(axpy)", to follow the skeleton in the name of a call that has none.
  [[nodiscard]] const std::string& function_names() const { return function_names_; }

  std::atomic<bool> has_warned = false; // that a device cannot build it

  template <class Use>
  auto with_model(const Use& use) {
    const std::lock_guard lock(mutex_);
    return use(model_);
  }

  // A device's first task also loads the kernel, or even compiles it. Returns true for that one.
  bool take_first_turn(unsigned node, Pass pass);

  // Like a history, the features are those of the first call of about that size and depth.
  FeaturesOrWhyNot features(const Call& call, const Grid& grid, std::size_t elements, double depth);

  // The rest need the submission mutex.
  Experience& experience(std::size_t elements, double depth);

  // A call whose timings later ones should not be planned without. Waiting for it ends at the deadline, since it may be
  // behind a long queue or a view of another thread.
  struct Awaited {
    std::shared_ptr<Countdown> ended;
    std::chrono::steady_clock::time_point deadline;
  };
  void set_awaited(std::shared_ptr<Countdown> call);
  // Null if there is none, or no longer.
  [[nodiscard]] const Awaited* awaited();

private:
  std::shared_ptr<opencl::Program> opencl_program_;
  std::string function_names_;
  std::map<std::pair<int, int>, Experience> experiences_;
  std::array<std::atomic<NodeMask>, 2> has_run_on_{};
  Awaited awaited_;

  std::mutex mutex_;
  StoredModel model_;
  std::map<std::pair<int, int>, FeaturesOrWhyNot> features_;
};

// An instance is made at first use, and never destroyed.
class Instances {
public:
  Instance& of(const Call& call);
  void save_models();
  void show_models_to_starpu(const Machine& machine);
  void forget_all();

private:
  std::mutex mutex_;
  std::map<InstanceKey, Instance> all_;
  std::optional<std::filesystem::path> folder_;
};

Instances& instances();

} // namespace asterism::detail
