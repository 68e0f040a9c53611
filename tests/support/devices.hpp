// The kinds of worker that a test process runs on. ASTERISM_TEST_DEVICES names them, as in "cpu+opencl".
#pragma once

#include <asterism/device.hpp>

#include <vector>

namespace ast = asterism;

std::vector<ast::Device> devices_under_test();
// All of those but the CPUs.
std::vector<ast::Device> accelerators();
bool is_under_test(ast::Device kind);
