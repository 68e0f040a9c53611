// The elements that an argument stands for: a container's, or some of them.
#pragma once

#include <asterism/detail/storage.hpp>

#include <optional>

namespace asterism::detail {

// The elements from one index of each axis to the next.
using Strides = std::array<long, max_rank>;

struct Contents {
  std::shared_ptr<Storage> storage; // null if the shape is empty
  Shape shape;
};

// It refers to the container, and so follows a swap.
struct Selection {
  struct Part {
    Shape container; // flattened, if the part is
    Shape shape;
    std::size_t first; // the flat index of its element 0
    long step;
    Strides strides{}; // 0 unless it is a block
  };

  const Contents* contents;
  std::optional<Part> part{};

  [[nodiscard]] const Shape& shape() const { return part ? part->shape : contents->shape; }
  [[nodiscard]] const Shape& container() const { return part ? part->container : contents->shape; }
  [[nodiscard]] std::size_t first() const { return part ? part->first : 0; }
  [[nodiscard]] long step() const { return part ? part->step : 1; }
  // Null if it is empty. Throws if the container's size has changed under a part.
  [[nodiscard]] std::shared_ptr<Storage> storage() const;

  [[nodiscard]] Selection flattened() const;
  // Along the first axis. These two throw if they are out of range.
  [[nodiscard]] Selection sliced(std::size_t first_index, std::size_t count) const;
  [[nodiscard]] Selection strided(long every) const;
  // Each of these has one number for each axis. It throws too.
  [[nodiscard]] Selection block(const Shape& corner, const Shape& counts, const Shape& steps) const;
};

// A container, or a slice of one.
template <class X>
concept Dense = requires(const X& x) {
  typename X::value_type;
  requires X::is_dense;
  { selection_of(x) } -> std::same_as<Selection>;
};

// What ast::block() gives.
template <class X>
concept BlockPart = requires { requires X::is_block; };

template <class X>
concept DenseOrBlock = Dense<X> || BlockPart<X>;

// It keeps a function of ours out of a call that means the standard library's of that name.
template <class X>
concept ContainerOrPart = requires(const X& x) { selection_of(x); };

struct SparsePattern;

// A sparse matrix, which is also the dense vector of its values.
template <class X>
concept Sparse = requires(const X& x) {
  { pattern_of(x) } -> std::same_as<const SparsePattern&>;
};

// Whether a call may write through it. A slice is a reference, so its own constness has no say.
template <class X>
inline constexpr bool is_writable = [] {
  if constexpr (requires { X::refers_to_writable; }) return X::refers_to_writable;
  else return Dense<X> && !std::is_const_v<X>;
}();

} // namespace asterism::detail
