#include "src/record/scratch.hpp"

#include "src/running.hpp"

#include <asterism/detail/ranks.hpp>

namespace asterism::detail {

Scratch::Scratch(std::shared_ptr<Storage> output, std::size_t elements, std::size_t rows) {
  // Ranks must all make the same containers, however their own queues stand.
  if (!is_collective()) {
    output_ = output;
    const std::lock_guard lock(submission_mutex());
    storage_ = std::exchange(output->scratch, {}).lock();
  }
  if (!storage_ || storage_->elements() != elements || storage_->rows() != rows)
    storage_ = Storage::make(elements, output->element_bytes(), rows, mapping_of_new_containers());
}

Scratch::~Scratch() {
  if (!output_) return;
  const std::lock_guard lock(submission_mutex());
  output_->scratch = storage_;
}

} // namespace asterism::detail
