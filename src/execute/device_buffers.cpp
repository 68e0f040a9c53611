#include "src/execute/device_buffers.hpp"

namespace asterism::detail {

DeviceBuffers::~DeviceBuffers() {
  for (const Second& second : seconds_)
    if (second.slab.address != 0) give_back_slab(device_->node, second.slab);
}

bool DeviceBuffers::reserve_second(std::size_t container) {
  if (container >= seconds_.size()) seconds_.resize(container + 1);
  Second& second = seconds_[container];
  if (!std::exchange(second.is_asked_for, true))
    second.slab = take_slab(device_->node, hold_->held(container).bytes.last);
  return second.slab.address != 0;
}

bool DeviceBuffers::restore() {
  std::vector<std::size_t> moved;
  for (std::size_t container = 0; container < seconds_.size(); ++container)
    if (std::exchange(seconds_[container].is_current, false)) moved.push_back(container);
  for (const std::size_t container : moved)
    backend_of(device_->kind).copy(current(container), other(container), hold_->held(container).bytes.last);
  return !moved.empty();
}

Location DeviceBuffers::location(std::size_t container, bool second) const {
  return second ? Location{seconds_[container].slab.address} : locate(tiles_[hold_->held(container).first_tile]);
}

} // namespace asterism::detail
