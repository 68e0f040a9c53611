// The typed half of a call that folds a function of each row's entries.
#pragma once

#include <asterism/codelets/cpu/segments.hpp>
#include <asterism/detail/application.hpp>

#ifdef __CUDACC__
#include <asterism/codelets/cuda/calls.cuh>
#endif

namespace asterism::detail {
inline namespace ASTERISM_COMPILER_NAMESPACE {

// The arguments are the output, the flags if there are any, the offsets and the chunks. Then come two lazy ones, for
// the rows that are wanted and the entries that count, and those of the function.
template <bool HasFlags, class Output, class Wanted, class Counts, class Applied, class Op>
class SegmentsBody final : public Body {
public:
  using T = typename Applied::value_type;
  using OpTraits = typename Joiner<T, Op>::Traits;
  static constexpr bool on_cuda = Applied::on_cuda && Joiner<T, Op>::on_cuda;

  SegmentsBody(Applied applied, Joiner<T, Op> joiner, const std::optional<T>& start)
      : applied_(std::move(applied)), joiner_(std::move(joiner)) {
    if (start) start_.append(*start, joiner_.template on<Device::Cpu>());
  }

  static Recipe* make_recipe() {
    static_assert(Output::entries == 1, "a fold of a sparse matrix's rows has one output");
    std::vector<ArgumentType> own;
    if (HasFlags) OneOutput<std::uint32_t, 1, ArgumentKind::Element>::add_types<T>(own);
    own.push_back({ArgumentKind::Offsets, type_info_of<std::size_t>(), 1});
    own.push_back({ArgumentKind::Whole, type_info_of<std::size_t>(), 1});
    Wanted::add_types(own);
    Counts::add_types(own);
    Recipe* const recipe =
        Applied::template make_recipe<SegmentsBody, Output>(Pattern::Segments, OpTraits::template info<T>());
    recipe->arguments.insert(recipe->arguments.begin() + 1, own.begin(), own.end());
    recipe->outputs = offsets_at;
    for (ArgumentType& type : std::span(recipe->arguments).subspan(counts_at)) type.per_entry = true;
    return recipe;
  }

  void run_on_cpu(Pass /*pass*/, const Piece& piece) override {
    cpu::fold_segments(segments<Device::Cpu>(piece), piece.first, piece.last);
  }

  void run_on_cuda(Pass /*pass*/, [[maybe_unused]] const Piece& piece,
                   [[maybe_unused]] const cuda::Queue& queue) override {
#ifdef __CUDACC__
    if constexpr (on_cuda)
      cuda::fold_segments(queue, segments<Device::Cuda>(piece),
                          static_cast<const RowChunk*>(piece.data[offsets_at + 1]));
#endif
  }

  [[nodiscard]] Callees callees() const override { return {applied_.callee(), detail::callee_of(joiner_.op)}; }
  [[nodiscard]] std::array<const void*, 2> functions() const override {
    return {applied_.object(), static_cast<const void*>(std::addressof(joiner_.op))};
  }
  [[nodiscard]] const void* carry_into(std::size_t /*piece*/) const override {
    return start_.present ? &start_.room.value : nullptr;
  }

private:
  static constexpr std::size_t offsets_at = HasFlags ? 2 : 1;
  static constexpr std::size_t wanted_at = offsets_at + 3;
  static constexpr std::size_t counts_at = wanted_at + Wanted::entries + 1;

  template <Device Where>
  [[nodiscard]] auto segments(const Piece& piece) const {
    const auto join = [&]<class Sink, class... Parts>(const Sink& out, const Parts&... parts) {
      return Segments<Sink, Parts...>{out, HasFlags ? static_cast<std::uint32_t*>(piece.data[1]) : nullptr,
                                      static_cast<const std::size_t*>(piece.data[offsets_at]), parts..., start_};
    };
    return join(Output::sink(piece.arguments, piece.data), Wanted({}).template source<Where>(piece, wanted_at),
                Counts({}).template source<Where>(piece, counts_at),
                applied_.template source<Where>(piece, counts_at + Counts::entries), joiner_.template on<Where>());
  }

  Applied applied_;
  Joiner<T, Op> joiner_;
  Partial<T> start_;
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
