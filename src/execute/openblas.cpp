#include "src/execute/openblas.hpp"

namespace asterism::detail {
namespace {

void* load_openblas() {
  constexpr const char* name = "libopenblas.so.0";
  constexpr int has_its_own_threads = 1;
  // If the program uses it too, the number of its threads is the program's to choose.
  if (void* const loaded = dlopen(name, RTLD_NOW | RTLD_NOLOAD)) return loaded;
  void* const library = dlopen(name, RTLD_NOW);
  auto* const threading = routine_of<int()>(library, "openblas_get_parallel");
  if (threading != nullptr && threading() == has_its_own_threads)
    routine_of<void(int)>(library, "openblas_set_num_threads")(1);
  return library;
}

} // namespace

// In Fortran's order the transposed product is that of the factors the other way round.
bool multiply_with_openblas(const ProductRows& rows, const Piece& piece) {
  static void* const library = load_openblas();
  auto* const gemm = routine_of<void(const char*, const char*, const int*, const int*, const int*, const void*,
                                     const void*, const int*, const void*, const int*, const void*, void*, const int*)>(
      library, rows.product.letter + std::string("gemm_"));
  if (gemm == nullptr) return false;
  gemm(rows.product.transposes_right ? "T" : "N", rows.product.transposes_left ? "T" : "N", &rows.cols, &rows.rows,
       &rows.inner, rows.one(), piece.data[ProductRows::right], &rows.right_stride, rows.left_in(piece),
       &rows.left_stride, ProductRows::zero(), rows.out_in(piece), &rows.cols);
  return true;
}

} // namespace asterism::detail
