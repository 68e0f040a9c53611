#include "src/opencl/clblast.hpp"

namespace asterism::detail::opencl {
namespace {

template <class Number>
bool multiply_numbers(Number one, const ProductRows& rows, const ClDevice& device, const portable::Launch& launch) {
  constexpr int row_major = 101;
  constexpr int as_it_is = 111;
  constexpr int transposed = 112;
  using Size = std::size_t;
  static void* const library = dlopen("libclblast.so.1", RTLD_NOW);
  auto* const gemm = routine_of<int(int, int, int, Size, Size, Size, Number, cl_mem, Size, Size, cl_mem, Size, Size,
                                    Number, cl_mem, Size, Size, cl_command_queue*, cl_event*)>(
      library, std::string("CLBlast") + rows.capital() + "gemm");
  if (gemm == nullptr) return false;
  const auto buffer_of = [&](Size argument) {
    return reinterpret_cast<cl_mem>(launch.locations[argument].slab); // NOLINT(performance-no-int-to-ptr)
  };
  const auto offset_of = [&](Size argument, Size element) {
    return (static_cast<Size>(launch.locations[argument].offset) + element * sizeof(Number)) / sizeof(Number);
  };
  const auto wide = [](int number) { return static_cast<Size>(number); };
  cl_command_queue queue = device.queue;
  return gemm(row_major, rows.product.transposes_left ? transposed : as_it_is,
              rows.product.transposes_right ? transposed : as_it_is, wide(rows.rows), wide(rows.cols), wide(rows.inner),
              one, buffer_of(ProductRows::left), offset_of(ProductRows::left, rows.first_left), wide(rows.left_stride),
              buffer_of(ProductRows::right), offset_of(ProductRows::right, 0), wide(rows.right_stride), Number{},
              buffer_of(ProductRows::out), offset_of(ProductRows::out, rows.first_out), wide(rows.cols), &queue,
              nullptr) == 0;
}

} // namespace

bool multiply_with_clblast(const ProductRows& rows, const ClDevice& device, const portable::Launch& launch) {
  switch (rows.product.letter) {
  case 's': return multiply_numbers(1.f, rows, device, launch);
  case 'd': return multiply_numbers(1.0, rows, device, launch);
  case 'c': return multiply_numbers(cl_float2{{1, 0}}, rows, device, launch);
  default: return multiply_numbers(cl_double2{{1, 0}}, rows, device, launch);
  }
}

} // namespace asterism::detail::opencl
