// Matrix products by cuBLAS. Its header is not needed, so a toolkit without it will do.
#include "src/cuda/state.hpp"

#include <asterism/error.hpp>

namespace asterism::detail::cuda {
namespace {

void check_cublas(int status) {
  if (status != 0) throw Error("cuBLAS failed with status " + std::to_string(status));
}

} // namespace

// In Fortran's order the transposed product is that of the factors the other way round.
bool multiply_with_cublas(const ProductRows& rows, const Piece& piece, const Queue& queue) {
  static void* const library = dlopen(("libcublas.so." + std::to_string(CUDART_VERSION / 1000)).c_str(), RTLD_NOW);
  auto* const gemm =
      routine_of<int(void*, int, int, int, int, int, const void*, const void*, int, const void*, int, const void*,
                     void*, int)>(library, std::string("cublas") + rows.capital() + "gemm_v2");
  if (gemm == nullptr) return false;
  cudaStream_t stream = queue.stream();
  std::shared_ptr<void>& handle = this_worker().cublas;
  if (!handle) {
    void* made = nullptr;
    // It fails where the containers leave it no memory.
    if (routine_of<int(void**)>(library, "cublasCreate_v2")(&made) != 0) return false;
    handle = {made, routine_of<int(void*)>(library, "cublasDestroy_v2")};
    check_cublas(routine_of<int(void*, cudaStream_t)>(library, "cublasSetStream_v2")(made, stream));
  }
  check_cublas(gemm(handle.get(), rows.product.transposes_right ? 1 : 0, rows.product.transposes_left ? 1 : 0,
                    rows.cols, rows.rows, rows.inner, rows.one(), piece.data[ProductRows::right], rows.right_stride,
                    rows.left_in(piece), rows.left_stride, ProductRows::zero(), rows.out_in(piece), rows.cols));
  return true;
}

} // namespace asterism::detail::cuda
