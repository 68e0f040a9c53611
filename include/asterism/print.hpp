// Prints a vector on one line, and other containers a row to a line, with an empty line between planes.
#pragma once

#include <asterism/scalar.hpp>
#include <asterism/slice.hpp>

#include <ostream>

namespace asterism {
namespace detail {

template <class T>
void print_element(std::ostream& stream, const T& element) {
  // A byte is a number here.
  if constexpr (std::is_same_v<T, signed char> || std::is_same_v<T, unsigned char>) stream << +element;
  else stream << element;
}

// A width that is set on the stream holds for every element.
template <Dense X>
std::ostream& operator<<(std::ostream& stream, const X& container) {
  const auto elements = container.read();
  const std::streamsize width = stream.width(0);
  const std::size_t row = container.extent(X::rank - 1);
  const std::size_t plane = X::rank > 2 ? row * container.extent(std::max(X::rank, 2) - 2) : elements.size();
  for (std::size_t index = 0; index < elements.size(); ++index) {
    if (index > 0) stream << (index % plane == 0 ? "\n\n" : index % row == 0 ? "\n" : " ");
    stream.width(width);
    print_element(stream, elements[index]);
  }
  return stream;
}

} // namespace detail

template <class T>
std::ostream& operator<<(std::ostream& stream, const Scalar<T>& scalar) {
  detail::print_element(stream, scalar.get());
  return stream;
}

} // namespace asterism
