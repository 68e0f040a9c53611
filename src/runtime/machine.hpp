// The workers that StarPU has started, by kind.
#pragma once

#include "perfmodels/stored_platform.hpp"
#include "schedulers/situation.hpp"

#include <asterism/device.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace asterism::detail {

inline constexpr std::array all_kinds{Device::Cpu, Device::Cuda, Device::OpenCl};

template <class T>
struct ByKind {
  std::array<T, all_kinds.size()> values{};

  T& operator[](Device kind) { return values[static_cast<std::size_t>(kind)]; }
  const T& operator[](Device kind) const { return values[static_cast<std::size_t>(kind)]; }
};

// A mask of STARPU_CPU, STARPU_CUDA and STARPU_OPENCL.
using KindMask = std::uint32_t;

KindMask mask_of(Device kind);
const char* name_of(Device kind);

struct Workers {
  std::vector<int> ids;
  std::string why_none;
  // Of the smallest device: what the containers of one task may take together, and the largest single one.
  std::size_t usable_bytes = SIZE_MAX;
  std::size_t largest_allocation = SIZE_MAX;
};

// The workers of one device, or all those on CPUs.
struct Team {
  Device kind = Device::Cpu;
  unsigned node = host_node;
  std::vector<int> workers;
  std::string hardware; // the name under which its models are stored
  Bus bus;
  std::size_t width = 1; // the elements that it works on at once
  bool is_gpu = false;
  int core = -1; // that a GPU's worker is bound to

  PlatformIdentity identity{};
  std::optional<StoredPlatform> calibration{};
  std::string why_no_calibration{};
};

struct Machine {
  [[nodiscard]] const Team& team_of_worker(int worker) const {
    return teams[team_numbers[static_cast<std::size_t>(worker)]];
  }

  // That serves a program which asks for `kind`.
  [[nodiscard]] Device kind_for(Device kind) const {
    return kind == Device::OpenCl && cuda_serves_for_opencl ? Device::Cuda : kind;
  }

  ByKind<Workers> workers;
  std::vector<Team> teams;               // CPUs come last
  std::vector<std::size_t> team_numbers; // by worker
  std::size_t cache_bytes = 0;           // this rank's part of the CPUs' last caches
  std::size_t core_cache_bytes = 0;      // that a core has to itself
  bool may_fuse = true;
  // A program that nvcc has no part in may know its GPUs as OpenCL devices, which they are wherever NVRTC is missing.
  bool cuda_serves_for_opencl = false;
  std::size_t cores_for_jobs = 1; // those of the CPU workers, or without any those that no device takes
  bool has_free_core = false;     // that no worker is on
  bool oversubscribed = false;    // workers share cores with each other, an OpenCL driver's threads or another rank
};

// For these two, StarPU must be running.
std::string cpu_model();
Machine survey_machine(const std::string& why_no_cuda); // which is empty if StarPU was to look for CUDA devices

} // namespace asterism::detail
