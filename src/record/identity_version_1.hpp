// Describes a call as its key of version 1 did, so that what release 0.1.0 stored for it can be found.
#pragma once

#include "src/record/identity.hpp"

namespace asterism::detail {

// Only for a call whose functions are all portable or the library's own.
Version1Query version_1_query(const InstanceKey& key);

} // namespace asterism::detail
