// What Vector, Matrix and the tensors share.
#pragma once

#include <asterism/detail/storage.hpp>
#include <asterism/host_view.hpp>

#include <type_traits>
#include <vector>

namespace asterism::detail {

template <class T, int Rank>
class Container {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T>,
                "a container's elements must be trivially copyable, since they move between devices as bytes");
  static_assert(alignof(T) <= 256, "a container's elements may be aligned to at most 256 bytes");

public:
  using value_type = T;

  Container() = default;
  Container(const Container& other) : storage_(copy_storage(other.storage_, other.shape_)), shape_(other.shape_) {}
  Container(Container&& other) noexcept { swap(other); }
  Container& operator=(const Container& other) {
    if (this != &other) Container(other).swap(*this);
    return *this;
  }
  Container& operator=(Container&& other) noexcept {
    Container(std::move(other)).swap(*this);
    return *this;
  }
  ~Container() = default;

  [[nodiscard]] std::size_t size() const { return shape_.size(); }
  [[nodiscard]] bool empty() const { return storage_ == nullptr; }
  [[nodiscard]] std::size_t extent(std::size_t axis) const { return shape_.extent.at(axis); }

  // Waits for the calls that write this container. Copies on devices stay valid.
  [[nodiscard]] HostView<const T, Rank> read() const { return {open_on_host(storage_, HostAccess::Read), shape_}; }

  // Waits for the calls that use this container, and keeps its contents.
  [[nodiscard]] HostView<T, Rank> write() { return {open_on_host(storage_, HostAccess::Write), shape_}; }

  // Locks its host memory in place, so that CUDA moves it at the bus's full speed from the first time. It does nothing
  // without a CUDA worker, or if the system refuses. Copies are not pinned.
  void pin() { pin_storage(storage_); }

  [[nodiscard]] std::vector<T> to_vector() const {
    const auto view = read();
    return std::vector<T>(view.begin(), view.end());
  }

  void swap(Container& other) noexcept {
    storage_.swap(other.storage_);
    std::swap(shape_, other.shape_);
  }

  friend void swap(Container& a, Container& b) noexcept { a.swap(b); }
  friend const std::shared_ptr<Storage>& storage_of(const Container& container) { return container.storage_; }
  friend const Shape& shape_of(const Container& container) { return container.shape_; }

protected:
  Container(const std::array<std::size_t, max_rank>& extent, const T& value)
      : storage_(make_storage({Rank, extent}, sizeof(T), std::addressof(value))), shape_{Rank, extent} {}

private:
  std::shared_ptr<Storage> storage_;
  Shape shape_{Rank, {}};
};

template <class T, int Rank>
std::integral_constant<int, Rank> rank_of(const Container<T, Rank>&);

template <class C>
concept AnyContainer = requires(const C& container) { detail::rank_of(container); };

template <AnyContainer C>
inline constexpr int container_rank = decltype(detail::rank_of(std::declval<const C&>()))::value;

} // namespace asterism::detail
