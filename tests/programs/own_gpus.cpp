// Run on two ranks of one machine that has two OpenCL accelerators. Each rank must take another one.
#include <asterism/cluster.hpp>
#include <asterism/device.hpp>
#include <asterism/report.hpp>

#include <starpu.h>

int main() { // NOLINT(bugprone-exception-escape)
  if (asterism::worker_count(asterism::Device::OpenCl) != 1) return 1;
  const int device = starpu_worker_get_devid(starpu_worker_get_by_type(STARPU_OPENCL_WORKER, 0));
  return device == static_cast<int>(asterism::cluster::rank()) ? 0 : 1;
}
