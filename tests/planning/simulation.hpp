// A machine on paper, on which plans take the time that its formulas say.
#pragma once

#include "perfmodels/cost_model.hpp"
#include "schedulers/planner.hpp"

#include <functional>

namespace simulation {

using namespace asterism::detail;

struct Hardware {
  std::size_t workers = 1; // more than one makes it the CPUs
  double seconds_per_element = 0;
  double bandwidth = 50e9;
  double warming = 0;                       // what a task adds unless the previous call was all its own
  double delay = 0;                         // of its next task only
  double predicted_seconds_per_element = 0; // by the platform model, if there is one
  double doubt = 2;                         // of that prediction
};

Hardware cpus(double seconds_per_element);
Hardware gpu(double seconds_per_element, double bandwidth = 50e9);

struct Outcome {
  Plan plan;
  double seconds = 0;
  std::vector<std::size_t> elements; // by team
  std::size_t bytes_moved = 0;
};

// Calls of y = f(x, y) on floats.
class Program {
public:
  Program(std::vector<Hardware> machine, std::size_t elements);

  Outcome call();
  // Returns the last.
  Outcome calls(int count);
  void write_on_host();
  void read_on_host();
  void put_on(std::size_t team);
  void replace_y();
  void move_y_to_x();

  std::vector<Hardware> hardware;
  Workload workload;
  bool pinned = true;
  bool reads_y = true;
  Residency table{0}; // a whole() argument, unless it is empty
  std::vector<double> fixed_shares;
  bool data_is_busy = false;
  std::size_t jobs = 0; // of a farm that it is part of
  double backlog = 0;   // on each device
  // The cost of the elements before that fraction of the call, as a fraction of all.
  std::function<double(double)> cost_up_to = [](double fraction) { return fraction; };

  double seconds = 0; // in all
  std::size_t bytes_moved = 0;

private:
  [[nodiscard]] unsigned node_of(std::size_t team) const;
  [[nodiscard]] Situation situation();
  // Returns the time with the transfers.
  double run(std::size_t team, std::size_t first, std::size_t last, Outcome& outcome);
  double run_tasks(Outcome& outcome);
  double run_deal(Outcome& outcome);

  Residency x_, y_;
  CostModel model_;
  Experience experience_;
  std::vector<std::size_t> previous_elements_;
  std::vector<Sample> totals_;
  std::vector<double> task_counts_;
};

} // namespace simulation
