// What the runtime keeps for each instance of a skeleton: its codelets, its OpenCL program, and what it has learnt.
#pragma once

#include "perfmodels/stored_model.hpp"
#include "schedulers/planner.hpp"
#include "src/calls/identity.hpp"
#include "src/features/call_features.hpp"
#include "src/opencl/backend.hpp"

#include <asterism/detail/call.hpp>

namespace asterism::detail {

struct Shortcut;

class Instance {
public:
  // It is made at first use and never destroyed, since StarPU uses codelets until it shuts down.
  static Instance& of(const Call& call);
  static void save_models();
  // Calls must have ended.
  static void forget_all();

  explicit Instance(const InstanceKey& key);

  starpu_codelet* codelet(Pass pass) { return pass == Pass::Fold ? &fold_ : &write_; }
  opencl::Program& opencl_program() { return *opencl_program_; }
  // Like "(axpy)", to follow the skeleton in the name of a call that has none.
  [[nodiscard]] const std::string& function_names() const { return function_names_; }

  template <class Use>
  auto with_model(const Use& use) {
    const std::lock_guard lock(mutex_);
    return use(model_);
  }

  // A device's first task also loads the kernel, or even compiles it. Returns true for that one.
  bool take_first_turn(unsigned node, Pass pass);

  // These three need the submission mutex.
  // Like a history, the features are those of the first call of about that size and depth.
  const FeaturesOrWhyNot& features(const Call& call, const Grid& grid, std::size_t elements, double depth);
  Experience& experience(std::size_t elements, double depth);
  [[nodiscard]] std::shared_ptr<Shortcut>& shortcut();

  // The latest call that later ones should not be planned without.
  void set_awaited(std::shared_ptr<Countdown> call);
  // It gives up soon, since the probe may be behind a long queue or a view of another thread.
  void wait_for_probe();

private:
  std::array<std::shared_ptr<Shortcut>, 64> shortcuts_;
  starpu_codelet fold_;
  starpu_codelet write_;
  std::shared_ptr<opencl::Program> opencl_program_;
  std::string function_names_;
  std::map<std::pair<int, int>, Experience> experiences_;
  std::map<std::pair<int, int>, FeaturesOrWhyNot> features_;
  std::array<std::atomic<NodeMask>, 2> has_run_on_{};

  std::mutex mutex_;
  StoredModel model_;
  std::shared_ptr<Countdown> awaited_;
  int waits_in_vain_ = 0; // in a row
};

} // namespace asterism::detail
