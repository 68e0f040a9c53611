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

// Its total is the greatest code.
class ErrorCodeBody : public Body {
public:
  explicit ErrorCodeBody(ErrorHandler on_error) : on_error_(std::move(on_error)) {}

  void take_total(std::size_t /*piece*/, const void* bytes) final {
    if (const auto error_code = from_bytes<std::size_t>(bytes); error_code != 0 && on_error_) on_error_(error_code);
  }

  [[nodiscard]] bool is_commutative() const final { return true; }

private:
  ErrorHandler on_error_;
};

inline namespace ASTERISM_COMPILER_NAMESPACE {

// `Summed` is void, or the type that the function passes to add_natively().
template <class Applied, class Summed>
class EachBody final : public ErrorCodeBody {
public:
  static constexpr bool on_cuda = Applied::on_cuda;

  EachBody(Applied applied, ErrorHandler on_error) : ErrorCodeBody(std::move(on_error)), applied_(std::move(applied)) {}

  static Recipe* make_recipe() {
    Recipe* const recipe = Applied::template make_recipe<EachBody, NoOutput>(Pattern::Reduce, {FunctionKind::Maximum});
    recipe->gives_errors = true;
    return recipe;
  }

  void run_on_cpu(Pass /*pass*/, const Piece& piece) override {
    const auto source = applied_.template source<Device::Cpu>(piece);
    const std::size_t error_code = cpu::run_unfused([&] {
      const auto local = source;
      std::size_t found = 0;
      for (std::size_t at = piece.first, last = piece.last; at < last && found == 0; ++at) found = local(at);
      return found;
    });
    take_total(piece.index, &error_code);
  }

  void run_on_cuda(Pass /*pass*/, [[maybe_unused]] const Piece& piece,
                   [[maybe_unused]] const cuda::Queue& queue) override {
#ifdef __CUDACC__
    if constexpr (on_cuda) cuda::for_each<Summed>(queue, applied_.template source<Device::Cuda>(piece));
#endif
  }

private:
  Applied applied_;
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
