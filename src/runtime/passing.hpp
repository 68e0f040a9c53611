// ThreadSanitizer cannot see StarPU's spin locks. These tell it that an object has passed through them to another
// thread.
#pragma once

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

namespace asterism::detail {

#ifdef __SANITIZE_THREAD__
inline void note_passing(void* object) {
  if (object != nullptr) __tsan_release(object);
}
inline void note_receiving(void* object) { __tsan_acquire(object); }
#else
inline void note_passing(void* /*object*/) {}
inline void note_receiving(void* /*object*/) {}
#endif

} // namespace asterism::detail
