// Byte strings of any length, as the keys of a fold by key.
#pragma once

#include <asterism/lazy.hpp>
#include <asterism/portable.hpp>
#include <asterism/vector.hpp>

#include <string>
#include <string_view>

namespace asterism {

// `count` bytes of a text, from `first` on. Nothing is copied.
ASTERISM_FUNCTION(Vec<char>, substring, (Vec<char> text, size_t first, size_t count), {
  const Vec<char> part = {text.data + first, count};
  return part;
});

class Strings;

namespace detail {
// The strings that each rank has made on its own, end to end, for calls of all.
Strings concatenated(const char* what, Strings own);
} // namespace detail

// A sequence of strings that lie end to end. As an argument it gives each as a Vec<char>.
class Strings {
public:
  using is_container = void;

  Strings() = default;
  Strings(std::initializer_list<std::string_view> strings) { assign(strings); }

  template <std::ranges::forward_range Range>
    requires std::convertible_to<std::ranges::range_reference_t<const Range>, std::string_view>
  explicit Strings(const Range& strings) {
    assign(strings);
  }

  [[nodiscard]] std::size_t size() const { return offsets_.empty() ? 0 : offsets_.size() - 1; }
  [[nodiscard]] bool empty() const { return size() == 0; }
  // String i has the bytes from offsets[i] up to offsets[i + 1].
  [[nodiscard]] const Vector<char>& bytes() const { return bytes_; }
  [[nodiscard]] const Vector<std::size_t>& offsets() const { return offsets_; }

  [[nodiscard]] std::vector<std::string> to_vector() const {
    const auto text = bytes_.read();
    const auto ends = offsets_.read();
    std::vector<std::string> strings;
    strings.reserve(size());
    for (std::size_t index = 0; index < size(); ++index)
      strings.emplace_back(text.begin() + ends[index], text.begin() + ends[index + 1]);
    return strings;
  }

private:
  friend Strings detail::concatenated(const char* what, Strings own);

  template <class Range>
  void assign(const Range& strings) {
    std::string text;
    std::vector<std::size_t> ends{0};
    for (const auto& string : strings) ends.push_back(text.append(std::string_view(string)).size());
    bytes_ = Vector<char>(text);
    offsets_ = Vector<std::size_t>(ends);
  }

  Vector<char> bytes_;
  Vector<std::size_t> offsets_;
};

namespace detail {

ASTERISM_FUNCTION(Vec<char>, string_at, (size_t index, Vec<size_t> offsets, Vec<char> bytes), {
  const Vec<char> text = {bytes.data + offsets(index), offsets(index + 1) - offsets(index)};
  return text;
});

template <std::same_as<Strings> S>
struct Binding<S> : Binding<Lazy<asterism_function_string_at, Indices<1>, Selected<ArgumentKind::Whole, std::size_t, 1>,
                                 Selected<ArgumentKind::Whole, char, 1>>> {
  static void describe(const Strings& strings, ArgumentList& into) {
    const auto each = lazy(string_at, indices(strings.size()), whole(strings.offsets()), whole(strings.bytes()));
    Binding<std::remove_const_t<decltype(each)>>::describe(each, into);
  }
};

} // namespace detail
} // namespace asterism
