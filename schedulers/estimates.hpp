// How long a call would take with given shares, and into how many tasks each share should be cut.
#pragma once

#include "schedulers/situation.hpp"

namespace asterism::detail {

enum class Horizon {
  ThisCall,
  LongRun, // once all data that can stay has moved
};

class Estimates {
public:
  explicit Estimates(const Situation& situation);

  [[nodiscard]] double of_call(const Borders& borders, Horizon horizon) const;
  [[nodiscard]] double of_share(const TeamModel& team, std::size_t first, std::size_t last, Horizon horizon) const;

  // Of a share, leaving out all transfers and overheads.
  [[nodiscard]] double computing(const TeamModel& team, std::size_t elements) const;
  // To bring the share its data, and to take its results back if the host will want them.
  [[nodiscard]] double moving(const TeamModel& team, std::size_t first, std::size_t last, Horizon horizon) const;
  // The same, if none of the data were there.
  [[nodiscard]] double moving_everything(const TeamModel& team) const;

  // What even the smallest share must wait for.
  [[nodiscard]] double moving_wholes(const TeamModel& team) const;

  [[nodiscard]] std::size_t task_count(const TeamModel& team, std::size_t first, std::size_t last) const;
  // Whether the calling thread would finish the whole call sooner than tasks would.
  [[nodiscard]] bool runs_directly(const TeamModel& cpus) const;
  // How many pieces a direct call offers to the other threads of a farm.
  [[nodiscard]] std::size_t shared_pieces() const;
  // Such a call gets enough tasks to be costly.
  [[nodiscard]] bool is_unpredictable(const TeamModel& cpus) const;
  // Whether the host is expected to read the output next.
  [[nodiscard]] bool output_returns() const { return output_returns_; }

private:
  struct Transfers {
    double in = 0, out = 0;
    bool overlap = true; // with each other and with kernels
  };

  [[nodiscard]] Transfers transfers(const TeamModel& team, std::size_t first, std::size_t last, Horizon horizon) const;
  [[nodiscard]] double on_device(const TeamModel& team, std::size_t elements, const Transfers& moves,
                                 std::size_t tasks) const;
  [[nodiscard]] std::size_t device_tasks(const TeamModel& team, std::size_t elements, const Transfers& moves) const;
  // The part of the CPUs that other jobs leave to this call.
  [[nodiscard]] std::size_t own_cores(const TeamModel& cpus) const;
  [[nodiscard]] std::size_t cpu_tasks(const TeamModel& team, std::size_t elements) const;

  const Situation* situation_;
  const Workload* workload_;
  double core_seconds_per_element_ = 0;
  bool output_returns_ = false;
};

std::size_t teams_at_work(const Borders& borders);

} // namespace asterism::detail
