// The checking mode. CMake defines ASTERISM_CHECKED for this program.
#include "support/harness.hpp"

#include <asterism/map_overlap.hpp>
#include <asterism/map_pool.hpp>
#include <asterism/sparse_matrix.hpp>
#include <asterism/tensor.hpp>

using std::size_t;

namespace {

ASTERISM_FUNCTION(int, of_vector, (ast::Vec<int> v, int i), { return v((size_t)i); });
ASTERISM_FUNCTION(int, of_matrix, (ast::Mat<int> m, size_t i, size_t j), { return m(i, j); });
ASTERISM_FUNCTION(int, of_cube, (ast::Ten3<int> t, size_t j), { return t(1, j, 3); });
ASTERISM_FUNCTION(int, of_tensor, (ast::Ten4<int> t, size_t l), { return t(0, 0, 0, l); });
ASTERISM_FUNCTION(int, of_lines, (ast::Row<int> r, ast::Col<int> c, size_t i, size_t j), { return r(i) * c(j); });
ASTERISM_FUNCTION(int, of_sparse_row, (ast::SparseRow<int> row, size_t k), { return row(k); });
ASTERISM_FUNCTION(int, of_pool, (ast::Pool2D<int> p, size_t i, size_t j), { return p(i, j); });
ASTERISM_FUNCTION(int, of_region, (ast::Region2D<int> r, int i, int j), { return r(i, j); });

// Every element of the inputs is 1. `call(n)` reads at n, which is allowed up to `last`.
template <class Output>
void check_limit(Output out, int last, std::string_view message, const auto& call) {
  call(out, last);
  check_elements(out, std::vector(out.size(), 1));
  check_refused(
      [&] {
        call(out, last < 0 ? last - 1 : last + 1);
        ast::wait();
      },
      {message});
}

} // namespace

BOOST_AUTO_TEST_CASE(whole_containers) {
  const ast::Vector<int> out(3);
  const ast::Vector<int> v(5, 1);
  const ast::Matrix<int> m(4, 5, 1);
  const ast::Tensor3<int> cube(2, 3, 4, 1);
  const ast::Tensor4<int> tensor(2, 3, 4, 5, 1);
  const auto from_vector = [&](auto& to, int i) { ast::Map(of_vector)(to, ast::whole(v), i); };
  check_limit(out, 4, "Vec at index 5 of axis 0, whose extent is 5", from_vector);
  check_limit(out, 0, "Vec at index -1", [&](auto& to, int i) { from_vector(to, -i); });
  check_limit(out, 3, "Mat at index 4 of axis 0",
              [&](auto& to, int i) { ast::Map(of_matrix)(to, ast::whole(m), size_t(i), 0UL); });
  check_limit(out, 4, "Mat at index 5 of axis 1",
              [&](auto& to, int j) { ast::Map(of_matrix)(to, ast::whole(m), 0UL, size_t(j)); });
  check_limit(out, 2, "Ten3 at index 3 of axis 1",
              [&](auto& to, int j) { ast::Map(of_cube)(to, ast::whole(cube), size_t(j)); });
  check_limit(out, 4, "Ten4 at index 5 of axis 3",
              [&](auto& to, int l) { ast::Map(of_tensor)(to, ast::whole(tensor), size_t(l)); });
}

BOOST_AUTO_TEST_CASE(lines_and_pools) {
  const ast::Matrix<int> m(6, 6, 1);
  const auto from_lines = [&](auto& to, int i, int j) {
    ast::Map(of_lines)(to, ast::rows(m), ast::cols(m), size_t(i), size_t(j));
  };
  check_limit(m, 5, "Row at index 6", [&](auto& to, int i) { from_lines(to, i, 0); });
  check_limit(m, 5, "Col at index 6", [&](auto& to, int j) { from_lines(to, 0, j); });
  const ast::SparseMatrix<int> sparse(m);
  check_limit(ast::Vector<int>(6), 5, "SparseRow at index 6",
              [&](auto& to, int k) { ast::Map(of_sparse_row)(to, ast::rows(sparse), size_t(k)); });
  check_limit(ast::Matrix<int>(3, 2), 2, "Pool at index 3 of axis 1",
              [&](auto& to, int j) { ast::MapPool(of_pool).window(2, 3)(to, m, 1UL, size_t(j)); });
}

BOOST_AUTO_TEST_CASE(regions_are_checked_even_where_a_device_is_asked_for) {
  const ast::Matrix<int> m(9, 9, 1);
  const auto stencil = ast::MapOverlap(of_region).radius(1, 2).name("checked");
  for (const auto& skeleton : {stencil, stencil.on(ast::Device::OpenCl), stencil.split({.cpu = 1, .opencl = 3})}) {
    check_limit(m, -1, "MapOverlap \"checked\": the function read its Region at offset -2 of axis 0, whose radius is 1",
                [&](auto& to, int i) { skeleton(to, m, i, 2); });
    check_limit(m, 2, "Region at offset 3 of axis 1, whose radius is 2",
                [&](auto& to, int j) { skeleton(to, m, 1, j); });
  }
  BOOST_TEST(ast::report().at("checked").opencl.left_out == "ASTERISM_CHECKED runs calls on CPUs");
}
