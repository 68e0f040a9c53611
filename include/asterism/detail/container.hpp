// What Vector, Matrix and the tensors share.
#pragma once

#include <asterism/detail/selection.hpp>
#include <asterism/host_view.hpp>

#include <array>
#include <bit>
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
  using is_container = void;
  static constexpr int rank = Rank;
  static constexpr bool is_dense = true;

  Container() = default;
  Container(const Container& other)
      : contents_{copy_storage(other.contents_.storage, other.contents_.shape), other.contents_.shape} {}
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

  [[nodiscard]] std::size_t size() const { return contents_.shape.size(); }
  [[nodiscard]] bool empty() const { return contents_.storage == nullptr; }
  [[nodiscard]] std::size_t extent(std::size_t axis) const { return contents_.shape.extent.at(axis); }

  // Waits for the calls that write this container. Copies on devices stay valid.
  [[nodiscard]] HostView<const T, Rank> read() const {
    return {open_on_host(contents_.storage, HostAccess::Read), contents_.shape};
  }

  // Waits for the calls that use this container, and keeps its contents.
  [[nodiscard]] HostView<T, Rank> write() {
    return {open_on_host(contents_.storage, HostAccess::Write), contents_.shape};
  }

  // Locks its host memory in place, so that CUDA moves it at the bus's full speed from the first time. It does nothing
  // without a CUDA worker, or if the system refuses. Copies are not pinned.
  void pin() { pin_storage(contents_.storage); }

  [[nodiscard]] std::vector<T> to_vector() const {
    const auto view = read();
    return std::vector<T>(view.begin(), view.end());
  }

  void swap(Container& other) noexcept { std::swap(contents_, other.contents_); }

  friend void swap(Container& a, Container& b) noexcept { a.swap(b); }
  friend Selection selection_of(const Container& container) { return {&container.contents_}; }
  friend void adopt(Container& container, Contents contents) { container.contents_ = std::move(contents); }

protected:
  Container(const std::array<std::size_t, max_rank>& extent, const T& value)
      : contents_{make_storage({Rank, extent}, sizeof(T), std::addressof(value)), {Rank, extent}} {}

  [[nodiscard]] const Contents& contents() const { return contents_; }

private:
  Contents contents_{nullptr, {Rank, {}}};
};

template <class T>
T all_zero() {
  return std::bit_cast<T>(std::array<std::byte, sizeof(T)>{});
}

// For the results between a skeleton's stages.
template <class T, int Rank>
class Temporary : public Container<T, Rank> {
public:
  explicit Temporary(const std::array<std::size_t, max_rank>& extent) : Container<T, Rank>(extent, all_zero<T>()) {}
};

} // namespace asterism::detail
