// What the library asks of StarPU-MPI. That is in a library of its own, which only a rank of several loads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

namespace asterism::detail {

struct Seat {
  std::size_t index = 0;
  std::size_t count = 1;
};

struct Message {
  std::span<std::byte> bytes; // fewer than 2^31
  std::size_t peer;
  std::int64_t tag;
  std::function<void()> on_end; // called on any thread
};

class Transport {
public:
  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  // Starts MPI unless the program has. If the program ends MPI, `before_end` is called first.
  virtual Seat connect(void (*before_end)()) = 0;
  [[nodiscard]] virtual bool program_ends_mpi() const = 0;
  // Among the ranks on this machine that give the same text. All ranks call it, before start().
  virtual Seat seat_among_alike(std::string_view text) = 0;

  // StarPU must be running between these two.
  virtual void start() = 0;
  virtual void stop() = 0;

  // Both return at once, and may be called on any thread.
  virtual void send(Message message) = 0;
  virtual void receive(Message message) = 0;
  // Has StarPU-MPI's thread do the work. That thread takes the core of whoever posts a message, and polls for it before
  // the next can be posted. A receive could so hold up the send that its peer is waiting for.
  virtual void hand_over(std::function<void()> work, std::function<void()> on_end) = 0;

  // A collective runs on the calling thread, beside StarPU-MPI's own. That needs MPI_THREAD_MULTIPLE on all ranks.
  [[nodiscard]] virtual bool has_collectives() const = 0;
  // Starts to give every rank the bytes of all. Call the result until it says that they have come.
  virtual std::function<bool()> gather(std::span<const std::byte> own, std::span<std::byte> all) = 0;

  virtual void end_all_ranks() = 0;
};

} // namespace asterism::detail

extern "C" asterism::detail::Transport* asterism_mpi_transport();
