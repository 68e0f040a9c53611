#include "src/record/checking.hpp"

#include <asterism/codelets/common/checks.hpp>

#include <atomic>
#include <string>

namespace asterism::detail {
namespace {

constinit std::atomic<bool> program_is_checked = false;

} // namespace

void note_checking() noexcept { program_is_checked = true; }

bool is_checking() { return program_is_checked; }

// An index that was negative has wrapped round.
void refuse_index(const char* accessor, int axis, std::size_t index, std::size_t extent) {
  throw BadRead("the function read its " + std::string(accessor) + " at index " +
                std::to_string(static_cast<std::ptrdiff_t>(index)) + " of axis " + std::to_string(axis) +
                ", whose extent is " + std::to_string(extent));
}

void refuse_offset(int axis, long offset, int radius) {
  throw BadRead("the function read its Region at offset " + std::to_string(offset) + " of axis " +
                std::to_string(axis) + ", whose radius is " + std::to_string(radius));
}

} // namespace asterism::detail
