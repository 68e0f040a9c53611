// The typed half of a scan. It folds every piece but the last, turns the totals into carries on the host, then scans
// every piece.
#pragma once

#include <asterism/codelets/cpu/scan.hpp>
#include <asterism/detail/reduce_body.hpp>

#ifdef __CUDACC__
#include <asterism/codelets/cuda/scan.cuh>
#endif

namespace asterism::detail {
inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class T, class Input, class Op>
class ScanBody final : public ReduceBody<Application<T, Input::call_rank, Identity, Input>, Op> {
  using Applied = Application<T, Input::call_rank, Identity, Input>;
  using Base = ReduceBody<Applied, Op>;

public:
  ScanBody(const Joiner<T, Op>& joiner, const std::optional<T>& exclusive_start)
      : Base(Applied({}), joiner), start_(exclusive_start), is_exclusive_(start_.has_value()) {}

  static Recipe* make_recipe() {
    return Applied::template make_recipe<ScanBody, OneOutput<T, Input::call_rank, ArgumentKind::Element>>(
        Pattern::Scan, Base::OpTraits::template info<T>());
  }

  void run_on_cpu(Pass pass, const Piece& piece) override {
    if (pass == Pass::Fold) return Base::run_on_cpu(pass, piece);
    auto* const out = static_cast<T*>(piece.data[0]);
    const auto source = this->applied_.template source<Device::Cpu>(piece);
    if (is_exclusive_)
      cpu::scan<true>(out, source, this->cpu_op(), carry(piece.index), piece.traffic, piece.first, piece.last);
    else cpu::scan<false>(out, source, this->cpu_op(), carry(piece.index), piece.traffic, piece.first, piece.last);
  }

  void run_on_cuda(Pass pass, const Piece& piece, const cuda::Queue& queue) override {
    if (pass == Pass::Fold) return Base::run_on_cuda(pass, piece, queue);
#ifdef __CUDACC__
    [[maybe_unused]] auto* const out = static_cast<T*>(piece.data[0]);
    if constexpr (Base::on_cuda && Base::OpTraits::builtin && std::is_same_v<Input, ElementBinding<T, 1>>)
      if (piece.last - piece.first >= cuda::least_elements_for_cub)
        return cuda::scan_with_cub(queue, out, static_cast<const T*>(piece.data[1]), cub_op(), carry(piece.index),
                                   is_exclusive_, piece.first, piece.last);
    if constexpr (Base::on_cuda)
      cuda::scan(queue, out, this->applied_.template source<Device::Cuda>(piece), this->cuda_op());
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

  void take_totals_of_ranks(std::span<const Parcel> totals) override {
    for (const Parcel& parcel : totals)
      if (const std::optional<T> total = Base::total_in(parcel)) cpu::append(start_, *total, this->cpu_op());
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

  std::optional<T> start_; // the carry into the first piece
  bool is_exclusive_;
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
