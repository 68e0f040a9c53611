#include "src/cuda/launch_list.hpp"

#include <cstring>

namespace asterism::detail::cuda {

void LaunchList::add(const LaunchConfig& config, std::span<const ParameterBytes> parameters) {
  const std::size_t first_byte = bytes_.size();
  const std::size_t first_parameter = offsets_.size();
  for (const ParameterBytes& parameter : parameters) {
    offsets_.push_back(bytes_.size());
    const auto* const first = static_cast<const std::byte*>(parameter.address);
    bytes_.insert(bytes_.end(), first, first + parameter.size);
  }
  launches_.push_back({config, first_byte, bytes_.size() - first_byte, first_parameter, parameters.size()});
}

void LaunchList::clear() {
  launches_.clear();
  bytes_.clear();
  offsets_.clear();
}

bool LaunchList::has_same_parameters(std::size_t index, const LaunchList& other) const {
  const Launch& ours = launches_[index];
  const Launch& theirs = other.launches_[index];
  return ours.bytes == theirs.bytes &&
         (ours.bytes == 0 || std::memcmp(&bytes_[ours.first_byte], &other.bytes_[theirs.first_byte], ours.bytes) == 0);
}

void** LaunchList::parameters(std::size_t index) {
  const Launch& launch = launches_[index];
  addresses_.clear();
  for (const std::size_t offset : std::span(offsets_).subspan(launch.first_parameter, launch.parameters))
    addresses_.push_back(&bytes_[offset]);
  return addresses_.data();
}

} // namespace asterism::detail::cuda
