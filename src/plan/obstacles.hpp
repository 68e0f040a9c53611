// Why a call is not fused with the one before it. The report shows these, and docs/planning.md explains them.
#pragma once

#include <string_view>

namespace asterism::detail::obstacle {

inline constexpr std::string_view switched_off = "ASTERISM_FUSE is 0";
inline constexpr std::string_view one_by_one = "they were planned one by one";
inline constexpr std::string_view other_shape = "their shapes differ";
inline constexpr std::string_view needs_a_fold = "it uses the result of a fold";

// On CPUs.
inline constexpr std::string_view fits_the_cache = "the data fits the cache anyway";
inline constexpr std::string_view irregular = "one of them is a scan, or does not go through its containers in order";
inline constexpr std::string_view far_apart = "one of them may use any element of what the other writes";
inline constexpr std::string_view band_too_large = "the rows that they need at once would not fit the cache";
inline constexpr std::string_view parts_too_short = "each core has too few rows for their radii";
inline constexpr std::string_view nothing_shared = "there is no container that both go through in order";

// On devices.
inline constexpr std::string_view other_kind = "one of them is not a map, a stencil or a fold to one value";
inline constexpr std::string_view scattered_output = "one of them writes to a block or with a stride";
inline constexpr std::string_view empty_argument = "one of them has an empty container";
inline constexpr std::string_view no_source = "one of them has no portable text";
inline constexpr std::string_view reproducible = "one of them is reproducible";
inline constexpr std::string_view after_a_fold = "it comes after a fold";
inline constexpr std::string_view other_positions = "one of them uses what the other writes at other positions";
inline constexpr std::string_view kernel_is_full = "the kernel is full, or the loop has come round";
inline constexpr std::string_view better_with_next = "it saves more in the next kernel";
inline constexpr std::string_view not_built = "they have not run long enough to repay building a kernel";
inline constexpr std::string_view too_many = "the program has too many fused kernels";
inline constexpr std::string_view no_room = "the device has no room for a second buffer";
inline constexpr std::string_view slower = "the fused kernel was slower";
inline constexpr std::string_view failed = "the fused kernel could not be built: ";

} // namespace asterism::detail::obstacle
