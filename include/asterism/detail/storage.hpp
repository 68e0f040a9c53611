// The runtime's side of a container.
#pragma once

#include <asterism/detail/shape.hpp>

#include <memory>

namespace asterism::detail {

class Storage;

enum class HostAccess { Read, Write };

// Each element is a copy of `value`, or anything if that is null. An empty shape has no storage.
std::shared_ptr<Storage> make_storage(const Shape& shape, std::size_t element_bytes, const void* value);

// Over the user's memory. Its end waits for its calls, and leaves the elements there.
std::shared_ptr<Storage> wrap_storage(const Shape& shape, std::size_t element_bytes, const void* data,
                                      HostAccess access);

// Returns at once: the copy is a call like any other.
std::shared_ptr<Storage> copy_storage(const std::shared_ptr<Storage>& original, const Shape& shape);

void pin_storage(const std::shared_ptr<Storage>& storage);

// Waits for the latest call that uses it, and moves nothing.
void await_latest_call(const std::shared_ptr<Storage>& storage);

// Waits until the host has the elements, and keeps them there for as long as the pointer lives.
std::shared_ptr<void> open_on_host(const std::shared_ptr<Storage>& storage, HostAccess access);

} // namespace asterism::detail
