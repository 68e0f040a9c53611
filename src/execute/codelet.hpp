#pragma once

#include "src/memory/handles.hpp"

namespace asterism::detail {

// A codelet with one function for every kind of worker, which on a device need not wait for its kernels. StarPU's own
// policies see our models through the cost function. StarPU uses it until it shuts down, so it has no destructor.
class Codelet {
public:
  using CostFunction = double (*)(starpu_task*, starpu_perfmodel_arch*, unsigned);

  Codelet(const char* name, starpu_cpu_func_t function, CostFunction expected_microseconds) {
    model_.type = STARPU_PER_ARCH;
    model_.symbol = "asterism";
    model_.arch_cost_function = expected_microseconds;
    codelet_.cpu_funcs[0] = codelet_.cuda_funcs[0] = codelet_.opencl_funcs[0] = function;
    codelet_.cuda_flags[0] = STARPU_CUDA_ASYNC;
    codelet_.opencl_flags[0] = STARPU_OPENCL_ASYNC;
    allow_any_tiles(codelet_);
    codelet_.model = &model_;
    codelet_.name = name;
  }

  starpu_codelet* get() { return &codelet_; }

private:
  starpu_perfmodel model_{};
  starpu_codelet codelet_{};
};

} // namespace asterism::detail
