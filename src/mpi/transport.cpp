#include "src/mpi/transport.hpp"

#include <asterism/error.hpp>

#include <starpu_mpi.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <climits>
#include <deque>
#include <iostream>
#include <memory>
#include <mutex>
#include <utility>

namespace asterism::detail {
namespace {

Seat seat_in(MPI_Comm group) {
  int index = 0;
  int count = 0;
  MPI_Comm_rank(group, &index);
  MPI_Comm_size(group, &count);
  return {static_cast<std::size_t>(index), static_cast<std::size_t>(count)};
}

void warn_of_thread_level(int level, bool has_no_calls_of_its_own) {
  if (level >= MPI_THREAD_SERIALIZED && has_no_calls_of_its_own) return;
  std::cerr
      << "asterism: MPI runs below the level MPI_THREAD_MULTIPLE, but Asterism calls it from a thread of its own. "
      << (level < MPI_THREAD_SERIALIZED ? "That is not safe with every MPI. " : "")
      << "Start it with MPI_Init_thread at that level, or call ast::wait() before each MPI call of your own\n";
}

// Whether a small send to the rank itself ends before it is received. MPI does not promise that.
bool buffers_own_messages() {
  MPI_Comm self = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_SELF, &self);
  std::array<char, 2> bytes{};
  MPI_Request sending = MPI_REQUEST_NULL;
  MPI_Isend(bytes.data(), 1, MPI_BYTE, 0, 0, self, &sending);
  int has_ended = 0;
  MPI_Request_get_status(sending, &has_ended, MPI_STATUS_IGNORE);
  MPI_Recv(&bytes[1], 1, MPI_BYTE, 0, 0, self, MPI_STATUS_IGNORE);
  MPI_Wait(&sending, MPI_STATUS_IGNORE);
  MPI_Comm_free(&self);
  return has_ended != 0;
}

// Making a handle takes longer than a small message does, and a loop sends from the same places again and again.
class Handles {
public:
  starpu_data_handle_t take(std::span<std::byte> bytes) {
    starpu_data_handle_t handle = nullptr;
    const auto address = reinterpret_cast<std::uintptr_t>(bytes.data());
    std::unique_lock lock(mutex_);
    const auto found = std::ranges::find_if(spare_, [&](starpu_data_handle_t spare) {
      const auto* const vector =
          static_cast<starpu_vector_interface*>(starpu_data_get_interface_on_node(spare, STARPU_MAIN_RAM));
      return vector->ptr == address && vector->nx == bytes.size();
    });
    if (found != spare_.end()) {
      handle = *found;
      spare_.erase(found);
      return handle;
    }
    lock.unlock();
    starpu_vector_data_register(&handle, STARPU_MAIN_RAM, address, static_cast<std::uint32_t>(bytes.size()), 1);
    starpu_data_set_sequential_consistency_flag(handle, 0);
    return handle;
  }

  void give_back(starpu_data_handle_t handle) {
    std::unique_lock lock(mutex_);
    spare_.push_front(handle);
    if (spare_.size() <= most_spare) return;
    starpu_data_handle_t oldest = spare_.back();
    spare_.pop_back();
    lock.unlock();
    starpu_data_unregister_submit(oldest);
  }

  // No message may be under way.
  void clear() { std::ranges::for_each(std::exchange(spare_, {}), starpu_data_unregister); }

private:
  static constexpr std::size_t most_spare = 64;

