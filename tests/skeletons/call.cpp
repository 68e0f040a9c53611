#include "support/harness.hpp"
#include "support/simple_functions.hpp"

#include <asterism/call.hpp>
#include <asterism/slice.hpp>

#ifdef CL_TARGET_OPENCL_VERSION
#include <CL/cl.h>
#endif

using std::size_t;

namespace {

// Each body copies `count` elements from the end of one buffer to the start of another.
void shift_on_cpu(ast::Buffer<const int> from, ast::Buffer<int> to, size_t count) {
  std::copy_n(from.data + from.size - count, count, to.data);
}

auto with_cuda(const auto& call) {
#ifdef __CUDACC__
  return call.cuda([](cudaStream_t stream, ast::Buffer<const int> from, ast::Buffer<int> to, size_t count) {
    cudaMemcpyAsync(to.data, from.data + from.size - count, count * sizeof(int), cudaMemcpyDeviceToDevice, stream);
  });
#else
  return call;
#endif
}

auto with_opencl(const auto& call) {
#ifdef CL_TARGET_OPENCL_VERSION
  return call.opencl([](cl_command_queue queue, ast::OpenClBuffer from, ast::OpenClBuffer to, size_t count) {
    clEnqueueCopyBuffer(queue, from.memory, to.memory, (from.offset + from.size - count) * sizeof(int),
                        to.offset * sizeof(int), count * sizeof(int), 0, nullptr, nullptr);
  });
#else
  return call;
#endif
}

} // namespace

BOOST_AUTO_TEST_SUITE(call)

BOOST_FIXTURE_TEST_CASE(each_device_runs_its_own_body_in_order_with_the_skeletons, UsesEveryDevice) {
  const auto shift = with_opencl(with_cuda(ast::Call(shift_on_cpu))).name("shift");
  for (const size_t n : {10UL, 300000UL}) {
    const auto try_with = [&](const auto& call) {
      ast::Vector<int> from(n);
      ast::Vector<int> to(n, -1);
      ast::Map(numbered)(from, ast::indices(n));
      call(ast::reads(ast::slice(from, 1, 5)), ast::writes(ast::slice(to, 3, 2)), size_t{2});
      call(ast::reads(from), ast::updates(from), n - 1);
      ast::Map(count_up)(to, to);
      check_elements(to, tabulate(n, [](size_t i) { return i == 3 || i == 4 ? static_cast<int>(i) + 2 : 0; }));
      check_elements(from, tabulate(n, [&](size_t i) { return static_cast<int>(std::min(i + 1, n - 1)); }));
    };
    for (int round = 0; round < 3; ++round) try_with(shift);
    for (const ast::Device kind : devices_under_test()) with_cut(n / 3, [&] { try_with(shift.on(kind)); });
  }
  const ast::SkeletonReport report = ast::report().at("shift");
  BOOST_TEST(report.cpu.tasks + report.cuda.tasks + report.opencl.tasks == report.calls);
  for (const ast::Device kind : devices_under_test()) BOOST_TEST(report.on(kind).tasks > 0U);
}

BOOST_AUTO_TEST_CASE(misuse_and_failures, *boost::unit_test::precondition(Needs{ast::Device::Cpu})) {
  ast::Matrix<int> m(2, 3);
  size_t cols = 0;
  ast::Call([&](ast::Buffer<const int> all) { cols = all.extent[1]; })(ast::reads(m));
  BOOST_TEST(cols == 3U);
  const auto failing =
      ast::Call([](ast::Buffer<int> /*a*/, ast::Buffer<int> /*b*/) { throw std::domain_error("mine"); });
  check_refused([&] { failing(ast::writes(m), ast::updates(m)); }, {"Call", "argument 1", "argument 2", "overlap"});
  ast::Scalar<int> s;
  for (const ast::Device kind : accelerators())
    check_refused([&] { failing.on(kind)(ast::writes(m), ast::updates(s)); }, {"no body"});
  if (ast::cluster::size() > 1) return;
  failing(ast::writes(m), ast::updates(s));
  BOOST_CHECK_THROW(static_cast<void>(s.get()), std::domain_error);
  BOOST_CHECK_THROW(static_cast<void>(m.read()), std::domain_error);
}

BOOST_AUTO_TEST_SUITE_END()
