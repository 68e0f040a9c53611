#pragma once

#include <asterism/detail/shape.hpp>

#include <concepts>
#include <memory>
#include <utility>

namespace asterism {

// A container's elements in host memory, from read() or write(). Calls that conflict with it wait until it is gone.
template <class T, int Rank>
class HostView {
public:
  HostView(std::shared_ptr<void> elements, const detail::Shape& shape)
      : elements_(std::move(elements)), shape_(shape), size_(shape.size()) {}
  HostView(HostView&&) noexcept = default;
  HostView& operator=(HostView&&) noexcept = default;
  HostView(const HostView&) = delete;
  HostView& operator=(const HostView&) = delete;
  ~HostView() = default;

  [[nodiscard]] T* data() const { return static_cast<T*>(elements_.get()); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] T* begin() const { return data(); }
  [[nodiscard]] T* end() const { return data() + size_; }

  T& operator[](std::size_t flat) const { return data()[flat]; }

  template <std::integral... Indices>
  T& operator()(Indices... indices) const {
    static_assert(sizeof...(Indices) == Rank, "give one index for each axis, or a flat index in square brackets");
    std::size_t flat = 0;
    std::size_t axis = 0;
    ((flat = flat * shape_.extent[axis++] + static_cast<std::size_t>(indices)), ...);
    return data()[flat];
  }

private:
  std::shared_ptr<void> elements_;
  detail::Shape shape_;
  std::size_t size_;
};

} // namespace asterism
