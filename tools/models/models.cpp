#include "tools/models/models.hpp"

#include "perfmodels/model_folder.hpp"
#include "perfmodels/stored_model.hpp"
#include "src/record/starpu_history.hpp"
#include "src/running.hpp"
#include "tools/models/accuracy.hpp"
#include "tools/models/plot.hpp"

#include <asterism/error.hpp>

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <iostream>

namespace asterism::tools {
namespace {

using detail::own_model_folder;
using detail::StoredModel;
using detail::StoredPlatform;

const std::string& own_topology() { return detail::running_machine().teams.back().identity.topology; }

void list_platform_models() {
  const std::vector<StoredPlatform> all = StoredPlatform::load_all(own_model_folder());
  std::cout << "Platform models of this machine (" << own_topology() << "):\n";
  for (const StoredPlatform& stored : all)
    if (stored.identity.topology == own_topology() && !stored.checks.empty())
      std::cout << "  " << stored.identity.device << ": " << describe_accuracy(stored.checks, "training runs") << '\n';
  for (const detail::Team& team : detail::running_machine().teams)
    if (!team.calibration)
      std::cout << "  " << team.identity.device << ": not in use, since " << team.why_no_calibration << '\n';
  for (const StoredPlatform& stored : all)
    if (stored.identity.topology != own_topology())
      std::cout << "Ignored, since it is of other hardware: " << stored.identity.device << " ("
                << stored.identity.topology << ")\n";
}

void list_function(const StoredModel& model) {
  std::cout << "  " << model.name << '\n' << std::setprecision(3);
  for (const auto& [worker, by_depth] : model.costs().entries()) {
    const detail::CostCurve& deepest = by_depth.rbegin()->second.curve;
    std::cout << "    " << worker << ": " << static_cast<std::size_t>(deepest.largest_size()) << " elements in "
              << 1e3 * deepest.seconds(deepest.largest_size()) << " ms"
              << (by_depth.rbegin()->second.is_device ? "\n" : " of one core\n");
  }
}

void remove_all(const std::vector<std::filesystem::path>& files, const char* what) {
  for (const std::filesystem::path& file : files) std::filesystem::remove(file);
  std::cout << "Deleted " << what << ": " << files.size() << '\n';
}

} // namespace

void list_models() {
  std::cout << "Folder: " << own_model_folder().string() << '\n';
  list_platform_models();
  std::vector<StoredModel> functions = StoredModel::load_all(own_model_folder());
  std::ranges::stable_sort(functions, {}, &StoredModel::name);
  std::cout << "Functions with a history: " << functions.size() << '\n';
  std::ranges::for_each(functions, list_function);
}

void plot_models(const std::filesystem::path& file) {
  const std::vector<StoredModel> functions = StoredModel::load_all(own_model_folder());
  std::vector<Panel> panels;
  for (const StoredPlatform& stored : StoredPlatform::load_all(own_model_folder())) {
    if (stored.identity.topology != own_topology()) continue;
    Panel& panel = panels.emplace_back(Panel{stored.identity.device, stored.checks, {}});
    for (const StoredModel& function : functions)
      if (const auto check = function.checks.find(stored.identity.name()); check != function.checks.end())
        panel.functions.push_back({function.name, check->second});
  }
  if (panels.empty()) throw Error("this machine has no platform model to plot; run `asterism calibrate`");
  std::ranges::sort(panels, {}, &Panel::title);
  std::ofstream svg(file);
  plot(svg, panels);
  svg.close();
  if (!svg) throw Error("cannot write " + file.string());
  std::cout << "Wrote " << file.string() << '\n';
}

void reset_platform_models() {
  remove_all(StoredPlatform::files(own_model_folder(), own_topology()), "platform models");
}

void reset_function_models() {
  remove_all(StoredModel::files(own_model_folder()), "histories of functions");
  for (const std::filesystem::path& copy : detail::starpu_history_files()) std::filesystem::remove(copy);
}

} // namespace asterism::tools
