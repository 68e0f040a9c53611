#pragma once

namespace benchmark {

// Gives each OpenMP thread one of this rank's cores. The first is the program's, and keeps them all.
void bind_threads(int threads);

} // namespace benchmark
