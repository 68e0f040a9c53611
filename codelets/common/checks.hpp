// The checking mode, which a program gets by defining ASTERISM_CHECKED for all its files.
#pragma once

#include <asterism/codelets/common/platform.hpp>

#include <cstddef>

namespace asterism::detail {

// Only the host can throw, so the program's calls then run on CPUs.
void note_checking() noexcept;
[[noreturn]] void refuse_index(const char* accessor, int axis, std::size_t index, std::size_t extent);
[[noreturn]] void refuse_offset(int axis, long offset, int radius);

#if defined(ASTERISM_CHECKED) && !defined(__CUDA_ARCH__) && !defined(ASTERISM_DETAIL_TRANSLATING)
[[maybe_unused]] __attribute__((constructor(101))) static void announce_checking() { note_checking(); }

ASTERISM_HOST_DEVICE inline void check_index(const char* accessor, int axis, std::size_t index, std::size_t extent) {
  if (index >= extent) refuse_index(accessor, axis, index, extent);
}

ASTERISM_HOST_DEVICE inline void check_offset(int axis, long offset, int radius) {
  if (offset < -radius || offset > radius) refuse_offset(axis, offset, radius);
}

#define ASTERISM_DETAIL_CHECK(...) __VA_ARGS__
#else
#define ASTERISM_DETAIL_CHECK(...)
#endif

} // namespace asterism::detail
