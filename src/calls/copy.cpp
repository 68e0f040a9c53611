#include "src/calls/copy.hpp"

#include "src/calls/submit.hpp"
#include "src/cuda/backend.hpp"
#include "src/queue/waiting.hpp"
#include "src/running.hpp"

#include <cstring>

namespace asterism::detail {
namespace {

class CopyBody final : public Body {
public:
  explicit CopyBody(std::size_t element_bytes) : element_bytes_(element_bytes) {}

  void run_on_cpu(Pass /*pass*/, const Piece& piece) override {
    if (piece.data[0] != piece.data[1])
      std::memcpy(start(piece.data[0], piece), start(piece.data[1], piece), bytes(piece));
  }

  void run_on_cuda(Pass /*pass*/, const Piece& piece, const cuda::Queue& /*queue*/) override {
    cuda::copy(start(piece.data[0], piece), start(piece.data[1], piece), bytes(piece));
  }

private:
  [[nodiscard]] void* start(void* data, const Piece& piece) const {
    return static_cast<std::byte*>(data) + piece.first * element_bytes_;
  }
  [[nodiscard]] std::size_t bytes(const Piece& piece) const { return (piece.last - piece.first) * element_bytes_; }

  std::size_t element_bytes_;
};

void submit_copy_of(ArgumentList arguments, KindMask kinds) {
  const std::size_t element_bytes = arguments[0].storage->element_bytes();
  submit({"Copy",
          &copy_recipes().of(element_bytes),
          make_recycled<CopyBody>(element_bytes),
          {},
          std::move(arguments),
          false},
         kinds);
}

KindMask kinds_near(const Storage& storage) {
  KindMask with_workers = 0;
  for (const Device kind : all_kinds)
    if (!running_machine().workers[kind].ids.empty()) with_workers |= mask_of(kind);
  const KindMask nearby = storage.written_by & with_workers;
  return nearby != 0 ? nearby : with_workers;
}

} // namespace

const Recipe& CopyRecipes::of(std::size_t element_bytes) {
  const std::lock_guard lock(mutex_);
  if (const auto known = by_element_bytes_.find(element_bytes); known != by_element_bytes_.end()) return known->second;
  const TypeInfo element{.bytes = element_bytes};
  const Recipe recipe{Pattern::Copy,
                      1,
                      {},
                      {},
                      element,
                      {{ArgumentKind::Element, element, 1, all_axes, false, true}, {ArgumentKind::Element, element, 1}},
                      1,
                      true,
                      true,
                      &typeid(CopyBody)};
  return by_element_bytes_.try_emplace(element_bytes, recipe).first->second;
}

void submit_copy(const std::shared_ptr<Storage>& to, const std::shared_ptr<Storage>& from, const Shape& shape,
                 KindMask kinds) {
  submit_copy_of({{to, shape}, {from, shape}}, kinds);
}

void submit_copy(const Selection& to, const Selection& from) {
  ArgumentList arguments;
  add_argument(arguments, to);
  add_argument(arguments, from);
  submit_copy_of(std::move(arguments), kinds_near(*from.storage()));
}

std::shared_ptr<Storage> copy_storage(const std::shared_ptr<Storage>& original, const Shape& shape) {
  if (!original) return nullptr;
  const KindMask kinds = kinds_near(*original);
  hold_back_allocations();
  auto copy = original->make_alike(mapping_of_new_containers());
  submit_copy(copy, original, shape, kinds);
  return copy;
}

} // namespace asterism::detail
