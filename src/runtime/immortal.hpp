#pragma once

namespace asterism::detail {

// The one T of the program. It is never destroyed, so the destructors of static containers can still use it.
template <class T>
T& immortal() {
  static auto* const object = new T();
  return *object;
}

} // namespace asterism::detail
