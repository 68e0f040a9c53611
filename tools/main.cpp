// The `asterism` command.
#include "tools/calibration/calibrate.hpp"
#include "tools/info/info.hpp"
#include "tools/models/models.hpp"
#include "tools/trace/trace.hpp"

#include <CLI/CLI.hpp>

namespace {

using namespace asterism::tools;
using asterism::Device;

void add_calibrate(CLI::App& app) {
  CLI::App* const command = app.add_subcommand("calibrate", "Learn this machine, so that first calls are shared well");
  const auto options = std::make_shared<CalibrateOptions>();
  command->add_option("--seconds", options->seconds, "The time after which no further kernel starts")
      ->check(CLI::Range(1.0, 3600.0))
      ->capture_default_str();
  static const std::map<std::string, Device> kinds{
      {"cpu", Device::Cpu}, {"cuda", Device::Cuda}, {"opencl", Device::OpenCl}};
  command
      ->add_option_function<std::string>(
          "--only", [options](const std::string& kind) { options->only = kinds.at(kind); }, "One kind of worker")
      ->check(CLI::IsMember(kinds));
  command->callback([options] { calibrate(*options); });
}

void add_models(CLI::App& app) {
  CLI::App* const command = app.add_subcommand("models", "List what has been learnt");
  CLI::Option* const plot =
      command->add_option("--plot", "Plot predicted against measured time instead")->type_name("FILE.svg");
  CLI::Option* const reset = command->add_option("--reset", "Delete it instead")
                                 ->check(CLI::IsMember({"all", "platform", "functions"}))
                                 ->expected(0, 1)
                                 ->default_str("all")
                                 ->excludes(plot);
  command->callback([=] {
    if (*plot) return plot_models(plot->as<std::string>());
    if (!*reset) return list_models();
    if (reset->as<std::string>() != "functions") reset_platform_models();
    if (reset->as<std::string>() != "platform") reset_function_models();
  });
}

void add_trace(CLI::App& app, const std::vector<std::string>& program, int& status) {
  CLI::App* const command = app.add_subcommand("trace", "Run the program after --, and leave a trace that ViTE opens");
  const CLI::Option* const folder =
      command->add_option("-o,--output", "The folder for paje.trace")->type_name("DIR")->default_str("asterism-trace");
  command->allow_extras();
  command->callback([=, &status] {
    if (program.empty() || command->remaining_size() > 0)
      throw std::invalid_argument("name the program after --, as in: asterism trace -- ./app");
    status = run_traced(program, folder->as<std::string>());
  });
}

} // namespace

int main(int count, char** words) try {
  // CLI11 would take words such as [1,2] apart.
  char** const dashes = std::find(words, words + count, std::string_view("--"));
  // CLI11 would take an empty value for none, and `--reset "$unset"` so delete everything.
  if (std::any_of(words, dashes, [](std::string_view word) { return word.empty() || word == "--reset="; }))
    throw std::invalid_argument("an argument is empty");
  unsetenv("ASTERISM_TRACE"); // NOLINT(concurrency-mt-unsafe): there is one thread
  CLI::App app("Tools for programs that use Asterism", "asterism");
  app.set_version_flag("--version", ASTERISM_VERSION);
  app.require_subcommand(1);
  int status = 0;
  app.add_subcommand("info", "Describe the machine, its workers and this build")->callback(print_info);
  add_trace(app, {std::min(dashes + 1, words + count), words + count}, status);
  add_calibrate(app);
  add_models(app);
  CLI11_PARSE(app, static_cast<int>(dashes - words), words);
  return status;
} catch (const std::exception& error) {
  std::cerr << "asterism: " << error.what() << '\n';
  return 1;
}
