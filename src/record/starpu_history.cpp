#include "src/record/starpu_history.hpp"

#include "perfmodels/model_folder.hpp"

#include <starpu.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <fstream>
#include <regex>

namespace asterism::detail {
namespace {

constexpr std::string_view symbol_prefix = "asterism_";
constexpr std::size_t longest_name_in_a_symbol = 80;
constexpr std::size_t hash_digits_in_a_symbol = 6;

// 45 is the version of StarPU 1.4's format.
std::filesystem::path history_folder() { return starpu_folder() / "codelets" / "45"; }

std::string symbol_of(const StoredModel& model, double depth) {
  static const std::regex unsafe("[^A-Za-z0-9]+");
  std::string name = model.name.substr(0, longest_name_in_a_symbol);
  if (depth > 1) name += " depth" + std::to_string(std::llround(depth));
  name += " " + model.file_name().substr(0, hash_digits_in_a_symbol);
  return std::regex_replace(std::string(symbol_prefix) + name, unsafe, "_");
}

// StarPU aborts if it cannot write. It takes the first file of that name that it finds, so one is made for it.
bool prepare_history_file(const std::string& symbol) {
  namespace fs = std::filesystem;
  const fs::path file = history_folder() / (symbol + "." + host_name());
  std::error_code ignored;
  fs::create_directories(history_folder(), ignored);
  const bool is_new = !fs::exists(fs::symlink_status(file, ignored)) && std::ofstream(file, std::ios::app);
  std::array<char, 1024> found{};
  starpu_perfmodel_get_model_path(symbol.c_str(), found.data(), found.size());
  const bool will_do = fs::is_regular_file(file, ignored) && access(file.c_str(), R_OK | W_OK) == 0 &&
                       fs::equivalent(file, found.data(), ignored);
  if (is_new && !will_do) fs::remove(file, ignored);
  return will_do;
}

// StarPU's sizes are in elements here.
class StarPuHistory {
public:
  explicit StarPuHistory(const std::string& symbol) {
    model_.type = STARPU_HISTORY_BASED;
    model_.symbol = symbol.c_str();
    model_.size_base = [](starpu_task* task, unsigned /*implementation*/) { return task->cl_arg_size; };
    model_.footprint = [](starpu_task* task) { return starpu_hash_crc32c_be_n(&task->cl_arg_size, sizeof(size_t), 0); };
    starpu_perfmodel_init(&model_);
    model_.is_loaded = 1;
  }
  StarPuHistory(const StarPuHistory&) = delete;
  StarPuHistory& operator=(const StarPuHistory&) = delete;
  ~StarPuHistory() { starpu_perfmodel_deinit(&model_); }

  void add(int worker, const CostCurve::Median& median) {
    // StarPU aborts at a time whose square overflows, and a stored model may hold any.
    constexpr double longest_seconds = 1e9;
    if (!(median.sample.seconds > 0 && median.sample.seconds < longest_seconds && median.sample.elements < 0x1p63))
      return;
    starpu_task task;
    starpu_task_init(&task);
    task.cl_arg_size = static_cast<std::size_t>(median.sample.elements);
    starpu_perfmodel_arch* const arch = starpu_worker_get_perf_archtype(worker, STARPU_NMAX_SCHED_CTXS);
    // StarPU drops the first measurement of each size.
    for (const unsigned count : {1U, static_cast<unsigned>(median.count)})
      starpu_perfmodel_update_history_n(&model_, &task, arch, 0, 0, 1e6 * median.sample.seconds, count);
    starpu_task_clean(&task);
  }

  void save() { starpu_save_history_based_model(&model_); }

private:
  starpu_perfmodel model_{};
};

} // namespace

void write_starpu_histories(const StoredModel& model, const Machine& machine) {
  if (!model.costs().has_learnt()) return;
  std::map<int, std::vector<std::pair<int, const CostModel::Entry*>>> by_depth;
  for (const Team& team : machine.teams)
    if (const auto found = model.costs().entries().find(team.hardware); found != model.costs().entries().end())
      for (const auto& [depth, entry] : found->second)
        if (!entry.curve.empty()) by_depth[depth].emplace_back(team.workers.front(), &entry);
  for (const auto& [depth, of_workers] : by_depth) {
    const std::string symbol = symbol_of(model, of_workers.front().second->depth);
    if (!prepare_history_file(symbol)) continue;
    StarPuHistory history(symbol);
    for (const auto& [worker, entry] : of_workers)
      for (const CostCurve::Median& median : entry->curve.medians()) history.add(worker, median);
    history.save();
  }
}

std::vector<std::filesystem::path> starpu_history_files() {
  std::vector<std::filesystem::path> files;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(history_folder(), ignored))
    if (entry.path().filename().string().starts_with(symbol_prefix)) files.push_back(entry.path());
  return files;
}

} // namespace asterism::detail
