// .npy and .vti files. tests/files has what NumPy and VTK make of them.
#include "support/harness.hpp"
#include "support/temporary_folder.hpp"

#include <asterism/files.hpp>
#include <asterism/tensor.hpp>

#include <sys/resource.h>

#include <csignal>
#include <fstream>

namespace {

using namespace std::string_literals;
namespace fs = std::filesystem;

ASTERISM_FUNCTION(int, neighbours_sum, (ast::Region1D<int> r), { return r(-1) + r(1); });

std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                const char* fortran = "False") {
  const std::string header = "{'descr': " + type + ", 'fortran_order': " + fortran + ", 'shape': " + shape + ", }\n";
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

template <class Container = ast::Vector<int>>
auto loaded(const std::string& bytes) {
  const TemporaryFolder folder;
  std::ofstream(folder.path / "größe.npy", std::ios::binary) << bytes;
  return ast::load_npy<Container>(folder.path / "größe.npy").to_vector();
}

} // namespace

BOOST_AUTO_TEST_SUITE(array_files)

BOOST_AUTO_TEST_CASE(either_order_and_any_exact_number) {
  BOOST_TEST(loaded(npy("'>i2'", "(2,)", "\1\0\xFF\xFE"s)) == (std::vector{256, -2}));
  BOOST_TEST(loaded(npy("'<f2'", "(2L,)", "\0\x3C\0\xC5"s)) == (std::vector{1, -5}));
  BOOST_TEST(loaded<ast::Matrix<double>>(npy("'|u1'", "(2, 3)", "\1\2\3\4\5\6", "True")) ==
             (std::vector{1., 3., 5., 2., 4., 6.}));
  BOOST_TEST(loaded<ast::Matrix<int>>(npy("'<i4'", "(0, 3)", "")).empty());
}

BOOST_AUTO_TEST_CASE(a_border_that_is_left_out_is_saved_as_zeros, *on_one_rank) {
  constexpr std::size_t size = 1 << 17;
  const ast::Vector<int> in(size, 3);
  // Its pages are kept for the next container.
  BOOST_TEST(ast::Vector<int>(size, 7).read()[0] == 7);
  const TemporaryFolder folder;
  ast::save_npy(folder.path / "v.npy", ast::lazy(neighbours_sum, ast::region(in).radius(1).edge(ast::Edge::None)));
  check_elements(ast::load_npy<ast::Vector<int>>(folder.path / "v.npy"),
                 tabulate(size, [](std::size_t at) { return at == 0 || at == size - 1 ? 0 : 6; }));
}

BOOST_AUTO_TEST_CASE(a_bad_file_names_its_cause) {
  const std::vector<std::pair<std::string, const char*>> files{
      {"", "empty"},
      {"PK\3\4 and more", ".npz"},
      {"1,2,3\n4,5,6\n", "not a .npy file"},
      {npy("'<i4'", "(1,)", "abcd").substr(0, 30), "cut short in its header"},
      {"\x93NUMPY\4\0"s, "version 4"},
      {"\x93NUMPY\2\0\0\0\0\x7F"s, "past the limit"},
      {npy("'<i4'", "(1000000000000,)", "abcd"), "announces 1000000000000 numbers"},
      {npy("'<i4'", "(99999999999999999999,)", ""), "too large"},
      {npy("'<i4'", "(-1,)", ""), "no sign"},
      {npy("'<i4'", "(1, 1)", "abcd"), "2 axes"},
      {npy("'<i4'", "(1,)", "abcde"), "goes on"},
      {npy("'|O'", "(1,)", ""), "Python objects"},
      {npy("'<U3'", "(1,)", ""), "'<U3'"},
      {npy("[('x', '<f4')]", "(1,)", ""), "named fields"},
      {npy("'<u4'", "(2,)", "\0\0\0\0\0\0\0\x80"s), "element 1 is the uint32 2147483648"},
      {npy("'<f4'", "(1,)", "\0\0\0\x3F"s), "0.5, which does not convert exactly to int32"},
      {npy("'<f4'", "(1,)", "\0\0\xC0\x7F"s), "nan"}};
  for (const auto& file : files) check_refused([&] { loaded(file.first); }, {"größe.npy", file.second});
  check_refused([] { loaded<ast::Vector<double>>(npy("'<i8'", "(1,)", "\1\0\0\0\0\0\x20\0"s)); }, {"9007199254740993"});
}

BOOST_AUTO_TEST_CASE(what_is_saved_comes_back) {
  const TemporaryFolder own;
  const auto path = fs::path(ast::cluster::once([&] { return own.path.string(); })) / "cells.npy";
  const auto t = filled(ast::Tensor3<int>(4, 3, 5), random_ints(60, 1));
  ast::save_npy(path, ast::slice(t, 1, 2));
  check_elements(ast::load_npy<ast::Tensor3<int>>(path), ast::slice(t, 1, 2).to_vector());
  ast::save_npy(path, ast::block(t, {1, 1, 1}, {2, 2, 3}));
  check_elements(ast::load_npy<ast::Tensor3<int>>(path), ast::block(t, {1, 1, 1}, {2, 2, 3}).to_vector());
  check_refused([&] { ast::save_npy(path / "below", t); }, {"cannot write", "cells.npy/below"});
  check_refused([&] { ast::save_vti(path, "a", t, "b", ast::slice(t, 1, 2)); }, {"2 x 3 x 5", "4 x 3 x 5"});
  check_refused([&] { ast::save_vti(path, "a", t, "a", t); }, {"two containers"});
  for (const char* name : {"", "a\1", "gr\xF6\xDF"}) check_refused([&] { ast::save_vti(path, name, t); }, {"UTF-8"});
  ast::wait();
}

BOOST_AUTO_TEST_CASE(a_save_that_stops_leaves_the_earlier_file, *on_one_rank) {
  const TemporaryFolder folder;
  const fs::path link = folder.path / "latest.npy";
  fs::create_symlink("state.npy", link);
  ast::save_npy(link, ast::Vector{1, 2});
  const ast::Vector<int> large(1 << 20);
  ast::save_npy("/dev/null", large);
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{1 << 20, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  check_refused([&] { ast::save_npy(link, large); }, {"cannot write", "too large"});
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  check_elements(ast::load_npy<ast::Vector<int>>(folder.path / "state.npy"), {1, 2});
  BOOST_TEST((fs::is_symlink(link) && std::distance(fs::directory_iterator(folder.path), {}) == 2));
}

BOOST_AUTO_TEST_SUITE_END()
