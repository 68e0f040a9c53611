// What the examples share: a main function, a check against a known answer, progress and pictures.
#pragma once

#include <asterism/matrix.hpp>

#include <string>
#include <vector>

namespace example {

using Arguments = std::vector<std::string>;

// Each example defines these two. `usage` starts with its arguments, each in brackets.
extern const char* const usage;
void run(const Arguments& arguments);

// Prints both values, and throws if they differ by more than the tolerance.
void check(const std::string& what, double value, double expected, double tolerance);

// Redraws one line on a terminal, and otherwise prints each tenth.
void show_progress(std::size_t done, std::size_t all);

// From black at `low`, through red and yellow, to white at `high`.
void write_picture(const std::string& path, const asterism::Matrix<float>& values, float low, float high);

} // namespace example
