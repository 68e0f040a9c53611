// The bytes of a kernel's parameters.
#pragma once

#include "src/portable/kernel_calls.hpp"

#include <functional>

namespace asterism::detail::portable {

using PassBytes = std::function<void(const void*, std::size_t)>;

// These give `pass` each parameter in turn: those that all kernels start with, and then those of a call whose kernels
// are built from source. `totals` is the scratch memory, as a slab.
void pass_settings(const KernelCall& kernel, const Launch& launch, std::uintptr_t totals, std::size_t carry_words,
                   const PassBytes& pass);
void pass_arguments(const Launch& launch, const PassBytes& pass);

// How many bytes both come to.
std::size_t parameter_bytes(const Recipe& recipe);

} // namespace asterism::detail::portable
