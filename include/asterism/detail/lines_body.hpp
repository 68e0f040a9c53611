// The typed half of a call that folds a line of a function's results into each element of its output.
#pragma once

#include <asterism/codelets/cpu/lines.hpp>
#include <asterism/detail/application.hpp>

#ifdef __CUDACC__
#include <asterism/codelets/cuda/calls.cuh>
#endif

namespace asterism::detail {
inline namespace ASTERISM_COMPILER_NAMESPACE {

template <Walk Way, bool Pairs, class Output, class Applied, class Op>
class LinesBody final : public Body {
public:
  using T = typename Applied::value_type;
  using OpTraits = typename Joiner<T, Op>::Traits;
  static constexpr bool on_cuda = Applied::on_cuda && Joiner<T, Op>::on_cuda;

  LinesBody(Applied applied, Joiner<T, Op> joiner, const std::optional<T>& start)
      : applied_(std::move(applied)), joiner_(std::move(joiner)), start_(start) {}

  static Recipe* make_recipe() {
    Recipe* const recipe =
        Applied::template make_recipe<LinesBody, Output>(Pattern::Lines, OpTraits::template info<T>());
    recipe->walk = Way;
    recipe->are_pairs = Pairs;
    return recipe;
  }

  // CPUs share a single long line: they fold pieces of its positions, and the pass that writes then joins those.
  void run_on_cpu([[maybe_unused]] Pass pass, const Piece& piece) override {
    const auto out = Output::sink(piece.arguments, piece.data);
    const auto source = applied_.template source<Device::Cpu>(piece);
    const auto op = joiner_.template on<Device::Cpu>();
    if constexpr (Way == Walk::Runs) {
      if (pass == Pass::Fold) {
        totals_[piece.index].emplace(cpu::reduce(source, op, joiner_.commutative, piece.first, piece.last));
        return;
      }
      if (!totals_.empty() && totals_.front()) {
        const T total = cpu::fold_pairwise(0, totals_.size(), [&](std::size_t index) { return *totals_[index]; }, op);
        return store(out, 0, start_ ? op(*start_, total) : total);
      }
    }
    cpu::fold_lines<Way, Pairs>(out, source, op, joiner_.commutative, start(), piece.first, piece.last);
  }

  void expect_pieces([[maybe_unused]] std::size_t count) override {
    if constexpr (Way == Walk::Runs) totals_ = RecycledVector<std::optional<T>>(count);
  }

  void run_on_cuda(Pass /*pass*/, [[maybe_unused]] const Piece& piece,
                   [[maybe_unused]] const cuda::Queue& queue) override {
#ifdef __CUDACC__
    if constexpr (on_cuda)
      cuda::fold_lines<Way, Pairs>(queue, Output::sink(piece.arguments, piece.data),
                                   applied_.template source<Device::Cuda>(piece), joiner_.template on<Device::Cuda>());
#endif
  }

  [[nodiscard]] Callees callees() const override { return {applied_.callee(), detail::callee_of(joiner_.op)}; }
  [[nodiscard]] std::array<const void*, 2> functions() const override {
    return {applied_.object(), static_cast<const void*>(std::addressof(joiner_.op))};
  }
  [[nodiscard]] bool is_commutative() const override { return joiner_.commutative; }
  [[nodiscard]] const void* carry_into(std::size_t /*piece*/) const override { return start(); }

private:
  [[nodiscard]] const T* start() const { return start_ ? &*start_ : nullptr; }

  Applied applied_;
  Joiner<T, Op> joiner_;
  std::optional<T> start_;
  RecycledVector<std::optional<T>> totals_;
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
