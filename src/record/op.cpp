#include "src/record/op.hpp"

namespace asterism::detail {

Op::Op(std::shared_ptr<const Signature> of_call, Call& call)
    : signature(std::move(of_call)), body(std::move(call.body)), values(signature->value_offsets.back()),
      is_for_workers(call.options.async) {
  containers.reserve(signature->argument_of_operand.size());
  for (const std::size_t argument : signature->argument_of_operand) {
    std::shared_ptr<Storage>& storage = call.arguments[argument].storage;
    // The end of a wrapper must not be put off, since it brings the user's memory up to date.
    if (storage->host().is_the_users()) containers.emplace_back(std::shared_ptr<void>(), storage.get());
    else containers.push_back(std::move(storage));
  }
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    Argument& argument = call.arguments[index];
    const std::size_t offset = signature->value_offsets[index];
    if (offset < signature->value_offsets[index + 1])
      std::memcpy(&values[offset], argument.value.data(), argument.value.size());
    if (!signature->keeps_objects) continue;
    if (argument.rows) objects.emplace_back(std::move(argument.rows));
    else objects.push_back(std::move(argument.function));
  }
}

void* Op::object_of(std::size_t argument) const {
  const std::size_t offset = signature->value_offsets[argument];
  const void* object = nullptr;
  if (offset < signature->value_offsets[argument + 1]) object = &values[offset];
  else if (signature->keeps_objects) object = objects[argument].get();
  return const_cast<void*>(object); // NOLINT(cppcoreguidelines-pro-type-const-cast): a reader only reads it
}

} // namespace asterism::detail
