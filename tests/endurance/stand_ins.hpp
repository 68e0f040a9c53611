// Functions of the system's and the drivers', replaced by ones that fail on demand.
#pragma once

#include <atomic>
#include <string_view>

// What is to fail.
inline constinit std::string_view shortage;
inline constinit std::atomic<int> refusals = 0;
