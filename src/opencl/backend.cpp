#include "src/opencl/backend.hpp"

#include "src/opencl/worker_memory.hpp"

#include <vector>

namespace asterism::detail::opencl {
namespace {

using Event = std::unique_ptr<std::remove_pointer_t<cl_event>, decltype(&clReleaseEvent)>;

// Oldest first.
std::vector<Event>& worker_marks() {
  static thread_local std::vector<Event> marks;
  return marks;
}

cl_command_queue worker_queue() { return ClDevice(starpu_worker_get_id()).queue; }

class OpenClBackend final : public Backend {
public:
  void wait_for_kernels() override { check(clFinish(worker_queue()), "running a kernel"); }

  void copy(Location to, Location from, std::size_t bytes) override {
    const OpenClMemory target = memory_of(to);
    const OpenClMemory source = memory_of(from);
    check(clEnqueueCopyBuffer(worker_queue(), source.buffer, target.buffer, source.byte_offset, target.byte_offset,
                              bytes, 0, nullptr, nullptr),
          "copying a container");
  }

  void mark() override {
    cl_command_queue queue = worker_queue();
    cl_event event = nullptr;
    check(clEnqueueMarkerWithWaitList(queue, 0, nullptr, &event), "queuing a marker");
    Event owned(event, clReleaseEvent);
    // Asking about an event does not send the queue to the device.
    check(clFlush(queue), "queuing a marker");
    worker_marks().push_back(std::move(owned));
  }

  bool oldest_mark_is_reached() override {
    std::vector<Event>& marks = worker_marks();
    if (marks.empty()) return true;
    cl_int progress = CL_COMPLETE; // or an error, which is below it
    const cl_int status =
        clGetEventInfo(marks.front().get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress, &progress, nullptr);
    if (status == CL_SUCCESS && progress > CL_COMPLETE) return false;
    drop_oldest_mark();
    check(status != CL_SUCCESS ? status : progress, "running a kernel");
    return true;
  }

  void drop_oldest_mark() override { worker_marks().erase(worker_marks().begin()); }

  void drop_marks() override { worker_marks().clear(); }

  BorrowedTotal borrow_total() override { return worker_total(); }
};

} // namespace

std::unique_ptr<Backend> make_backend() { return std::make_unique<OpenClBackend>(); }

} // namespace asterism::detail::opencl
