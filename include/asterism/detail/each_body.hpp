// The typed half of a call whose function writes where it likes, and returns 0 or an error code.
#pragma once

#include <asterism/codelets/cpu/dispatch.hpp>
#include <asterism/detail/application.hpp>

#ifdef __CUDACC__
#include <asterism/codelets/cuda/calls.cuh>
#endif

namespace asterism::detail {

// If there is one, it throws, which fails the call.
using ErrorHandler = std::function<void(std::size_t error_code)>;

inline namespace ASTERISM_COMPILER_NAMESPACE {

// `Summed` is void, or the type that the function passes to add_natively().
template <class Applied, class Summed>
class EachBody final : public Body {
public:
  static constexpr bool on_cuda = Applied::on_cuda;

  EachBody(Applied applied, ErrorHandler on_error) : applied_(std::move(applied)), on_error_(std::move(on_error)) {}

  static Recipe* make_recipe() {
    return Applied::template make_recipe<EachBody, NoOutput>(Pattern::Reduce, {FunctionKind::Maximum});
  }

  void run_on_cpu(Pass /*pass*/, const Piece& piece) override {
    const auto source = applied_.template source<Device::Cpu>(piece);
    const std::size_t error_code = cpu::run_unfused([&] {
      const auto local = source;
      std::size_t found = 0;
      for (std::size_t first = piece.first, last = piece.last, at = first; at < last && found == 0; ++at) {
        auto position = local.grid.template locate<decltype(local)::rank>(at);
        position.past_start = at - first;
        found = local(position);
      }
      return found;
    });
    take_total(piece.index, &error_code);
  }

  void run_on_cuda(Pass /*pass*/, [[maybe_unused]] const Piece& piece,
                   [[maybe_unused]] const cuda::Queue& queue) override {
#ifdef __CUDACC__
    if constexpr (on_cuda)
      cuda::reduce<Summed>(queue, applied_.template source<Device::Cuda>(piece), Combine<std::size_t, Maximum>{});
#endif
  }

  void take_total(std::size_t /*piece*/, const void* bytes) override {
    if (const auto error_code = from_bytes<std::size_t>(bytes); error_code != 0 && on_error_) on_error_(error_code);
  }

  [[nodiscard]] bool is_commutative() const override { return true; }

private:
  Applied applied_;
  ErrorHandler on_error_;
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
