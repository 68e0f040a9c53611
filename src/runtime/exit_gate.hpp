// Keeps other threads out of the library while one thread ends the program.
#pragma once

namespace asterism::detail {

// One exists on a thread for as long as it uses the runtime. They may nest. The first waits while the gate is closed.
class InLibrary {
public:
  InLibrary();
  InLibrary(const InLibrary&) = delete;
  InLibrary& operator=(const InLibrary&) = delete;
  ~InLibrary();
};

// While one exists, no other thread comes in. The gate stays closed a little longer, by when the process has usually
// ended. It cannot stay closed, since a static object's destructor may join a thread that is waiting at it.
class ClosedExitGate {
public:
  ClosedExitGate();
  ClosedExitGate(const ClosedExitGate&) = delete;
  ClosedExitGate& operator=(const ClosedExitGate&) = delete;
  ~ClosedExitGate();
};

bool other_threads_are_in_library();
bool another_thread_is_exiting();

} // namespace asterism::detail
