// The names that the manual's fragments take as given: a namespace for each page and block. They are never run.
#pragma once

#include <asterism/asterism.hpp>

#include <fstream>

namespace ast = asterism;
using Floats = ast::Vector<float>;
using Doubles = ast::Vector<double>;
using Ints = ast::Vector<int>;
using Grid = ast::Matrix<float>;
using Sparse = ast::SparseMatrix<double>;

struct Given {
  using T = float;
  std::size_t n, rows, cols, i, j, flat, vertices, seed, step;
  float v, start, factor;
  float* pointer;
  std::vector<float> std_vector;
  std::string path;
  Floats out, in, x, y, vector, vertical, horizontal;
  Grid matrix, grid;
  ast::Scalar<float> scalar;
  std::plus<> op, row_op, col_op;
  float (*f)(float);
};

template <class... Parameters>
struct Taking : Given {
  float (*f)(Parameters...);
};

namespace by_key_1 {
struct Given : ::Given {
  Ints key_vector, value_vector, dense, numbers;
};
} // namespace by_key_1

namespace clusters_1 {
void read_rows(float* into, std::size_t first_row, std::size_t rows);
} // namespace clusters_1

namespace graphs_1 {
struct Given : ::Given {
  Sparse A;
  Ints sources, targets;
  Doubles weights;
};
} // namespace graphs_1

namespace graphs_3 {
struct Given {
  ast::Graph g;
  Ints states;
};
} // namespace graphs_3

namespace planning_2 {
struct Given {
  Grid now, next;
  float (*diffused)(ast::Region2D<float>);
  float (*reacted)(float);
};
} // namespace planning_2

namespace skeletons_1 {
using Given = Taking<>;
} // namespace skeletons_1

namespace skeletons_2 {
struct Given : ::Given {
  Grid out, in;
  struct {
    float operator()(ast::Region1D<float> line) const;
    float operator()(ast::Region2D<float> patch) const;
  } f;
};
} // namespace skeletons_2

namespace skeletons_3 {
using skeletons_2::Given;
} // namespace skeletons_3

namespace skeletons_4 {
struct Given : Taking<ast::Pool2D<float>> {
  Grid out, in;
};
} // namespace skeletons_4

namespace skeletons_5 {
using Given = Taking<float, float>;
} // namespace skeletons_5

namespace skeletons_8 {
using cudaStream_t = CUstream_st*;
using cl_command_queue = _cl_command_queue*;
struct Given {
  Floats a, c;
};
} // namespace skeletons_8

namespace skeletons_9 {
struct Given {
  using R = double;
  std::vector<int> items;
  R (*worker)(int);
  std::optional<int> (*source)();
  void (*sink)(R);
  int (*job1)();
  void (*job2)();
};
} // namespace skeletons_9

namespace sparse_1 {
struct Given : ::Given {
  Ints row_indices, col_indices, offsets;
  Doubles values, x, y;
  ast::Matrix<double> dense_matrix;
};
} // namespace sparse_1

namespace sparse_2 {
struct Given : ::Given {
  Sparse A;
  Doubles out, x;
  double (*f)(double, double);
  double (*g)(double, std::uint32_t, ast::Vec<double>);
};
} // namespace sparse_2

namespace sparse_3 {
struct Given : ::Given {
  Grid dense_or_sparse;
};
} // namespace sparse_3
