// The planner's constants, in seconds where they are times. Chosen on 16 Xeon cores with an H100 or H200.
#pragma once

#include <cstddef>

namespace asterism::detail::tuning {

// What the runtime adds to the kernels' time.
inline constexpr double cpu_call = 25e-6;
inline constexpr double cpu_task = 6e-6;
inline constexpr double cpu_batch = 10e-6; // of one call, on several cores
inline constexpr double device_call = 12e-6;
inline constexpr double device_task = 10e-6; // each further one
inline constexpr double transfer = 15e-6;
inline constexpr double sharing = 60e-6;
inline constexpr double sharing_the_host = 200e-6; // more, when transfers compete with the CPUs for its memory

// For teams that each fill a table of their own.
inline constexpr double merging = 500e-6;
inline constexpr double merging_a_byte = 1e-9;

// The calling thread runs a call that takes no longer than this, unless it has lately taken much longer.
inline constexpr double longest_direct_call = 120e-6;
inline constexpr double worst_direct_call = 1e-3;

// Of one core's time, for each job that a core still has to run. Cores that have run out of jobs take pieces.
inline constexpr double longest_direct_call_in_a_farm = 50e-3;
inline constexpr double shared_piece = 25e-6;

inline constexpr double most_unpaid_overruns = 2;

// Cores get several tasks each, which evens out their speeds, while the tasks stay this long.
inline constexpr double cpu_task_worth_adding = 200e-6;
inline constexpr std::size_t planes_per_halo_plane = 15;
inline constexpr std::size_t most_overlapped_tasks = 16;
// For a function that has never run, for each unit of guessed work.
inline constexpr double guessed_core_seconds = 0.5e-9;

// Sharing must promise this much, since estimates err. So must leaving the last call's shares.
inline constexpr double sharing_margin = 1.1;
inline constexpr double change_margin = 1.05;
inline constexpr std::size_t share_steps = 64;
// Pinning is weighed once in so many calls, since that takes microseconds.
inline constexpr std::size_t calls_between_weighings = 8;

// A shared call is dealt out as it runs if it is this long, and if its data travels anyway or cheaply.
inline constexpr double least_dealt_call = 2e-3;
inline constexpr double cheap_moving = 0.25;
inline constexpr double dealt_grain = 50e-6; // of the whole call's time
inline constexpr double first_grain = 1e-3;  // of a worker's time, in a first call
inline constexpr std::size_t fewest_grains = 32;
inline constexpr std::size_t most_grains = 1024;

// A predicted call is dealt if it may well take this many times as long.
inline constexpr double doubt_worth_checking = 1.3;
// It must also stand to lose this much. Beside a GPU, dealing new containers cost some 2 ms, and calls of up to 10 ms
// did better with the predicted shares.
inline constexpr double least_loss_worth_checking = 15e-3;
// A device with a smaller predicted share waits until the CPUs have shown that they need it.
inline constexpr double share_that_starts_at_once = 0.75;
inline constexpr double joining_a_deal = 0.5e-3;

// A new function with less guessed work than this starts on the CPUs alone.
inline constexpr std::size_t least_probed_work = 8192;
// A device that has the data gets a whole call of a new size, if that should take no longer than this.
inline constexpr double longest_try = 5e-3;
// An idle team is tried again after the calls have taken some multiple of what a probe costs. The multiple grows with
// each probe.
inline constexpr double probe = 200e-6;
// How much slower than a device one core is assumed to be, in a call that cannot be cut and that it has never run.
inline constexpr double feared_slowness = 1000;
inline constexpr double first_patience = 2;
inline constexpr double firm_patience = 128;
inline constexpr double most_patience = 2048;

// A call on its own runs on the CPUs as a batch of one, rather than as tasks, if it takes no longer than this.
inline constexpr double longest_batch_of_one = 1e-3;
// A thread that has further calls to make runs a batch itself only if that takes no longer than this.
inline constexpr double longest_batch_before_going_on = 20e-6;
// Under StarPU's policies, longer calls are not batched, so that the policy places their tasks.
inline constexpr double longest_call_kept_from_a_policy = 10e-3;
// A batch with this many calls is likely to come again.
inline constexpr std::size_t least_calls_of_a_loop = 8;
// What another team must promise before a loop's data moves there.
inline constexpr double batch_change_margin = 1.15;
inline constexpr double life_of_a_schedule = 50e-3;
inline constexpr std::size_t most_uses_of_a_schedule = 1024;
inline constexpr std::size_t most_uses_in_a_farm = 4;
inline constexpr std::size_t uses_of_a_tentative_schedule = 4;

// What a kernel costs a device at least, within a batch. A fold to an output has two.
inline constexpr double cuda_launch = 2e-6;
inline constexpr double opencl_launch = 8e-6;
// These are for a team that has never run a call of a batch.
inline constexpr double guessed_core_bandwidth = 8e9; // bytes a second
inline constexpr double gpu_lanes_worth_a_core = 64;
inline constexpr double core_under_opencl = 0.5;

// These are of one core's time in a batch.
inline constexpr double shortest_shared_batch = 9e-6;
inline constexpr double shortest_part = 1e-6;
inline constexpr double part_worth_adding = 40e-6; // beyond one for each worker, which evens out their speeds
inline constexpr double feared_element = 20e-9;    // of a function that has never run
inline constexpr double shortest_added_part = 4e-6;
inline constexpr double lane_wait = 0.8e-6; // what a call loses to waiting, for each doubling of its cores
// Of all its containers. The calls then find more of a lane in the cache, where one has just left it for the next.
inline constexpr std::size_t most_bytes_of_a_lane = std::size_t{512} << 10;
// On a rank, fewer rows then wait for a halo, and the others can take over from a worker that has lost its core.
inline constexpr std::size_t lanes_of_a_ranks_worker = 4;
inline constexpr std::size_t most_lanes = 256;

// Fusion by bands. A cache fill is as many bytes as one core has cache to itself.
inline constexpr std::size_t cache_fills_before_bands = 1; // of each core's data
// A few calls spare too little traffic from the level 3 cache to repay the bands' short loops. On two EPYC cores, two
// fused calls on 8 MB took 1.3 times as long as unfused ones.
inline constexpr std::size_t calls_of_a_long_group = 4;
inline constexpr std::size_t further_fills_of_a_short_group = 8;
inline constexpr double cache_fills_of_a_band = 0.75; // with all the rows that its calls lag by
// A call's band has one element for so many bytes of that cache, which hides the 0.3 microseconds of starting it.
inline constexpr std::size_t cache_bytes_for_each_of_a_band = 128;
inline constexpr std::size_t least_lag = 64; // in elements, so that bands start on cache lines
// Borders are read from memory a second time, so a part must be several times as long as the longest lag.
inline constexpr std::size_t least_lags_of_a_part = 4;
inline constexpr std::size_t lags_of_an_added_part = 16;

// Fusion into a device's kernels. A launch takes about as long as moving so many bytes does.
inline constexpr double bytes_worth_a_launch = 2e6;
inline constexpr std::size_t most_fused_calls = 16;
// OpenCL may allow only 1 kB, and a kernel has some of its own.
inline constexpr std::size_t most_fused_parameter_bytes = 768;
// The part of its time that a call on its own is expected to save in a kernel with constant extents.
inline constexpr double saving_of_constants = 0.25;
// What a fused kernel must be expected to have saved by now, in seconds, before it is compiled. The compiler takes the
// cores of a device that is a CPU. Looking for it on disk is cheaper by that factor.
inline constexpr double saving_worth_a_build = 0.02;
inline constexpr double saving_worth_a_build_on_a_cpu = 5;
inline constexpr double lookups_worth_a_build = 20;
// Of the fused kernel, and as many of its calls apart.
inline constexpr std::size_t fusion_trials = 4;
// A trial is timed from its launch to its wait, which on a small grid take longer than its kernels.
inline constexpr double noise_of_a_fusion_trial = 2e-6;

} // namespace asterism::detail::tuning
