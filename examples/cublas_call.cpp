// A matrix product by the user's own code: a loop on a CPU, and cuBLAS on a GPU.
#include "support/example.hpp"

#include <asterism/asterism.hpp>

#include <iostream>

#ifdef HAS_CUBLAS
#include <cublas_v2.h>
#endif

namespace ast = asterism;

namespace {

using In = ast::Buffer<const float>;
using Out = ast::Buffer<float>;

void multiply_on_cpu(Out c, In a, In b) {
  const std::size_t inner = a.extent[1];
  const std::size_t cols = c.extent[1];
  std::fill_n(c.data, c.size, 0.0f);
  for (std::size_t i = 0; i < c.extent[0]; ++i)
    for (std::size_t k = 0; k < inner; ++k)
      for (std::size_t j = 0; j < cols; ++j) c.data[i * cols + j] += a.data[i * inner + k] * b.data[k * cols + j];
}

#ifdef HAS_CUBLAS
void multiply_with_cublas(cudaStream_t stream, Out c, In a, In b) {
  const auto must_succeed = [](cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
  };
  // Each GPU has a thread of its own.
  static thread_local cublasHandle_t handle = nullptr;
  if (handle == nullptr) must_succeed(cublasCreate(&handle));
  must_succeed(cublasSetStream(handle, stream));
  const auto rows = static_cast<int>(c.extent[0]);
  const auto inner = static_cast<int>(a.extent[1]);
  const auto cols = static_cast<int>(c.extent[1]);
  const float one = 1;
  const float zero = 0;
  // cuBLAS is column-major, so it sees each matrix transposed.
  must_succeed(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, cols, rows, inner, &one, b.data, cols, a.data, inner,
                           &zero, c.data, cols));
}

auto product() { return ast::Call().cpu(multiply_on_cpu).cuda(multiply_with_cublas); }
#else
auto product() { return ast::Call().cpu(multiply_on_cpu); }
#endif

} // namespace

const char* const example::usage = "\nMultiplies two matrices, with cuBLAS if there is a GPU.";

void example::run(const Arguments& /*arguments*/) {
  ast::Matrix<float> a(300, 64);
  const ast::Matrix<float> b(64, 500, 2);
  ast::Matrix<float> c(300, 500);
  ast::iota(a);
  product().name("product")(ast::writes(c), ast::reads(a), ast::reads(b));

  // Twice the sum of the last 64 numbers.
  check("the largest element", ast::Reduce(ast::maximum)(c), 64 * (19136 + 19199), 0);
  std::cout << ast::report();
}
