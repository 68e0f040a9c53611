// Call runs the user's own body for each kind of device, as one task over declared containers.
#pragma once

#include <asterism/detail/application.hpp>
#include <asterism/detail/options.hpp>

namespace asterism {

// What a CPU or CUDA body gets for a container. For a CUDA body, `data` is device memory.
template <class T>
struct Buffer {
  T* data;
  std::size_t size;
  std::array<std::size_t, detail::max_rank> extent;
};

// What an OpenCL body gets. The elements start `offset` elements into `memory`, which is a cl_mem.
struct OpenClBuffer {
  _cl_mem* memory;
  std::size_t offset;
  std::size_t size;
  std::array<std::size_t, detail::max_rank> extent;
};

namespace detail {

template <class T, bool Reads, bool Writes>
struct Declared {
  Selection selection;
};

template <class A>
struct CustomArgument {
  static_assert(!Dense<A> && !is_scalar<A>,
                "Call needs to know what it does to a container: pass ast::reads(c), writes(c) or updates(c)");
  static_assert(Binding<A>::kind == ArgumentKind::Value, "an argument of Call is a declared container or a value");

  static ArgumentType type() { return {ArgumentKind::Value, type_info_of<A>(), 0}; }
  static void describe(const A& value, ArgumentList& into) { Binding<A>::describe(value, into); }
  static A in_memory(const Argument& /*argument*/, void* data) { return from_bytes<A>(data); }
  static A in_opencl(const Argument& /*argument*/, void* data, const OpenClMemory& /*memory*/) {
    return from_bytes<A>(data);
  }
};

template <class T, bool Reads, bool Writes>
struct CustomArgument<Declared<T, Reads, Writes>> {
  static ArgumentType type() { return {ArgumentKind::Whole, type_info_of<T>(), 1, all_axes, Reads, Writes}; }
  static void describe(const Declared<T, Reads, Writes>& declared, ArgumentList& into) {
    add_argument(into, declared.selection);
  }
  static Buffer<std::conditional_t<Writes, T, const T>> in_memory(const Argument& argument, void* data) {
    return {static_cast<T*>(data), argument.shape.size(), argument.shape.extent};
  }
  static OpenClBuffer in_opencl(const Argument& argument, void* /*data*/, const OpenClMemory& memory) {
    return {memory.buffer, memory.byte_offset / sizeof(T), argument.shape.size(), argument.shape.extent};
  }
};

// In a program that nvcc has a part in, the GPUs are CUDA workers in any case.
#ifndef __CUDACC__
struct OpenClAnnouncement {
  OpenClAnnouncement() noexcept { note_opencl_body(); }
};

// It is made before any static container, which would start the runtime.
template <class OnOpenCl>
[[gnu::init_priority(101)]] inline const OpenClAnnouncement opencl_announcement;
#endif

template <class OnCpu, class OnCuda, class OnOpenCl, class... Arguments>
class CustomBody final : public Body {
  template <class F>
  static constexpr bool is_given = !std::is_same_v<F, Unset>;
  template <class F>
  static constexpr bool has_state = !std::is_empty_v<F> && !std::is_pointer_v<F>;

public:
  CustomBody(OnCpu on_cpu, OnCuda on_cuda, OnOpenCl on_opencl)
      : on_cpu_(std::move(on_cpu)), on_cuda_(std::move(on_cuda)), on_opencl_(std::move(on_opencl)) {}

  static Recipe* make_recipe() {
    auto* const recipe = new Recipe{
        Pattern::Custom,    1, {FunctionKind::Plain}, {}, type_info_of<char>(), {Arguments::type()...}, 0, true, true,
        &typeid(CustomBody)};
#ifndef __CUDACC__
    if constexpr (is_given<OnOpenCl>) static_cast<void>(&opencl_announcement<OnOpenCl>);
#endif
    recipe->has_body = {is_given<OnCpu>, is_given<OnCuda>, is_given<OnOpenCl>};
    recipe->function.may_refer_to_caller = has_state<OnCpu> || has_state<OnCuda> || has_state<OnOpenCl>;
    return recipe;
  }

  void run_on_cpu(Pass /*pass*/, [[maybe_unused]] const Piece& piece) override {
    if constexpr (is_given<OnCpu>) in_memory(on_cpu_, piece, Each{});
  }

  void run_on_cuda(Pass /*pass*/, [[maybe_unused]] const Piece& piece,
                   [[maybe_unused]] const cuda::Queue& queue) override {
    if constexpr (requires { OnCuda::takes_the_queue; }) in_memory(on_cuda_, piece, Each{}, &queue);
    else if constexpr (is_given<OnCuda>) in_memory(on_cuda_, piece, Each{}, queue.stream());
  }

  void run_on_opencl([[maybe_unused]] const Piece& piece, [[maybe_unused]] _cl_command_queue* queue,
                     [[maybe_unused]] const OpenClMemory* memory) override {
    if constexpr (is_given<OnOpenCl>) in_opencl(piece, queue, memory, Each{});
  }

