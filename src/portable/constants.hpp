// Spells a constant's value in OpenCL C from its bytes, so that it arrives bit for bit and in any locale.
#pragma once

#include <asterism/detail/definition.hpp>

#include <string>

namespace asterism::detail::portable {

struct SpeltConstant {
  std::string declaration;
  std::string use;
};

// `type` and `bounds` are already in OpenCL C.
SpeltConstant spell_constant(const Definition& constant, const std::string& type, const std::string& name,
                             const std::string& bounds);

} // namespace asterism::detail::portable
