// For an algorithm in which each rank works Alone on a stretch of some vectors. Where ranks do not call together, the
// one stretch has all elements, and nothing here does any work.
#pragma once

#include <asterism/detail/ranks.hpp>
#include <asterism/slice.hpp>
#include <asterism/vector.hpp>

namespace asterism::detail {

template <class T>
using Writable = Slice<T, 1, true>;

class Stretches {
public:
  // Whether the first of two elements, which need not be aligned, comes before the second.
  using Precedes = std::function<bool(const void*, const void*)>;
  enum class Ties { MayBeSplit, StayTogether };

  // A rank gets the elements in the rows that it computes. `what` names the steps that the ranks take.
  Stretches(const char* what, const Selection& elements);

  // Of this rank's stretch.
  [[nodiscard]] std::size_t first() const { return first_; }
  [[nodiscard]] std::size_t count() const { return count_; }
  // How many of that many elements there are before it. An empty stretch needs none.
  [[nodiscard]] std::size_t before(std::size_t wanted) const { return count_ > 0 ? std::min(wanted, first_) : 0; }

  template <class X>
  [[nodiscard]] auto own(X&& container, std::size_t earlier = 0) const {
    return slice(flat(container), first_ - before(earlier), count_ + before(earlier));
  }

  // This rank's stretch on the host, once it has been brought. Until it is dropped the container has no other use.
  [[nodiscard]] std::shared_ptr<const std::byte> open(const Selection& elements) const;

  // All ranks call the next four. After these two each may read, or also write, its own() of the container.
  void bring(const Selection& elements, std::size_t earlier = 0) const;
  void hand_over(const Selection& elements) const;

  // These two move elements between the stretches, which so change their lengths. The columns have been handed over,
  // and move as the first does. A rank gets the elements of earlier ranks first, and each rank's in their order.
  //
  // For this one each stretch must be sorted. Afterwards no key comes before one of an earlier stretch.
  void regroup_in_order(const Precedes& precedes, Ties ties, std::span<const Selection> columns) noexcept;
  // The first column holds places. Each goes to the owner of that place, and then counts from that one's first.
  void regroup_by_place(const Stretches& owners, std::span<const Selection> columns) noexcept;

  // See concatenated().
  static Contents concatenate(const char* what, const Selection& own, std::size_t element_bytes);

private:
  using Arrange = std::function<void(const std::byte* own, std::size_t element_bytes, std::byte* outgoing)>;

  void set_borders(std::vector<std::size_t> borders);
  void set_counts(const std::vector<std::size_t>& counts);
  void share_out(const Selection& elements, std::size_t earlier, bool reads, bool writes) const;
  void hand_over_unread(const Selection& elements) const;
  // `arrange` puts the elements in the order of the ranks that get them. `counts` has how many each gets.
  void regroup(const std::vector<std::size_t>& counts, const Arrange& arrange, std::span<const Selection> columns);

  const char* what_;
  std::vector<std::size_t> borders_; // each rank's first, and then the size. It is empty if there is one stretch
  std::size_t first_ = 0;
  std::size_t count_;
};

template <class F>
auto alone(const F& work) {
  const Alone scope;
  return work();
}

// The sum of the earlier ranks' numbers, and of all.
struct SumOfRanks {
  std::size_t earlier, all;
};
SumOfRanks sum_of_ranks(const char* what, std::size_t own);

// The vector of all ranks that has their own ones end to end. Each leaves out its first `skipped` elements.
template <class T>
Vector<T> concatenated(const char* what, Vector<T> own, std::size_t skipped = 0) {
  if (!is_collective()) return own;
  Vector<T> all;
  adopt(all, Stretches::concatenate(what, selection_of(own).sliced(skipped, own.size() - skipped), sizeof(T)));
  return all;
}

} // namespace asterism::detail
