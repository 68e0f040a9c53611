// The temporary of a call that cannot work in place. While earlier calls on the same output are still queued, it is
// theirs again, so that a loop touches two containers rather than a new one in each step. It goes with the last of
// them.
#pragma once

#include "src/memory/storage.hpp"

namespace asterism::detail {

class Scratch {
public:
  // It has elements like the output's, and their values are unspecified.
  Scratch(std::shared_ptr<Storage> output, std::size_t elements, std::size_t rows);
  Scratch(Scratch&&) noexcept = default;
  Scratch& operator=(Scratch&&) noexcept = default;
  // By then the calls that use it must be queued.
  ~Scratch();

  [[nodiscard]] const std::shared_ptr<Storage>& storage() const { return storage_; }

private:
  std::shared_ptr<Storage> output_, storage_;
};

} // namespace asterism::detail
