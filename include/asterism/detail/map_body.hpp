// The typed half of a call that stores a function's results.
#pragma once

#include <asterism/codelets/cpu/map.hpp>
#include <asterism/detail/application.hpp>

#ifdef __CUDACC__
#include <asterism/codelets/cuda/calls.cuh>
#endif

namespace asterism::detail {
inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class Output, class Applied>
class MapBody final : public Body {
public:
  static constexpr bool on_cuda = Applied::on_cuda;

  explicit MapBody(Applied applied) : applied_(std::move(applied)) {}

  static Recipe* make_recipe() { return Applied::template make_recipe<MapBody, Output>(Pattern::Map); }

  void run_on_cpu(Pass /*pass*/, const Piece& piece) override {
    cpu::map(Output::sink(piece.arguments, piece.data), applied_.template source<Device::Cpu>(piece), piece.traffic,
             piece.first, piece.last);
  }

  void run_on_cuda(Pass /*pass*/, [[maybe_unused]] const Piece& piece,
                   [[maybe_unused]] const cuda::Queue& queue) override {
#ifdef __CUDACC__
    if constexpr (on_cuda)
      cuda::map(queue, Output::sink(piece.arguments, piece.data), applied_.template source<Device::Cuda>(piece));
#endif
  }

  [[nodiscard]] Callees callees() const override { return {applied_.callee(), nullptr}; }
  [[nodiscard]] std::array<const void*, 2> functions() const override { return {applied_.object(), nullptr}; }

private:
  Applied applied_;
};

template <class F, class Out, class... Arguments>
struct MapResult {
  static_assert(
      takes<F, 2, ParameterOf<BindingFor<Arguments>>...>(),
      "the function must take one parameter for each argument after the output, in order, and must not be mutable");
  using Returned = std::invoke_result_t<const F&, ParameterOf<BindingFor<Arguments>>...>;
  using type = typename OutputFor<Out>::template Result<Returned>;
  static_assert(std::is_convertible_v<Returned, type>, "the function's result must convert to the output's elements");
};

template <class Result, class F, class Out, class... Arguments>
Call map_call(const char* skeleton, const CallOptions& options, const F& function, Out& out,
              const Arguments&... arguments) {
  using Applied = Application<Result, OutputFor<Out>::rank, F, BindingFor<Arguments>...>;
  return make_call(skeleton, options, make_recycled<MapBody<OutputFor<Out>, Applied>>(Applied(function)),
                   describe_all(out, arguments...));
}

template <class F, class Out, class... Arguments>
void submit_map(const char* skeleton, const CallOptions& options, const F& function, Out&& out,
                const Arguments&... arguments) {
  submit(map_call<typename MapResult<F, Out, Arguments...>::type>(skeleton, options, function, out, arguments...));
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
