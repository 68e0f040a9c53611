// The inputs, and the right answers from plain loops.
#pragma once

#include "problem.hpp"

namespace benchmark {

std::vector<float> make_input(std::size_t size, unsigned seed);

// The shape of about that many elements for the work, over the start of x and y.
Problem make_problem(Work work, std::span<const float> x, std::span<const float> y);

// Whether that is the result of one call.
bool is_right(const Problem& problem, std::span<const float> result);

} // namespace benchmark
