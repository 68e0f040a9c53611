// What a user function receives for indices, whole containers, rows, columns and pools. accessors.cl has the OpenCL
// twins.
#pragma once

#include <asterism/codelets/common/checks.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace asterism {

struct Index2D {
  std::size_t row, col;
};

struct Index3D {
  std::size_t i, j, k;
};

struct Index4D {
  std::size_t i, j, k, l;
};

template <class T>
struct Vec {
  const T* data;
  std::size_t size;

  ASTERISM_HOST_DEVICE const T& operator()(std::size_t i) const {
    ASTERISM_DETAIL_CHECK(detail::check_index("Vec", 0, i, size));
    return data[i];
  }
  ASTERISM_HOST_DEVICE const T& operator[](std::size_t index) const { return (*this)(index); }
};

template <class T>
struct Row {
  const T* data;
  std::size_t size;

  ASTERISM_HOST_DEVICE const T& operator()(std::size_t j) const {
    ASTERISM_DETAIL_CHECK(detail::check_index("Row", 0, j, size));
    return data[j];
  }
  ASTERISM_HOST_DEVICE const T& operator[](std::size_t index) const { return (*this)(index); }
};

template <class T>
struct Col {
  const T* data;
  std::size_t size, step;

  ASTERISM_HOST_DEVICE const T& operator()(std::size_t i) const {
    ASTERISM_DETAIL_CHECK(detail::check_index("Col", 0, i, size));
    return data[i * step];
  }
  ASTERISM_HOST_DEVICE const T& operator[](std::size_t index) const { return (*this)(index); }
};

// The entries of one row of a sparse matrix, by rising column.
template <class T>
struct SparseRow {
  const T* data;
  const std::uint32_t* columns;
  std::size_t size;

  ASTERISM_HOST_DEVICE const T& operator()(std::size_t k) const {
    ASTERISM_DETAIL_CHECK(detail::check_index("SparseRow", 0, k, size));
    return data[k];
  }
};

// Takes the pairs that a function emits.
template <class Key, class Value>
class Emitter {
public:
  using key_type = Key;
  using mapped_type = Value;

  // The user's function cannot name the table's type. Compilers see through the pointer once they have inlined it.
  template <class Put>
    requires(!std::is_same_v<Put, Emitter>)
  ASTERISM_HOST_DEVICE Emitter(const Put& put) : put_(&put), take_(&take<Put>) {}

  ASTERISM_HOST_DEVICE void operator()(Key key, Value value) const { take_(put_, key, value); }

private:
  ASTERISM_ANY_CALLEE
  template <class Put>
  ASTERISM_HOST_DEVICE static void take(const void* put, Key key, Value value) {
    (*static_cast<const Put*>(put))(key, value);
  }

  const void* put_;
  void (*take_)(const void*, Key, Value);
};

// Takes the items that a function appends to its position's list.
template <class T>
class Appender {
public:
  using item_type = T;

  template <class Put>
    requires(!std::is_same_v<Put, Appender>)
  ASTERISM_HOST_DEVICE Appender(const Put& put) : put_(&put), take_(&take<Put>) {}

  ASTERISM_HOST_DEVICE void operator()(T item) const { take_(put_, item); }

private:
  ASTERISM_ANY_CALLEE
  template <class Put>
  ASTERISM_HOST_DEVICE static void take(const void* put, T item) {
    (*static_cast<const Put*>(put))(item);
  }

  const void* put_;
  void (*take_)(const void*, T);
};

template <class T>
struct Mat {
  const T* data;
  std::size_t size, rows, cols;

  ASTERISM_HOST_DEVICE const T& operator()(std::size_t i, std::size_t j) const {
    ASTERISM_DETAIL_CHECK(detail::check_index("Mat", 0, i, rows));
    ASTERISM_DETAIL_CHECK(detail::check_index("Mat", 1, j, cols));
    return data[i * cols + j];
  }
};

template <class T>
struct Ten3 {
  const T* data;
  std::size_t size, extent[3];

  ASTERISM_HOST_DEVICE const T& operator()(std::size_t i, std::size_t j, std::size_t k) const {
    ASTERISM_DETAIL_CHECK(detail::check_index("Ten3", 0, i, extent[0]));
    ASTERISM_DETAIL_CHECK(detail::check_index("Ten3", 1, j, extent[1]));
    ASTERISM_DETAIL_CHECK(detail::check_index("Ten3", 2, k, extent[2]));
    return data[(i * extent[1] + j) * extent[2] + k];
  }
};

template <class T>
struct Ten4 {
  const T* data;
  std::size_t size, extent[4];

  ASTERISM_HOST_DEVICE const T& operator()(std::size_t i, std::size_t j, std::size_t k, std::size_t l) const {
    ASTERISM_DETAIL_CHECK(detail::check_index("Ten4", 0, i, extent[0]));
    ASTERISM_DETAIL_CHECK(detail::check_index("Ten4", 1, j, extent[1]));
    ASTERISM_DETAIL_CHECK(detail::check_index("Ten4", 2, k, extent[2]));
    ASTERISM_DETAIL_CHECK(detail::check_index("Ten4", 3, l, extent[3]));
    return data[((i * extent[1] + j) * extent[2] + k) * extent[3] + l];
  }
};

namespace detail {

template <class T, int Rank>
struct Pool {
  const T* data;
  std::size_t size, extent[Rank], step[Rank];

  template <std::integral... Indices>
  ASTERISM_HOST_DEVICE const T& operator()(Indices... indices) const {
    static_assert(sizeof...(Indices) == Rank, "a pool takes one index for each of its axes");
    ASTERISM_DETAIL_CHECK(for (int axis = 0; const std::size_t index : {static_cast<std::size_t>(indices)...}) {
      check_index("Pool", axis, index, extent[axis]);
      ++axis;
    })
    std::size_t offset = 0;
    int axis = 0;
    ((offset += static_cast<std::size_t>(indices) * step[axis++]), ...);
    return data[offset];
  }
};

} // namespace detail

template <class T>
using Pool1D = detail::Pool<T, 1>;
template <class T>
using Pool2D = detail::Pool<T, 2>;
template <class T>
using Pool3D = detail::Pool<T, 3>;
template <class T>
using Pool4D = detail::Pool<T, 4>;

} // namespace asterism
