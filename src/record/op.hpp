// A call as data: its signature, and the containers and values that are its own.
#pragma once

#include "src/memory/view_wait.hpp"
#include "src/record/signature.hpp"
#include "src/record/training.hpp"
#include "src/runtime/load.hpp"

#include <asterism/detail/testing.hpp>

#include <functional>

namespace asterism::detail {

// For a call that is started before its caller goes on, and so can refer to the caller's variables.
struct Directions {
  ForcedCut forced;
  Training* training = nullptr;
  // These two are of a scan on several ranks. Its caller waits for the folds, and resumes it once it has a carry.
  std::shared_ptr<Countdown> folded;
  std::function<void()> resume;
};

// For a caller that waits.
struct CallResult {
  CallNumber call = 0;
  std::shared_ptr<Countdown> ended;
  std::shared_ptr<Failure> failure;
  std::optional<ViewWait> view_wait;
};

struct Op {
  // Takes what it needs out of the call, which must have that signature.
  Op(std::shared_ptr<const Signature> of_call, Call& call);

  // Fills in a Piece's `data`, and the arguments' locations unless that span is empty. `location_of` gives an
  // operand's.
  void address_arguments(std::span<void*> data, std::span<Location> locations, const auto& location_of) const {
    for (std::size_t index = 0; index < data.size(); ++index) {
      const std::size_t operand = signature->operands.of_arguments()[index];
      if (operand == Operands::none) {
        data[index] = object_of(index);
        continue;
      }
      const Location location = location_of(operand).after(signature->call.arguments[index].first *
                                                           signature->operands.all()[operand].element_bytes);
      data[index] = location.address();
      if (!locations.empty()) locations[index] = location;
    }
  }

  std::shared_ptr<const Signature> signature;
  std::shared_ptr<Body> body;
  RecycledVector<std::shared_ptr<Storage>> containers; // one for each operand, until the op has been started
  RecycledVector<std::byte> values;
  RecycledVector<std::shared_ptr<const void>> objects; // for each argument its function or row table, if any has one
  CallId id;
  std::shared_ptr<Load> load;  // of a rank's share, while the ranks compare their times
  bool is_for_workers = false; // it may wait for its caller to go on, for such a call, or for a view
  Directions* directions = nullptr;
  CallResult* result = nullptr;

private:
  // Of an argument without a container.
  [[nodiscard]] void* object_of(std::size_t argument) const;
};

} // namespace asterism::detail
