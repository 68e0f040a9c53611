// The typed half of a call that folds a function's results to one total for each piece.
#pragma once

#include <asterism/codelets/cpu/reduce.hpp>
#include <asterism/detail/application.hpp>

#ifdef __CUDACC__
#include <asterism/codelets/cuda/calls.cuh>
#endif

namespace asterism::detail {
inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class Applied, class Op>
class ReduceBody : public Body {
public:
  using T = typename Applied::value_type;
  using OpTraits = typename Joiner<T, Op>::Traits;
  static constexpr bool on_cuda = Applied::on_cuda && Joiner<T, Op>::on_cuda;

  ReduceBody(Applied applied, Joiner<T, Op> joiner) : applied_(std::move(applied)), joiner_(std::move(joiner)) {}

  static Recipe* make_recipe() {
    return Applied::template make_recipe<ReduceBody, NoOutput>(Pattern::Reduce, OpTraits::template info<T>());
  }

  void run_on_cpu(Pass /*pass*/, const Piece& piece) override {
    totals_[piece.index].emplace(cpu::reduce(applied_.template source<Device::Cpu>(piece), cpu_op(),
                                             joiner_.commutative, piece.first, piece.last));
  }

  void run_on_cuda(Pass /*pass*/, [[maybe_unused]] const Piece& piece,
                   [[maybe_unused]] const cuda::Queue& queue) override {
#ifdef __CUDACC__
    if constexpr (on_cuda) cuda::reduce(queue, applied_.template source<Device::Cuda>(piece), cuda_op());
#endif
  }

  [[nodiscard]] Callees callees() const override { return {applied_.callee(), detail::callee_of(joiner_.op)}; }
  [[nodiscard]] std::array<const void*, 2> functions() const override {
    return {applied_.object(), static_cast<const void*>(std::addressof(joiner_.op))};
  }
  [[nodiscard]] bool is_commutative() const override { return joiner_.commutative; }

  void expect_pieces(std::size_t count) override { totals_ = RecycledVector<std::optional<T>>(count); }

  void take_total([[maybe_unused]] std::size_t piece, [[maybe_unused]] const void* bytes) override {
    if constexpr (std::is_trivially_copyable_v<T>) totals_[piece].emplace(from_bytes<T>(bytes));
  }

  [[nodiscard]] bool totals_travel() const override { return can_travel<T>(); }

  [[nodiscard]] Parcel packed_total() const override {
    if constexpr (can_travel<T>()) return detail::packed(total({}));
    else return {};
  }

  void take_totals_of_ranks(std::span<const Parcel> totals) override {
    expect_pieces(totals.size());
    for (std::size_t rank = 0; rank < totals.size(); ++rank)
      if (std::optional<T> total = total_in(totals[rank])) totals_[rank].emplace(std::move(*total));
  }

  // After the call has ended: `start` and then every piece's total, in order.
  [[nodiscard]] std::optional<T> total(std::optional<T> start) const {
    RecycledVector<const T*> totals;
    totals.reserve(totals_.size());
    for (const std::optional<T>& total : totals_)
      if (total) totals.push_back(std::addressof(*total));
    const auto total_of = [&](std::size_t index) { return *totals[index]; };
    if (!totals.empty()) cpu::append(start, cpu::fold_pairwise(0, totals.size(), total_of, cpu_op()), cpu_op());
    return start;
  }

protected:
  static std::optional<T> total_in([[maybe_unused]] const Parcel& parcel) {
    if constexpr (can_travel<T>()) return unpacked<std::optional<T>>(parcel);
    else return {};
  }

  [[nodiscard]] auto cpu_op() const { return joiner_.template on<Device::Cpu>(); }
  [[nodiscard]] auto cuda_op() const { return joiner_.template on<Device::Cuda>(); }

  Applied applied_;
  Joiner<T, Op> joiner_;
  RecycledVector<std::optional<T>> totals_;
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
