// What a user function receives for indices, whole containers, rows, columns and pools. accessors.cl has the OpenCL
// twins.
#pragma once

#include <asterism/codelets/common/platform.hpp>

#include <concepts>
#include <cstddef>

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

  ASTERISM_HOST_DEVICE const T& operator()(std::size_t i) const { return data[i]; }
};

template <class T>
struct Row {
  const T* data;
  std::size_t size;

  ASTERISM_HOST_DEVICE const T& operator()(std::size_t j) const { return data[j]; }
};

template <class T>
struct Col {
  const T* data;
  std::size_t size, step;

  ASTERISM_HOST_DEVICE const T& operator()(std::size_t i) const { return data[i * step]; }
};

template <class T>
struct Mat {
  const T* data;
  std::size_t size, rows, cols;

  ASTERISM_HOST_DEVICE const T& operator()(std::size_t i, std::size_t j) const { return data[i * cols + j]; }
};

template <class T>
struct Ten3 {
  const T* data;
  std::size_t size, extent[3];

  ASTERISM_HOST_DEVICE const T& operator()(std::size_t i, std::size_t j, std::size_t k) const {
    return data[(i * extent[1] + j) * extent[2] + k];
  }
};

template <class T>
struct Ten4 {
  const T* data;
  std::size_t size, extent[4];

  ASTERISM_HOST_DEVICE const T& operator()(std::size_t i, std::size_t j, std::size_t k, std::size_t l) const {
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