  std::mutex mutex_;
  std::deque<starpu_data_handle_t> spare_; // newest first
};

struct Posted {
  Handles* handles;
  starpu_data_handle_t handle;
  std::function<void()> on_end;
};

void end_message(void* argument) {
  const std::unique_ptr<Posted> posted(static_cast<Posted*>(argument));
  posted->handles->give_back(posted->handle);
  posted->on_end();
}

class StarPuMpi final : public Transport {
public:
  Seat connect(void (*before_end)()) override {
    int has_started = 0;
    int has_ended = 0;
    MPI_Initialized(&has_started);
    MPI_Finalized(&has_ended);
    if (has_ended != 0) throw Error("the program has called MPI_Finalize before its first use of Asterism");
    if (starpu_mpi_get_thread_cpuid() >= 0)
      throw Error("the program has started StarPU-MPI itself; set ASTERISM_CLUSTER=0 to keep each rank's calls to it");
    int level = 0;
    if (has_started == 0) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &level);
    ends_mpi_ = has_started == 0;
    MPI_Query_thread(&level);
    if (level < MPI_THREAD_MULTIPLE && seat_in(MPI_COMM_WORLD).index == 0) warn_of_thread_level(level, ends_mpi_);
    before_end_ = before_end;
    // MPI_Finalize begins by deleting such attributes.
    int key = 0;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, when_mpi_ends, &key, nullptr);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, this);
    MPI_Comm_dup(MPI_COMM_WORLD, &ranks_);
    MPI_Comm_dup(MPI_COMM_WORLD, &collectives_);
    MPI_Allreduce(&level, &lowest_level_, 1, MPI_INT, MPI_MIN, collectives_);
    buffers_own_messages_ = buffers_own_messages();
    rank_ = seat_in(ranks_).index;
    return seat_in(ranks_);
  }

  [[nodiscard]] bool program_ends_mpi() const override { return !ends_mpi_; }

  Seat seat_among_alike(std::string_view text) override {
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm alike = MPI_COMM_NULL;
    MPI_Comm_split_type(ranks_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_split(machine, static_cast<int>(std::hash<std::string_view>{}(text) % INT_MAX), 0, &alike);
    const Seat seat = seat_in(alike);
    MPI_Comm_free(&alike);
    MPI_Comm_free(&machine);
    return seat;
  }

  void start() override {
    if (starpu_mpi_init_comm(nullptr, nullptr, 0, ranks_) != 0) throw Error("StarPU-MPI did not start");
  }

  void stop() override {
    handles_.clear();
    starpu_mpi_shutdown_comm(ranks_);
    before_end_ = nullptr;
    if (ends_mpi_) MPI_Finalize();
  }

  void send(Message message) override { post(starpu_mpi_isend_detached, std::move(message)); }
  void receive(Message message) override { post(starpu_mpi_irecv_detached, std::move(message)); }

  // The end of a message is all that StarPU-MPI calls back for, so the rank sends itself one.
  void hand_over(std::function<void()> work, std::function<void()> on_end) override {
    if (!buffers_own_messages_) {
      work();
      return on_end();
    }
    const std::int64_t tag = first_own_tag + own_messages_++;
    send({std::span(own_bytes_).first(1), rank_, tag, [this, tag, work = std::move(work), on_end = std::move(on_end)] {
            work();
            receive({std::span(own_bytes_).last(1), rank_, tag, on_end});
          }});
  }

  [[nodiscard]] bool has_collectives() const override { return lowest_level_ >= MPI_THREAD_MULTIPLE; }

  std::function<bool()> gather(std::span<const std::byte> own, std::span<std::byte> all) override {
    const auto bytes = static_cast<int>(own.size());
    MPI_Iallgather(own.data(), bytes, MPI_BYTE, all.data(), bytes, MPI_BYTE, collectives_, &gathering_);
    return [this] {
      int has_ended = 0;
      MPI_Test(&gathering_, &has_ended, MPI_STATUS_IGNORE);
      return has_ended != 0;
    };
  }

  void end_all_ranks() override { MPI_Abort(MPI_COMM_WORLD, 1); }

private:
  static int when_mpi_ends(MPI_Comm /*self*/, int /*key*/, void* value, void* /*state*/) {
    auto& transport = *static_cast<StarPuMpi*>(value);
    transport.ends_mpi_ = false;
    if (transport.before_end_ != nullptr) transport.before_end_();
    return MPI_SUCCESS;
  }

  void post(decltype(starpu_mpi_isend_detached) transfer, Message message) {
    auto* const posted = new Posted{&handles_, handles_.take(message.bytes), std::move(message.on_end)};
    transfer(posted->handle, static_cast<int>(message.peer), message.tag, ranks_, end_message, posted);
  }

  static constexpr std::int64_t first_own_tag = std::int64_t{1} << 61;

  std::size_t rank_ = 0;
  std::atomic<std::int64_t> own_messages_ = 0;
  std::array<std::byte, 2> own_bytes_{};
  Handles handles_;
  MPI_Comm ranks_ = MPI_COMM_NULL;
  MPI_Comm collectives_ = MPI_COMM_NULL;
  MPI_Request gathering_ = MPI_REQUEST_NULL;
  int lowest_level_ = MPI_THREAD_SINGLE;
  bool buffers_own_messages_ = false;
  bool ends_mpi_ = false;
  void (*before_end_)() = nullptr;
};

} // namespace
} // namespace asterism::detail

asterism::detail::Transport* asterism_mpi_transport() { return new asterism::detail::StarPuMpi; }
