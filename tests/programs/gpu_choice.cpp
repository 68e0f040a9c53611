// Built without nvcc. It says which kind of worker has run a call that names OpenCL in each of the ways, or none.
#include <asterism/call.hpp>
#include <asterism/error.hpp>
#include <asterism/farm.hpp>
#include <asterism/map.hpp>
#include <asterism/report.hpp>
#include <asterism/vector.hpp>

#include <iostream>

namespace ast = asterism;

ASTERISM_FUNCTION(int, doubled, (int x), { return 2 * x; });

namespace {

// It starts the runtime before main().
const std::size_t cuda_workers =
    ast::worker_count(ast::Device::Cuda); // NOLINT(bugprone-throwing-static-initialization)

} // namespace

int main() try {
  ast::Vector<int> v(1000, 1);
  ast::Map(doubled).name("anywhere")(v, v);
  ast::Map(doubled).on(ast::Device::OpenCl)(v, v);
  ast::Map(doubled).split({.opencl = 1})(v, v);
  ast::Farm([&](int /*job*/) { ast::Map(doubled)(v, v); }).on(ast::Device::OpenCl)(std::array{0});
#ifdef HAS_AN_OPENCL_BODY
  ast::Call().opencl([](_cl_command_queue* /*queue*/, ast::OpenClBuffer /*buffer*/) {})(ast::reads(v));
#endif
  std::cout << v.read()[999] << " with " << cuda_workers << " CUDA workers\n" << ast::report();
} catch (const ast::Error& error) {
  std::cout << error.what() << '\n';
  return 2;
}
