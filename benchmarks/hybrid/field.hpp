// Contenders that run side by side in processes of their own, since workers and policy are fixed at a program's start.
#pragma once

#include <cstdio>
#include <filesystem>
#include <list>
#include <string>
#include <vector>

namespace benchmark {

struct Configuration {
  std::string name;
  std::vector<std::string> variables; // like "STARPU_NCPU=0"
};

struct Result {
  double seconds = 0; // the median
  double device_share = 0;
};

class Process {
public:
  Process(const std::filesystem::path& program, const Configuration& configuration);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void send(const std::string& command);
  std::vector<double> receive();
  std::vector<double> ask(const std::string& command);

  std::string name;

private:
  int id_ = 0;
  std::FILE* commands_ = nullptr;
  std::FILE* answers_ = nullptr;
};

struct Timing {
  bool from_host = false; // each sample starts with inputs just written there, and ends with the result read there
  int calls_a_sample = 1;
  bool warms_up = true;
  int rounds = 5;
};

class Field {
public:
  // None has a stored model.
  explicit Field(const std::vector<Configuration>& configurations);

  // All at once.
  void tell(const std::string& command);
  // They take turns, so that a change in the machine's load meets them all.
  std::vector<Result> time(const Timing& timing);
  // Throws if a result is wrong.
  void check();

  std::list<Process> processes;
};

double median(std::vector<double> values);

} // namespace benchmark