  [[nodiscard]] Callees callees() const override {
    return {callee_of(on_cpu_), callee_of(on_cuda_), callee_of(on_opencl_)};
  }

private:
  using Each = std::index_sequence_for<Arguments...>;

  template <class F, std::size_t... Index, class... Stream>
  static void in_memory(const F& body, [[maybe_unused]] const Piece& piece, std::index_sequence<Index...> /*each*/,
                        Stream... stream) {
    static_assert(std::is_invocable_v<const F&, Stream..., decltype(Arguments::in_memory({}, nullptr))...>,
                  "a body takes a Buffer<const T> for reads(), a Buffer<T> for writes() and updates(), and each value. "
                  "A CUDA body takes the stream before them");
    body(stream..., Arguments::in_memory(piece.arguments[Index], piece.data[Index])...);
  }

  template <std::size_t... Index>
  void in_opencl([[maybe_unused]] const Piece& piece, _cl_command_queue* queue,
                 [[maybe_unused]] const OpenClMemory* memory, std::index_sequence<Index...> /*each*/) const {
    static_assert(
        std::is_invocable_v<const OnOpenCl&, _cl_command_queue*, decltype(Arguments::in_opencl({}, nullptr, {}))...>,
        "an OpenCL body takes the queue, then an OpenClBuffer for each container, and each value");
    on_opencl_(queue, Arguments::in_opencl(piece.arguments[Index], piece.data[Index], memory[Index])...);
  }

  OnCpu on_cpu_;
  OnCuda on_cuda_;
  OnOpenCl on_opencl_;
};

template <class OnCpu = Unset, class OnCuda = Unset, class OnOpenCl = Unset>
class CallSkeleton : public WithCallOptions<CallSkeleton<OnCpu, OnCuda, OnOpenCl>> {
public:
  CallSkeleton(const CallOptions& options, OnCpu on_cpu, OnCuda on_cuda, OnOpenCl on_opencl)
      : WithCallOptions<CallSkeleton>(options), on_cpu_(std::move(on_cpu)), on_cuda_(std::move(on_cuda)),
        on_opencl_(std::move(on_opencl)) {}

  template <class F>
  [[nodiscard]] CallSkeleton<F, OnCuda, OnOpenCl> cpu(F body) const {
    return {this->options_, std::move(body), on_cuda_, on_opencl_};
  }

  // These two run on the host, on their device's thread. They queue work on the stream or queue that they are given.
  template <class F>
  [[nodiscard]] CallSkeleton<OnCpu, F, OnOpenCl> cuda(F body) const {
    return {this->options_, on_cpu_, std::move(body), on_opencl_};
  }

  template <class F>
  [[nodiscard]] CallSkeleton<OnCpu, OnCuda, F> opencl(F body) const {
    return {this->options_, on_cpu_, on_cuda_, std::move(body)};
  }

  // The arithmetic is the user's, and one task cannot be shared.
  void reproducible() const = delete;
  void split(const Split&) const = delete;

  template <class... Arguments>
  void operator()(const Arguments&... arguments) const {
    ArgumentList all;
    (CustomArgument<std::decay_t<Arguments>>::describe(arguments, all), ...);
    using Typed = CustomBody<OnCpu, OnCuda, OnOpenCl, CustomArgument<std::decay_t<Arguments>>...>;
    submit(make_call("Call", this->options_, make_recycled<Typed>(on_cpu_, on_cuda_, on_opencl_), std::move(all)));
  }

private:
  OnCpu on_cpu_;
  OnCuda on_cuda_;
  OnOpenCl on_opencl_;
};

template <bool Reads, bool Writes, class X>
Declared<typename X::value_type, Reads, Writes> declare(X& container) {
  static_assert(Dense<X> || is_scalar<std::remove_const_t<X>>, "Call takes containers, slices and Scalars");
  static_assert(!Writes || is_output<X>, "a container that a Call writes must not be const");
  return {selection_of(container)};
}

} // namespace detail

template <class X>
[[nodiscard]] auto reads(const X& container) {
  return detail::declare<true, false>(container);
}

// The body must write every element, and must not read one before it has.
template <class X>
[[nodiscard]] auto writes(X&& container) {
  return detail::declare<false, true>(container);
}

template <class X>
[[nodiscard]] auto updates(X&& container) {
  return detail::declare<true, true>(container);
}

// Call().cpu(f).cuda(g).opencl(h)(reads(a), writes(b), values...) runs one of the bodies, which must all mean the same.
[[nodiscard]] inline detail::CallSkeleton<> Call() { return {{}, {}, {}, {}}; }

template <class F>
[[nodiscard]] auto Call(F cpu_body) {
  return Call().cpu(std::move(cpu_body));
}

} // namespace asterism
