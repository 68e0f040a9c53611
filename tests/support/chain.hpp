// A seeded chain of calls, cuts and host views, against a sequential model.
#pragma once

#include <cstddef>

// Returns the number of results that differed from the model's.
int run_chain(unsigned seed, std::size_t size, int steps);
