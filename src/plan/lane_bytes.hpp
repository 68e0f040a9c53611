// Which bytes of a batch's containers each lane touches in all of its steps.
#pragma once

#include "src/plan/batch_situation.hpp"

namespace asterism::detail {

struct LaneSchedule;

class LaneBytes {
public:
  LaneBytes(const BatchSituation& situation, const LaneSchedule& schedule);

  // Whether the lane must not run while something else reads those bytes, or writes them.
  [[nodiscard]] bool conflicts(std::size_t lane, std::size_t container, ByteRange bytes, bool are_written) const {
    const Hulls& own = hulls_[lane * containers_ + container];
    return overlap(are_written ? own.used : own.written, bytes);
  }

private:
  struct Hulls {
    ByteRange used{SIZE_MAX, 0}, written{SIZE_MAX, 0};
  };

  void add(std::size_t lane, std::size_t container, ByteRange bytes, bool are_written);

  std::size_t containers_;
  std::vector<Hulls> hulls_;
};

} // namespace asterism::detail
