// A program that starts StarPU itself and mixes its own task with skeleton calls.
#include "support/devices.hpp"

#include <asterism/map.hpp>
#include <asterism/portable.hpp>
#include <asterism/reduce.hpp>
#include <asterism/vector.hpp>

#include <starpu.h>

ASTERISM_FUNCTION(int, square, (int x), { return x * x; });

int main() {
  if (starpu_init(nullptr) != 0) return 1;
  ast::Vector<int> v{1, 2, 3};
  ast::Map(square)(v, v);
  {
    const auto view = v.write();
    starpu_codelet codelet{};
    codelet.cpu_funcs[0] = [](void** /*buffers*/, void* first) { *static_cast<int*>(first) += 100; };
    starpu_task* task = starpu_task_create();
    task->cl = &codelet;
    task->cl_arg = view.data();
    if (starpu_task_submit(task) != 0) return 1;
    starpu_task_wait_for_all();
  }
  starpu_shutdown();
  return ast::Reduce(std::plus<>{})(v) == 101 + 4 + 9 ? 0 : 1;
}
