// Where the containers of a hold are on its device. A fused kernel that overwrites a container while other positions
// still read it writes to a second buffer instead, and the two then change roles.
#pragma once

#include "src/backend.hpp"
#include "src/execute/data_hold.hpp"
#include "src/memory/slab_pool.hpp"

namespace asterism::detail {

// Containers go by their index in the hold.
class DeviceBuffers {
public:
  // `tiles` are the buffers of the hold's task.
  DeviceBuffers(const DataHold& hold, const Team& device, void** tiles)
      : hold_(&hold), device_(&device), tiles_(tiles) {}
  DeviceBuffers(const DeviceBuffers&) = delete;
  DeviceBuffers& operator=(const DeviceBuffers&) = delete;
  // The kernels must have ended.
  ~DeviceBuffers();

  [[nodiscard]] Location current(std::size_t container) const { return location(container, has_moved(container)); }
  // The hold must have all of it. Returns false if the device has no room.
  bool reserve_second(std::size_t container);
  [[nodiscard]] Location other(std::size_t container) const { return location(container, !has_moved(container)); }
  void change_roles(std::size_t container) { seconds_[container].is_current = !has_moved(container); }
  // Queues the copies that leave each container in its tiles. Returns whether there are any.
  bool restore();

private:
  struct Second {
    Slab slab;
    bool is_asked_for = false;
    bool is_current = false;
  };

  [[nodiscard]] bool has_moved(std::size_t container) const {
    return container < seconds_.size() && seconds_[container].is_current;
  }
  [[nodiscard]] Location location(std::size_t container, bool second) const;

  const DataHold* hold_;
  const Team* device_;
  void** tiles_;
  std::vector<Second> seconds_;
};

} // namespace asterism::detail
