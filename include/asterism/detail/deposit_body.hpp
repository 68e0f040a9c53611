// The typed half of a call whose function adds to sums, in any order. A piece on a CPU, or a work-group on a device,
// may first add to a copy of its own.
#pragma once

#include <asterism/detail/each_body.hpp>

#include <thread>

namespace asterism::detail {

// The function receives a Sums<T> for it.
template <class T>
struct Summed : Selected<ArgumentKind::Shared, T, 1> {};

template <class T>
struct Binding<Summed<T>> : BindingOf<ArgumentKind::Shared, T, 1> {
  static void add_types(std::vector<ArgumentType>& types) {
    types.push_back(
        {.kind = ArgumentKind::Shared, .element = type_info_of<T>(), .rank = 1, .written = true, .is_summed = true});
  }

  template <Device>
  static SumsReader<T> reader(const Argument* /*argument*/, void* const* data) {
    return {static_cast<T*>(*data)};
  }
};

inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class Applied, class V>
class DepositBody final : public ErrorCodeBody {
public:
  static constexpr bool on_cuda = Applied::on_cuda;

  DepositBody(Applied applied, ErrorHandler on_error, std::size_t positions, bool has_copies)
      : ErrorCodeBody(std::move(on_error)), applied_(std::move(applied)), positions_(positions),
        has_copies_(has_copies) {}

  static Recipe* make_recipe() {
    return Applied::template make_recipe<DepositBody, NoOutput>(Pattern::Reduce, {FunctionKind::Maximum});
  }

  void run_on_cpu(Pass /*pass*/, const Piece& piece) override {
    const std::span sums(static_cast<V*>(piece.data[summed_argument]), piece.arguments[summed_argument].shape.size());
    const bool is_alone = piece.last - piece.first == positions_;
    std::vector<V> copy(has_copies_ && !is_alone ? sums.size() : 0);
    const auto source = applied_.template source<Device::Cpu>(piece);
    const std::size_t error_code = cpu::run_unfused([&] {
      const auto local = source;
      V* const own = is_alone ? sums.data() : copy.data();
      const bool has_own = is_alone || has_copies_;
      std::uint32_t error = 0;
      for (std::size_t at = piece.first, last = piece.last; at < last; ++at) {
        auto position = local.grid.template locate<decltype(local)::rank>(at);
        position.own_sums = own;
        position.has_own_sums = has_own;
        position.error = &error;
        local(position);
      }
      return error;
    });
    if (!copy.empty()) add_copy(copy, sums, piece.index);
    take_total(piece.index, &error_code);
  }

  void run_on_cuda(Pass /*pass*/, [[maybe_unused]] const Piece& piece,
                   [[maybe_unused]] const cuda::Queue& queue) override {
#ifdef __CUDACC__
    if constexpr (on_cuda)
      cuda::deposit(queue, static_cast<V*>(piece.data[summed_argument]), applied_.template source<Device::Cuda>(piece));
#endif
  }

private:
  // Each piece starts with another stretch, so that they seldom wait for each other.
  void add_copy(std::span<const V> copy, std::span<V> sums, std::size_t piece) {
    constexpr std::size_t shortest_stretch = 512;
    const std::size_t stretches = std::clamp<std::size_t>(sums.size() / shortest_stretch, 1, is_taken_.size());
    for (std::size_t turn = 0; turn < stretches; ++turn) {
      const std::size_t stretch = (piece + turn) % stretches;
      while (is_taken_[stretch].test_and_set(std::memory_order_acquire)) std::this_thread::yield();
      cpu::run_unfused([to = sums.data(), from = copy.data(), first = sums.size() * stretch / stretches,
                        last = sums.size() * (stretch + 1) / stretches] {
        for (std::size_t at = first; at < last; ++at) to[at] += from[at];
      });
      is_taken_[stretch].clear(std::memory_order_release);
    }
  }

  Applied applied_;
  std::size_t positions_;
  bool has_copies_;
  std::array<std::atomic_flag, 16> is_taken_{};
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
