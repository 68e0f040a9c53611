// A Call's body runs on a device's worker, so it can use the back end as the runtime does.
#include "src/cuda/backend.hpp"
#include "support/harness.hpp"

#include <asterism/call.hpp>

#ifdef CL_TARGET_OPENCL_VERSION
#include <CL/cl.h>
#endif
#ifdef __CUDACC__
#include <asterism/codelets/cuda/launch.cuh>
#endif

namespace {

namespace detail = ast::detail;

// `queue_work` is called before each mark.
[[maybe_unused]] void pass_marks(ast::Device kind, const auto& queue_work) {
  detail::Backend& backend = detail::backend_of(kind);
  for (int round = 0; round < 3; ++round) {
    queue_work();
    backend.mark();
    while (!backend.oldest_mark_is_reached()) {
    }
  }
}

} // namespace

BOOST_AUTO_TEST_SUITE(backends)

#ifdef CL_TARGET_OPENCL_VERSION
BOOST_AUTO_TEST_CASE(an_opencl_mark_follows_the_work_before_it,
                     *boost::unit_test::precondition(Needs{ast::Device::OpenCl})) {
  ast::Vector<int> sevens(1 << 20, 7);
  std::vector<int> read(sevens.size());
  int last = 0;
  ast::Call().opencl([&](cl_command_queue queue, ast::OpenClBuffer from) {
    pass_marks(ast::Device::OpenCl, [&] {
      read.back() = 0;
      clEnqueueReadBuffer(queue, from.memory, CL_FALSE, from.offset * sizeof(int), read.size() * sizeof(int),
                          read.data(), 0, nullptr, nullptr);
    });
    last = read.back();
  })(ast::reads(sevens));
  BOOST_TEST(last == 7);
}
#endif

#ifdef __CUDACC__
namespace {

// It has padding.
struct AddStep {
  char sign;
  int step;
};

__global__ void add_to_each(int* to, const int* from, AddStep added) {
  to[threadIdx.x] = from[threadIdx.x] + added.sign * added.step;
}

void add_step(int* to, const int* from, std::size_t size, int step) {
  const detail::cuda::Queue queue = detail::cuda::worker_queue({});
  AddStep added{1, step};
  detail::cuda::clear_padding(added);
  const std::array<detail::cuda::ParameterBytes, 3> parameters{
      {{&to, sizeof to}, {&from, sizeof from}, {&added, sizeof added}}};
  queue.submit({detail::cuda::handle_of(queue, add_to_each), 1, static_cast<unsigned>(size)}, parameters);
}

} // namespace

BOOST_AUTO_TEST_CASE(batches_that_recur_are_replayed_with_their_own_values,
                     *boost::unit_test::precondition(Needs{ast::Device::Cuda})) {
  ast::Vector<int> first(100, 0);
  ast::Vector<int> second(100, 0);
  const std::size_t replays_before = detail::cuda::graph_launches();
  int sum = 0;
  ast::Call().cuda([&](cudaStream_t /*stream*/, ast::Buffer<int> from, ast::Buffer<int> to) {
    detail::Backend& backend = detail::backend_of(ast::Device::Cuda);
    // An odd number of swaps makes two graphs.
    const auto run_batch = [&] {
      backend.begin_batch();
      for (int launch = 0; launch < 11; ++launch) {
        const int step = launch == 4 ? sum % 97 : 1;
        add_step(to.data, from.data, to.size, step);
        sum += step;
        std::swap(from, to);
      }
      backend.end_batch();
    };
    pass_marks(ast::Device::Cuda, [&] {
      for (int batch = 0; batch < 10; ++batch) run_batch();
    });
  })(ast::updates(first), ast::updates(second));
  check_elements(first, std::vector(100, sum));
  BOOST_TEST(detail::cuda::graph_launches() - replays_before >= 24U);
}
#endif

BOOST_AUTO_TEST_SUITE_END()
