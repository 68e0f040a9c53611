#pragma once

#include <asterism/detail/ranks.hpp>
#include <asterism/error.hpp>

namespace asterism {

// One value that lives where the calls need it. As an argument it gives its value, with no wait on the host.
template <class T>
class Scalar : private detail::Container<T, 1> {
public:
  using value_type = T;

  Scalar() : Scalar(T()) {}
  explicit Scalar(const T& value) : detail::Container<T, 1>({1}, value) {}

  // Waits for the call that writes it.
  [[nodiscard]] T get() const {
    if (this->empty()) throw Error("the Scalar has been moved from");
    return this->read()[0];
  }

  // Does not wait: the calls so far keep the old value.
  void set(const T& value) {
    // The other ranks would not hear of a new one.
    if (detail::is_borrowed_from_ranks(this->contents().storage)) this->write()[0] = value;
    else *this = Scalar(value);
  }

  friend void swap(Scalar& a, Scalar& b) noexcept { a.Scalar::Container::swap(b); }
  friend detail::Selection selection_of(const Scalar& scalar) { return {&scalar.contents()}; }
};

} // namespace asterism
