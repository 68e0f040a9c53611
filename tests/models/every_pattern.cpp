// Makes a call of each pattern, and with each kind of argument. Built with release 0.1.0, it wrote version_1/, so its
// calls and functions must stay as they are. With an argument, it also runs a stencil through OpenCL.
#include <asterism/asterism.hpp>

namespace ast = asterism;

ASTERISM_TYPEDEF(float, real);
ASTERISM_STRUCT(Extremes, { real low, high; });
ASTERISM_CONSTANT(float, taps[3], {0.25f, 0.5f, 0.25f});
ASTERISM_FUNCTION(float, axpy, (float x, float y, float a), { return a * x + y; });
ASTERISM_FUNCTION(float, product, (float x, float y), { return x * y; });
ASTERISM_FUNCTION(Extremes, around, (float x), {
  const Extremes both = {x - 1, product(x, 2)};
  return both;
});
ASTERISM_FUNCTION(float, cross, (ast::Region2D<float> r), { return r(-1, 0) + r(1, 0) + r(0, -1) + r(0, 1); });
ASTERISM_FUNCTION(float, blur, (ast::Region1D<float> r), { return taps[0] * r(-1) + taps[1] * r(0) + taps[2] * r(1); });
ASTERISM_FUNCTION(float, corner, (ast::Pool2D<float> p), { return p(0, 0); });
ASTERISM_FUNCTION(float, pick, (ast::Index2D at, ast::Row<float> row, ast::Col<float> col, ast::Vec<float> all),
                  { return row(0) + col(0) + all(at.row); });
ASTERISM_FUNCTION(float, noise, (ast::Random r), { return ast::uniform(&r); });
ASTERISM_FUNCTION(float, row_length, (ast::SparseRow<float> row), { return (float)row.size; });
ASTERISM_FUNCTION(int, length, (ast::Vec<char> text), { return (int)text.size; });
ASTERISM_FUNCTION(void, emit_parity, (ast::Emitter<int, int> emit, int number), { emit(number % 2, 1); });

namespace {

constexpr std::size_t n = 32;

enum class Colour : unsigned char { Red };

struct Unported {
  int a, b;
};

void maps() {
  ast::Vector<float> x(n, 1.f);
  ast::Vector<float> y(n, 2.f);
  ast::Vector<float> half(n / 2);
  ast::Matrix<float> m(n, n, 1.f);
  ast::Matrix<float> out(n, n);
  const ast::Scalar<float> a(2.f);
  ast::Map(axpy).name("value")(y, x, y, 2.f);
  ast::Map(axpy).name("reproducible").reproducible()(y, x, y, 2.f);
  ast::Map(axpy).name("scalar")(y, x, y, a);
  ast::Map(axpy).name("matrix")(out, m, m, 2.f);
  ast::Map(product).name("strided in")(half, ast::strided(x, 2), 2.f);
  ast::Map(product).name("strided out")(ast::strided(y, 2), half, 2.f);
  ast::Map(product).name("lazy")(y, ast::lazy(product, ast::slice(x, 0, n), x), 2.f);
  ast::Map(around).name("outputs")(ast::outputs(x, y), x);
  ast::Map(pick).name("accessors")(out, ast::indices(n, n), ast::rows(m), ast::cols(m), ast::whole(x));
  ast::Map(noise).name("random")(y, ast::random(1));
  ast::MapPairs(product).name("pairs")(out, x, y);
  ast::transpose(out, m);
  const ast::Vector<float> copy = x;
  (void)copy.read();
}

void stencils() {
  ast::Matrix<float> m(n, n, 1.f);
  ast::Matrix<float> out(n, n);
  ast::Matrix<float> small(n / 2, n / 2);
  ast::MapOverlap(cross).name("stencil").radius(1, 1)(out, m);
  ast::MapOverlap(cross).name("red").radius(1, 1).update(ast::Update::Red)(out, m);
  ast::MapOverlap(blur).name("along rows").radius(1).along_rows()(out, m);
  ast::MapOverlap(blur).name("along cols").radius(1).along_cols()(out, m);
  ast::MapPool(corner).name("pool").window(2, 2)(small, m);
}

void folds() {
  ast::Vector<float> x(n, 1.f);
  ast::Vector<float> y(n);
  ast::Vector<int> whole_numbers(n, 1);
  const ast::Matrix<float> m(n, n, 1.f);
  (void)ast::Reduce(std::plus<>{}).name("sum")(x);
  (void)ast::Reduce(std::plus<>{}).name("sum of ints")(whole_numbers);
  (void)ast::Reduce(ast::maximum).name("maximum")(x);
  (void)ast::Reduce(ast::keep_first).name("first")(x);
  (void)ast::blas::dot(x, x);
  ast::Reduce(ast::minimum).name("rows").rows(y, m);
  ast::Reduce(ast::minimum).name("cols").cols(y, m);
  ast::MapPairsReduce(product, std::plus<>{}).name("fold of pairs")(y, x, x);
  ast::Scan(std::plus<>{}).name("scan")(y, x);
}

void other_types() {
  ast::Vector<Colour> colours(n);
  ast::Vector<Unported> unported(n);
  ast::Vector<long double> wide(n);
  ast::Vector<Extremes> extremes(n);
  ast::fill(colours, Colour::Red);
  ast::fill(unported, Unported{});
  ast::fill(wide, 1.0L);
  ast::fill(extremes, Extremes{});
#ifndef __CUDACC__ // which refuses local types
  struct Local {
    float a, b;
  };
  ast::Vector<Local> local(n);
  ast::fill(local, Local{});
#endif
}

void irregular() {
  const ast::SparseMatrix<float> a(ast::Matrix<float>(n, n, 1.f));
  const ast::Vector<float> x(n, 1.f);
  ast::Vector<float> y(n);
  ast::spmv(y, a, x);
  ast::Map(row_length).name("sparse rows")(y, ast::rows(a));
  ast::Vector<int> numbers(2, 1);
  ast::Vector<int> counts(2);
  ast::Map(length).name("strings")(numbers, ast::Strings(std::vector<std::string>{"a", "bc"}));
  ast::MapReduceByKey(emit_parity, std::plus<>{}).name("by key").into(counts, numbers);
}

} // namespace

int main(int argc, char** /*argv*/) {
  maps();
  stencils();
  folds();
  other_types();
  irregular();
  if (argc > 1) {
    const ast::Matrix<float> m(1024, 1024, 1.f);
    ast::Matrix<float> out(1024, 1024);
    for (int call = 0; call < 30; ++call) {
      ast::MapOverlap(cross).name("stencil").radius(1, 1).on(ast::Device::OpenCl)(out, m);
      ast::wait();
    }
  }
  ast::wait();
}
