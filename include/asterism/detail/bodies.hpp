// The typed halves of Map, Reduce and Scan calls: each joins the user's functions and arguments to a kernel.
#pragma once

#include <asterism/codelets/common/gpu_tuning.hpp>
#include <asterism/codelets/cpu/map.hpp>
#include <asterism/codelets/cpu/reduce.hpp>
#include <asterism/codelets/cpu/scan.hpp>
#include <asterism/detail/binding.hpp>
#include <asterism/detail/functions.hpp>

#ifdef __CUDACC__
#include <asterism/codelets/cuda/map.cuh>
#include <asterism/codelets/cuda/reduce.cuh>
#include <asterism/codelets/cuda/scan.cuh>
#endif

namespace asterism::detail {
inline namespace ASTERISM_COMPILER_NAMESPACE {

#ifdef __CUDACC__
inline constexpr bool built_by_nvcc = true;
#else
inline constexpr bool built_by_nvcc = false;
#endif

// F applied to a call's arguments, giving a Result at each position.
template <class Result, int Rank, class F, class... Bindings>
class Application {
  static_assert(((!Bindings::reads_coordinates || Bindings::rank == Rank) && ...),
                "indices() and regions need as many axes as the output or the first element-wise argument has");

public:
  using value_type = Result;
  using Traits = Function<F, ParameterOf<Bindings>...>;
  static constexpr bool on_cuda = built_by_nvcc && Traits::on_cuda && std::is_trivially_copyable_v<Result>;

  explicit Application(F function) : function_(std::move(function)) {}

  [[nodiscard]] auto for_cpu(const Piece& piece) const { return source(Traits::for_cpu(function_), piece, Each{}); }
  [[nodiscard]] auto for_cuda(const Piece& piece) const { return source(Traits::for_cuda(function_), piece, Each{}); }
  [[nodiscard]] const void* callee() const { return detail::callee_of(function_); }

  template <class Instance>
  static const Recipe* recipe(Pattern pattern, const FunctionInfo& op = {}) {
    static const auto* const made = new Recipe{
        pattern,           Rank,          Traits::info(),   op, type_info_of<Result>(), {Bindings::type()...},
        Instance::on_cuda, built_by_nvcc, &typeid(Instance)};
    return made;
  }

private:
  using Each = std::index_sequence_for<Bindings...>;

  template <class Held, std::size_t... Index>
  static Source<Result, Rank, Held, Slot<Index, ReaderOf<Bindings>>...> source(const Held& function, const Piece& piece,
                                                                               std::index_sequence<Index...> /*each*/) {
    return {{Bindings::reader(piece.arguments[Index], piece.inputs[Index])}..., function, *piece.grid};
  }

  F function_;
};

template <class Applied>
class MapBody final : public Body {
public:
  using T = typename Applied::value_type;
  static constexpr bool on_cuda = Applied::on_cuda;

  explicit MapBody(Applied applied) : applied_(std::move(applied)) {}

  static const Recipe* recipe() { return Applied::template recipe<MapBody>(Pattern::Map); }

  void run_on_cpu(Pass /*pass*/, const Piece& piece) override {
    cpu::map(static_cast<T*>(piece.output), applied_.for_cpu(piece), piece.traffic, piece.first, piece.last);
  }

  void run_on_cuda(Pass /*pass*/, [[maybe_unused]] const Piece& piece,
                   [[maybe_unused]] const cuda::Queue& queue) override {
#ifdef __CUDACC__
    if constexpr (on_cuda)
      cuda::map(queue, static_cast<T*>(piece.output), applied_.for_cuda(piece), piece.first, piece.last);
#endif
  }

  [[nodiscard]] Callees callees() const override { return {applied_.callee(), nullptr}; }

private:
  Applied applied_;
};

template <class Applied, class Op>
class ReduceBody : public Body {
public:
  using T = typename Applied::value_type;
  using OpTraits = Function<Op, const T&, const T&>;
  static constexpr bool on_cuda = Applied::on_cuda && OpTraits::on_cuda && sizeof(T) <= gpu::largest_accumulator;

  ReduceBody(Applied applied, Op op, bool commutative)
      : applied_(std::move(applied)), op_(std::move(op)), commutative_(commutative) {}

  static const Recipe* recipe() { return Applied::template recipe<ReduceBody>(Pattern::Reduce, OpTraits::info()); }

  void run_on_cpu(Pass /*pass*/, const Piece& piece) override {
    totals_[piece.index].emplace(cpu::reduce(applied_.for_cpu(piece), cpu_op(), commutative_, piece.first, piece.last));
  }

  void run_on_cuda(Pass /*pass*/, [[maybe_unused]] const Piece& piece,
                   [[maybe_unused]] const cuda::Queue& queue) override {
#ifdef __CUDACC__
    if constexpr (on_cuda)
      cuda::reduce(queue, static_cast<T*>(piece.output), applied_.for_cuda(piece), cuda_op(), commutative_, piece.first,
                   piece.last);
#endif
  }

  [[nodiscard]] Callees callees() const override { return {applied_.callee(), detail::callee_of(op_)}; }

  void expect_pieces(std::size_t count) override { totals_ = std::vector<std::optional<T>>(count); }

  void take_total([[maybe_unused]] std::size_t piece, [[maybe_unused]] const void* bytes) override {
    if constexpr (std::is_trivially_copyable_v<T>) totals_[piece].emplace(from_bytes<T>(bytes));
  }

  // After the call has ended: `start` and then every piece's total, in order.
  [[nodiscard]] std::optional<T> total(std::optional<T> start) const {
    std::vector<const T*> totals;
    totals.reserve(totals_.size());
    for (const std::optional<T>& total : totals_)
      if (total) totals.push_back(std::addressof(*total));
    const auto total_of = [&](std::size_t index) { return *totals[index]; };
    if (!totals.empty()) cpu::append(start, cpu::fold_pairwise(0, totals.size(), total_of, cpu_op()), cpu_op());
    return start;
  }

protected:
  [[nodiscard]] auto cpu_op() const { return Combine<T, decltype(OpTraits::for_cpu(op_))>{OpTraits::for_cpu(op_)}; }
  [[nodiscard]] auto cuda_op() const { return Combine<T, decltype(OpTraits::for_cuda(op_))>{OpTraits::for_cuda(op_)}; }

  Applied applied_;
  Op op_;
  bool commutative_;
  std::vector<std::optional<T>> totals_;
};

// Folds every piece but the last, turns the totals into carries on the host, then scans every piece.
template <class T, class InputBinding, class Op>
class ScanBody final : public ReduceBody<Application<T, 1, Identity, InputBinding>, Op> {
  using Applied = Application<T, 1, Identity, InputBinding>;
  using Base = ReduceBody<Applied, Op>;

public:
  ScanBody(const Op& op, bool commutative, const std::optional<T>& exclusive_start)
      : Base(Applied({}), op, commutative), start_(exclusive_start) {}

  static const Recipe* recipe() { return Applied::template recipe<ScanBody>(Pattern::Scan, Base::OpTraits::info()); }

  void run_on_cpu(Pass pass, const Piece& piece) override {
    if (pass == Pass::Fold) return Base::run_on_cpu(pass, piece);
    auto* const out = static_cast<T*>(piece.output);
    const auto source = this->applied_.for_cpu(piece);
    if (start_)
      cpu::scan<true>(out, source, this->cpu_op(), carry(piece.index), piece.traffic, piece.first, piece.last);
    else cpu::scan<false>(out, source, this->cpu_op(), carry(piece.index), piece.traffic, piece.first, piece.last);
  }

  void run_on_cuda(Pass pass, const Piece& piece, const cuda::Queue& queue) override {
    if (pass == Pass::Fold) return Base::run_on_cuda(pass, piece, queue);
#ifdef __CUDACC__
    [[maybe_unused]] auto* const out = static_cast<T*>(piece.output);
    if constexpr (Base::on_cuda && Base::OpTraits::builtin && std::is_same_v<T, typename InputBinding::Element>)
      cuda::scan_with_cub(queue, out, static_cast<const T*>(piece.inputs[0]), cub_op(), carry(piece.index),
                          start_.has_value(), piece.first, piece.last);
    else if constexpr (Base::on_cuda)
      cuda::scan(queue, out, this->applied_.for_cuda(piece), this->cuda_op(), this->commutative_, carry(piece.index),
                 start_.has_value(), piece.first, piece.last);
#endif
  }

  // Afterwards totals_[k] is the carry out of piece k.
  void make_carries() override {
    std::optional<T> running = start_;
    for (std::size_t piece = 0; piece + 1 < this->totals_.size(); ++piece) {
      cpu::append(running, this->totals_[piece].value(), this->cpu_op());
      this->totals_[piece] = running;
    }
  }

  [[nodiscard]] const void* carry_into(std::size_t piece) const override { return carry(piece); }

private:
#ifdef __CUDACC__
  // CUB has a faster tuning for a sum, which it knows by the operator's type.
  [[nodiscard]] auto cub_op() const {
    if constexpr (std::is_same_v<Op, std::plus<>> || std::is_same_v<Op, std::plus<T>>) return ::cuda::std::plus<T>{};
    else return this->cuda_op();
  }
#endif

  [[nodiscard]] const T* carry(std::size_t piece) const {
    const std::optional<T>& before = piece == 0 ? start_ : this->totals_[piece - 1];
    return before ? &*before : nullptr;
  }

  std::optional<T> start_;
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
