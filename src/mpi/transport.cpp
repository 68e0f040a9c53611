#include "src/mpi/transport.hpp"

#include <asterism/error.hpp>

#include <starpu_mpi.h>

#include <climits>
#include <iostream>
#include <memory>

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

struct Posted {
  starpu_data_handle_t handle;
  std::function<void()> on_end;
};

void end_message(void* argument) {
  const std::unique_ptr<Posted> posted(static_cast<Posted*>(argument));
  starpu_data_unregister_submit(posted->handle);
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
    starpu_mpi_shutdown_comm(ranks_);
    before_end_ = nullptr;
    if (ends_mpi_) MPI_Finalize();
  }

  void send(Message message) override { post(starpu_mpi_isend_detached, std::move(message)); }
  void receive(Message message) override { post(starpu_mpi_irecv_detached, std::move(message)); }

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

  void post(decltype(starpu_mpi_isend_detached) transfer, Message message) const {
    auto* const posted = new Posted{nullptr, std::move(message.on_end)};
    starpu_vector_data_register(&posted->handle, STARPU_MAIN_RAM,
                                reinterpret_cast<std::uintptr_t>(message.bytes.data()),
                                static_cast<std::uint32_t>(message.bytes.size()), 1);
    starpu_data_set_sequential_consistency_flag(posted->handle, 0);
    transfer(posted->handle, static_cast<int>(message.peer), message.tag, ranks_, end_message, posted);
  }

  MPI_Comm ranks_ = MPI_COMM_NULL;
  MPI_Comm collectives_ = MPI_COMM_NULL;
  MPI_Request gathering_ = MPI_REQUEST_NULL;
  int lowest_level_ = MPI_THREAD_SINGLE;
  bool ends_mpi_ = false;
  void (*before_end_)() = nullptr;
};

} // namespace
} // namespace asterism::detail

asterism::detail::Transport* asterism_mpi_transport() { return new asterism::detail::StarPuMpi; }
