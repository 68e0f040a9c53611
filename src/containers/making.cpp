// Makes the storage of new containers.
#include "src/cluster/exchange.hpp"
#include "src/memory/shape.hpp"
#include "src/memory/view_wait.hpp"
#include "src/queue/waiting.hpp"
#include "src/running.hpp"
#include "src/runtime/exit_gate.hpp"

#include <asterism/detail/ranks.hpp>
#include <asterism/error.hpp>

#include <cstring>

namespace asterism::detail {
namespace {

// In blocks that stay in the cache.
void fill(std::span<std::byte> all, std::span<const std::byte> element) {
  if (all.empty()) return;
  std::ranges::copy(element, all.begin());
  const std::size_t block = round_up(16384, element.size());
  for (std::size_t filled = element.size(); filled < all.size();) {
    const std::size_t step = std::min({filled, block, all.size() - filled});
    std::memcpy(all.data() + filled, all.data(), step);
    filled += step;
  }
}

// Gives this rank's bytes.
ByteRange leave_to_owners(Storage& storage) {
  Exchange exchange;
  exchange.give_to_owners(storage, {0, storage.bytes()});
  exchange.start("a new container");
  return home_of(storage, world().rank);
}

// A queue does not own such a container, since the user's memory must be up to date when it ends.
void delete_wrapper(Storage* storage) {
  const InLibrary inside;
  std::optional<ViewWait> view_wait;
  if (workers_are_running()) {
    const std::lock_guard lock(submission_mutex());
    storage->settle();
    Storage::Blockers views;
    if (!on_worker_thread()) storage->add_blockers(HostAccess::Write, views);
    // A destructor cannot throw, nor return while a call has yet to use the memory.
    if (ViewWait::would_never_end(views))
      end_program(std::string("the end of a wrapped container ") + waits_in_a_circle);
    if (!views.empty()) view_wait.emplace(std::move(views));
  }
  if (storage->is_spread && is_collective()) complete_wrapped(*storage);
  else if (storage->is_spread && Job::current() != nullptr)
    end_job("a job has destroyed a wrapped container, which all ranks must do together. Let it take that by reference");
  delete storage;
}

} // namespace

std::shared_ptr<Storage> make_storage(const Shape& shape, std::size_t element_bytes, const void* value) {
  const std::size_t elements = checked_size(shape, element_bytes);
  if (elements == 0) return nullptr;
  hold_back_allocations();
  auto storage = Storage::make(elements, element_bytes, shape.extent[0], mapping_of_new_containers(),
                               value != nullptr ? Clearing::Zeros : Clearing::None);
  if (is_collective()) Spread::of(storage);
  if (value == nullptr) return storage;
  const std::span element(static_cast<const std::byte*>(value), element_bytes);
  if (std::ranges::all_of(element, [](std::byte byte) { return byte == std::byte{0}; })) return storage;
  const ByteRange own =
      storage->is_spread && storage->host().is_mapped() ? leave_to_owners(*storage) : ByteRange{0, storage->bytes()};
  fill({storage->host_data() + own.first, own.size()}, element);
  return storage;
}

std::shared_ptr<Storage> wrap_storage(const Shape& shape, std::size_t element_bytes, const void* data,
                                      HostAccess access) {
  const std::size_t elements = checked_size(shape, element_bytes);
  if (elements == 0) return nullptr;
  if (data == nullptr) throw Error("wrap: the pointer is null, but the shape is " + to_string(shape));
  std::shared_ptr<Storage> storage(new Storage(elements, element_bytes, shape.extent[0], data, access), delete_wrapper);
  if (!is_collective()) return storage;
  Spread::of(storage);
  // Every rank keeps all of what is const, since nothing could be received into it.
  if (access == HostAccess::Write) leave_to_owners(*storage);
  return storage;
}

void pin_storage(const std::shared_ptr<Storage>& storage) {
  const InLibrary inside;
  if (!storage || running_machine().workers[Device::Cuda].ids.empty()) return;
  if (storage->is_spread) {
    const ByteRange own = home_of(*storage, world().rank);
    const std::lock_guard lock(submission_mutex());
    storage->tiling().make_room(own);
  }
  storage->host().pin();
}

} // namespace asterism::detail
