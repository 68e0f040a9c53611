// Training kernels for ways of reading memory, for branches, and for integers.
#include "tools/calibration/kernels.hpp"

#include <asterism/asterism.hpp>

namespace asterism::tools {
namespace {

using Floats = Arrays<float>;

ASTERISM_FUNCTION(float, look_up, (float x, Vec<float> table),
                  { return table((size_t)((x - 0.5f) * (float)(table.size - 1))); });

ASTERISM_FUNCTION(float, box, (Region2D<float> r), {
  float sum = 0;
  for (int down = -r.radius[0]; down <= r.radius[0]; ++down)
    for (int across = -r.radius[1]; across <= r.radius[1]; ++across) sum += r(down, across);
  return sum;
});

ASTERISM_FUNCTION(float, along_row, (Row<float> row), {
  float sum = 0;
  for (size_t k = 0; k < row.size; ++k) sum += row(k) * row(k);
  return sum;
});

ASTERISM_FUNCTION(float, down_column, (float x, Col<float> column, int length), {
  float sum = 0;
  for (int k = 0; k < length; ++k) sum += x * column((size_t)k);
  return sum;
});

ASTERISM_FUNCTION(float, forked, (float x, int turns), {
  float a = x;
  for (int turn = 0; turn < turns; ++turn) {
    if (a < 1) a = 1.9f * a - 0.4f + 0.01f * x;
    else a = 3.4f - 1.9f * a + 0.001f * x * a;
  }
  return a;
});

ASTERISM_FUNCTION(uint32_t, mix, (uint32_t word), {
  word = (word ^ word >> 15) * 0x2C1B3C6DU;
  return word ^ (word << 7) ^ (word >> 12);
});

ASTERISM_FUNCTION(float, mixed, (float x), {
  uint32_t word = (uint32_t)(x * 1e6f);
  for (uint32_t turn = 0; turn < 8; ++turn) word = mix(word + turn);
  return (float)(word >> 8);
});

ASTERISM_FUNCTION(float, mixed_often, (float x, int turns), {
  const uint32_t seed = (uint32_t)(x * 1e6f);
  uint32_t word = seed;
  uint32_t sum = 0;
  for (int turn = 0; turn < turns; ++turn) {
    word = mix(word);
    sum += mix(word + seed) & mix(word - seed);
  }
  return (float)(sum >> 8);
});

ASTERISM_FUNCTION(float, remainders, (float x, int turns), {
  const int number = (int)(x * 1e6f);
  int sum = 0;
  for (int turn = 0; turn < turns; ++turn) sum += number % (turn + 3);
  return (float)sum;
});

ASTERISM_FUNCTION(float, bell, (float x), { return exp(-x * x); });

template <class Call>
Kernel kernel(const char* name, std::vector<int> settings, Call call) {
  return {name, std::move(settings), [call](Inputs& inputs, int setting) -> Kernel::Run {
            return [call, &arrays = inputs.floats, setting] { call(arrays, setting); };
          }};
}

Kernel::Run gather(Inputs& inputs, int table_size) {
  return [&a = inputs.floats, table = Vector<float>(static_cast<std::size_t>(table_size), 1.F)] {
    Map(look_up)(flat(a.out), flat(a.x), whole(table));
  };
}

template <class Fold>
Kernel lines(const char* name, bool are_rows, Fold fold) {
  return {name, {0}, [=](Inputs& inputs, int) -> Kernel::Run {
            const Matrix<float>& x = inputs.floats.x;
            return [fold, &x, out = Vector<float>(are_rows ? x.rows() : x.cols())]() mutable { fold(out, x); };
          }};
}

// Its entries lie near the diagonal, as those of most matrices do.
Kernel::Run sparse_product(Inputs& inputs, int row_length) {
  const auto length = static_cast<std::size_t>(row_length);
  const std::size_t rows = std::min<std::size_t>(inputs.size, 1 << 21) / length;
  std::vector<std::size_t> offsets{0};
  std::vector<std::uint32_t> columns;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t entry = 0; entry < length; ++entry)
      columns.push_back(static_cast<std::uint32_t>(row + entry * entry));
    offsets.push_back(columns.size());
  }
  const std::size_t cols = rows + length * length;
  // from_csr() would make calls of its own.
  const auto pattern =
      std::make_shared<detail::SparsePattern>(cols, Vector<std::size_t>(offsets), Vector<std::uint32_t>(columns));
  return [matrix = SparseMatrix<float>(detail::SparseParts<float>{pattern, Vector<float>(columns.size(), 1.F)}),
          x = Vector<float>(cols, 1.F), y = Vector<float>(rows)]() mutable { spmv(y, matrix, x); };
}

} // namespace

std::vector<Kernel> access_kernels() {
  const auto looping = [](auto function) {
    return [function](Floats& a, int turns) { Map(function)(flat(a.out), flat(a.x), turns); };
  };
  return {
      {"gather", {1 << 10, 1 << 19, 1 << 24}, gather},
      kernel("box", {1, 5}, [](Floats& a, int radius) { MapOverlap(box).radius(radius, radius)(a.out, a.x); }),
      kernel("scan", {0}, [](Floats& a, int) { Scan(std::plus<>{})(flat(a.out), flat(a.x)); }),
      kernel("hash", {0}, [](Floats& a, int) { Map(mixed)(flat(a.out), flat(a.x)); }),
      kernel("hashes", {24}, looping(mixed_often)),
      kernel("branches", {2, 64}, looping(forked)),
      kernel("columns", {32},
             [](Floats& a, int length) {
               Map(down_column)(a.out, a.x, cols(a.y), std::min(length, static_cast<int>(a.y.rows())));
             }),
      lines("rows", true, [](Vector<float>& out, const Matrix<float>& x) { Map(along_row)(out, rows(x)); }),
      lines("row sums", true, [](Vector<float>& out, const Matrix<float>& x) { Reduce(std::plus<>{}).rows(out, x); }),
      kernel("sum of calls", {0}, [](Floats& a, int) { static_cast<void>(MapReduce(bell, std::plus<>{})(flat(a.x))); }),
      kernel("remainders", {20}, looping(remainders)),
      lines("column sums", false,
            [](Vector<float>& out, const Matrix<float>& x) { Reduce(std::plus<>{}).cols(out, x); }),
      {"sparse product", {16}, sparse_product},
  };
}

} // namespace asterism::tools
