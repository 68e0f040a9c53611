// Launches in their order, with copies of their parameters.
#pragma once

#include <asterism/codelets/cuda/launch_config.hpp>

#include <span>
#include <vector>

namespace asterism::detail::cuda {

// Clearing or assigning one keeps its memory.
class LaunchList {
public:
  void add(const LaunchConfig& config, std::span<const ParameterBytes> parameters);
  void clear();

  [[nodiscard]] std::size_t size() const { return launches_.size(); }
  [[nodiscard]] const LaunchConfig& config(std::size_t index) const { return launches_[index].config; }
  [[nodiscard]] bool has_same_parameters(std::size_t index, const LaunchList& other) const;
  // The address of each parameter, as CUDA takes them. They last until the list changes or this is called again.
  void** parameters(std::size_t index);

private:
  struct Launch {
    LaunchConfig config;
    std::size_t first_byte, bytes;
    std::size_t first_parameter, parameters;
  };

  std::vector<Launch> launches_;
  std::vector<std::byte> bytes_;
  std::vector<std::size_t> offsets_; // of each parameter in the bytes
  std::vector<void*> addresses_;
};

} // namespace asterism::detail::cuda
