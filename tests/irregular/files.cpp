// Matrix Market files and edge lists.
#include "support/sparse.hpp"

#include <asterism/complex.hpp>
#include <asterism/graph.hpp>
#include <asterism/matrix_market.hpp>
#include <asterism/sparse_matrix.hpp>

#include <unistd.h>
#include <zlib.h>

#include <fstream>

namespace {

class File {
public:
  explicit File(const std::string& text = "") { std::ofstream(path_, std::ios::binary) << text; }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() {
    std::error_code ignored;
    std::filesystem::remove(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
  std::filesystem::path path_ = std::filesystem::temp_directory_path() / (std::to_string(getpid()) + " größe.mtx");
};

std::string gzipped(const std::string& text) {
  const File file;
  gzFile packed = gzopen(file.path().c_str(), "wb");
  gzwrite(packed, text.data(), static_cast<unsigned>(text.size()));
  gzclose(packed);
  return (std::ostringstream() << std::ifstream(file.path(), std::ios::binary).rdbuf()).str();
}

template <class T = double>
ast::SparseMatrix<T> read(const std::string& after_banner) {
  return ast::read_matrix_market<T>(File("%%MatrixMarket matrix " + after_banner).path());
}

} // namespace

BOOST_AUTO_TEST_SUITE(files)

BOOST_AUTO_TEST_CASE(each_format_and_symmetry) {
  const Entries symmetric{{{0, 0}, 2}, {{0, 1}, 5}, {{1, 0}, 5}, {{2, 2}, 7}};
  check_entries(read("coordinate real symmetric\n3 3 3\n1 1 2\n2 1 5\n3 3 7\n"), symmetric);
  check_entries(read("array integer symmetric\n3 3\n2\n5\n0\n0\n0\n7\n"), symmetric);
  const Entries skew{{{0, 1}, -5}, {{1, 0}, 5}};
  check_entries(read("coordinate real skew-symmetric\n3 3 1\n2 1 5\n"), skew);
  check_entries(read("array real skew-symmetric\n3 3\n5\n0\n0\n"), skew);
  check_entries(read("array real general\n2 3\n1\n2\n0\n4\n5\n0\n"),
                {{{0, 0}, 1}, {{1, 0}, 2}, {{1, 1}, 4}, {{0, 2}, 5}});
  check_entries(read("coordinate pattern general\n2 2 3\n2 1\n1 2\n2 1\n"), {{{0, 1}, 1}, {{1, 0}, 2}});
  check_entries(read("coordinate real general\n4 0 0\n"), {});
  check_elements(read<ast::Complex>("coordinate complex hermitian\n2 2 3\n1 1 4 0\n2 1 1 2\n2 1 1 1\n"),
                 {{4, 0}, {2, -3}, {2, 3}});
}

BOOST_AUTO_TEST_CASE(as_really_saved) {
  const File file("\xEF\xBB\xBF%%MATRIXMARKET Matrix Coordinate REAL General \r\n% caf\xE9\r\n\r\n  4\t3  3\r\n"
                  "4\t3\t1.0D+01\r\n\r\n%\r\n +1 1 +2. \r\n1 2 -.3e1");
  check_entries(ast::read_matrix_market<double>(file.path()), {{{0, 0}, 2}, {{0, 1}, -3}, {{3, 2}, 10}});
}

BOOST_AUTO_TEST_CASE(values_come_back_exactly) {
  const auto round_trip = []<class T>(const std::vector<T>& values) {
    const File file;
    const auto matrix =
        Triplets{5, 9, {0, 0, 3, 3}, {1, 8, 0, 2}, {1, 1, 1, 1}}.matrix<double>().with_values(ast::Vector(values));
    const std::string path = ast::cluster::once([&] { return file.path().string(); });
    ast::write_matrix_market(path, matrix);
    const auto back = ast::read_matrix_market<T>(path);
    BOOST_TEST((back.rows() == 5 && back.cols() == 9));
    check_elements(back.offsets(), matrix.offsets().to_vector());
    check_elements(back.columns(), matrix.columns().to_vector());
    check_elements(back, values);
  };
  round_trip(std::vector{1.0 / 3, -5e-324, 1.2345678901234567e18, -std::numeric_limits<double>::infinity()});
  round_trip(std::vector<std::int64_t>{INT64_MIN, INT64_MAX, 0, (1L << 53) + 1});
  round_trip(std::vector<ast::Complex>{{0.1, -0.2}, {0, 1}, {1e300, 0}, {0, 0}});
}

BOOST_AUTO_TEST_CASE(a_broken_matrix_is_refused_with_file_and_line) {
  const std::string general = "coordinate real general\n";
  const std::vector<std::array<std::string, 3>> cases{
      {general + "2 2 1\n0 1 1\n", ":3:", "from 1 to 2"},
      {general + "2 2 1\n\n1 3 1\n", ":4:", "the column is 3"},
      {general + "2 2 2\n1 1 1\n", ":3:", "cut short"},
      {general + "2 2 1\n1 1", ":3:", "before the value"},
      {general + "2 2 1\n1 1 1\n2 2 1\n", ":4:", "more entries"},
      {general + "2 2 1\n1 1 1,5\n", ":3:", "1,5"},
      {general + "2 2 1\n1 1 1 2\n", ":3:", "more on the line"},
      {general + "2 2 1\n1 1 1e999\n", ":3:", "out of range"},
      {general + "9 9 3000000000\n1 1 1\n", ":2:", "3000000000 entries"},
      {general + "4000000000 9 1\n1 1 1\n", ":2:", "limit"},
      {general + "9 5000000000 1\n1 1 1\n", ":2:", "limit"},
      {general + std::string(3 << 20, '1'), ":2:", "limit"},
      {general + std::string("2\0 ", 3), ":2:", "not plain text"},
      {"coordinate real general\r2 2 1\r1 1 1\r", ":1:", "CR alone"},
      {"coordinate real symmetric\n2 3 0\n", ":2:", "2 x 3"},
      {"coordinate real skew-symmetric\n2 2 1\n1 1 4\n", ":3:", "diagonal"},
      {"coordinate complex general\n", ":1:", "Complex"},
      {"coordinate real diagonal\n", ":1:", "hermitian"},
  };
  for (const auto& broken : cases) check_refused([&] { read(broken[0]); }, {"größe.mtx" + broken[1], broken[2]});
  check_refused([&] { read<std::int64_t>(general + "1 1 1\n1 1 0.5\n"); }, {":3:", "does not fit"});
  check_refused([] { (void)ast::read_matrix_market<double>(File().path()); }, {"empty"});
  check_refused([] { (void)ast::read_matrix_market<double>("missing.mtx"); }, {"missing.mtx", "No such file"});
  check_refused([] { (void)ast::read_matrix_market<double>("."); }, {"directory"});
  check_refused([] { ast::write_matrix_market("/dev/full", ast::SparseMatrix<double>(1, 1)); }, {"No space"});
}

BOOST_AUTO_TEST_CASE(edge_lists) {
  const auto edges_in = [](const std::string& text) { return ast::read_edge_list(File(text).path()); };
  const ast::Graph graph = edges_in("# From\tTo\r\n4\t0\t1\r\n\r\n0 1 7\r\n0 1 3\r\n2 2 1");
  BOOST_TEST(graph.vertices() == 5);
  check_entries(graph.out_edges(), {{{0, 1}, 3}, {{2, 2}, 1}, {{4, 0}, 1}});
  check_entries(graph.in_edges(), {{{1, 0}, 3}, {{2, 2}, 1}, {{0, 4}, 1}});
  check_refused([&] { edges_in("0 1\n1 -2\n"); }, {":2:", "-2"});
  check_entries(edges_in("1 0\n").out_edges(), {{{1, 0}, 1}});
  check_refused([&] { edges_in("0 1 2\n1 2\n"); }, {":2:", "no weight"});
  check_refused([&] { edges_in("0 1\n1 2 2\n"); }, {":2:", "third column"});
  check_refused([&] { edges_in("0 1 nan\n"); }, {":1:", "NaN"});
  check_refused([&] { edges_in("0,1\n1 2\n"); }, {":2:", "separated as on the first line"});
  check_refused([&] { edges_in("0 1\n1 2.5\n"); }, {":2:", "2.5", "read_named_edge_list"});
  check_refused([&] { edges_in("0,1,friend\n"); }, {":1:", "friend", ".weights"});
  check_refused([&] { edges_in("0,1\n\"1,2\n"); }, {":2:", "quote"});
  check_refused([&] { edges_in("%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2\n"); }, {"Matrix Market"});
  check_refused([&] { edges_in("0 4000000000\n1 2\n"); }, {":1:", "limit"});
  check_refused([&] { edges_in("%MatrixMarket matrix coordinate pattern\n2 2 1\n1 2\n"); }, {"Matrix Market"});
  check_refused([&] { edges_in("id,Source,Target\n0,1,2\n"); }, {":1:", "column before"});
  check_refused([&] { edges_in("0;1;2,5\n1;2;12.000\n"); }, {":2:", "thousands"});
  check_refused([&] { edges_in("1.000;1\n"); }, {":1:", "thousands"});
  check_refused([&] { edges_in("# nothing\n"); }, {"no edges"});
}

BOOST_AUTO_TEST_CASE(edge_lists_as_programs_save_them) {
  for (const std::string text :
       {"% a comment\n% 3 3\n0 1\n1 2\n2 0\n", "from,to\n0,1\n1,2\n2,0\n", "0, 1\n1, 2\n2, 0",
        "\xEF\xBB\xBF\"from\";\"to\"\r\n\"0\";\"1\"\r\n1;2\r\n2;0\r\n;\r\n", "sep=;\nfrom;to\n0;1\n1;2\n2;0\n",
        "first node,second node,\n0,1,\n1,2,\n2,0,\n", "Source\tTarget\n0\t1\n1\t2\n2\t0\n", "0 1 {}\n1 2 {}\n2 0 {}\n",
        "0.0 1.0\n1.000e+00 2.000e+00\n2. 0.\n", "0 1 # one, two\n1 2\n2 0\n"})
    BOOST_TEST_CONTEXT(text) {
      check_entries(ast::read_edge_list(File(text).path()).out_edges(), {{{0, 1}, 1}, {{1, 2}, 1}, {{2, 0}, 1}});
    }
  for (const std::string text :
       {"0 1 2.5 1400000000\n1 0 1 1400000001\n", "0;1;2,5\n1;0;1\n", "0,1,\"2.5\",a\n1,0,1,b\n",
        "0 1 {'kind': 'a, b', 'weight': 2.5}\n1 0 {}\n", "0 1 2.5 a,b\n1 0 1 c\n", "0 1 {\"weight\": 2.5}\n1 0 {}\n",
        "0 1 {'weight': np.float64(2.5)}\n1 0 {'weight': 1, 'kind': 2}\n"})
    BOOST_TEST_CONTEXT(text) { check_elements(ast::read_edge_list(File(text).path()).out_edges().values(), {2.5, 1}); }
  check_entries(ast::read_edge_list(File("0 1 friend\n1 0\n").path(), {.weights = false}).out_edges(),
                {{{0, 1}, 1}, {{1, 0}, 1}});
}

BOOST_AUTO_TEST_CASE(named_vertices_are_numbered_as_they_appear) {
  const auto check = [](const std::string& text, bool header, const std::vector<std::string>& expected) {
    const auto [graph, names] = ast::read_named_edge_list(File(text).path(), {.header = header});
    BOOST_TEST(names == expected);
    check_entries(graph.out_edges(), {{{0, 1}, 1}, {{1, 2}, 1}, {{2, 0}, 1}});
  };
  check("Source,Target\n10,500\n500,7\n7,10\n", false, {"10", "500", "7"});
  check("citing cited\n10 500\n500 7\n7 10\n", false, {"10", "500", "7"});
  check("FromNodeId\tToNodeId\nann\tbob\nbob\tcy\ncy\tann\n", false, {"ann", "bob", "cy"});
  check("protein1 protein2\nTP53 MDM2\nMDM2 ATM\nATM TP53\n", false, {"TP53", "MDM2", "ATM"});
  check("node1,node2,weight\nnode7,node8,1\nnode8,b,1\nb,node7,1\n", false, {"node7", "node8", "b"});
  check("node1,node2\nnode_a,node_b\nnode_b,c\nc,node_a\n", false, {"node_a", "node_b", "c"});
  check("node1 node2\nnode2 node3\nnode3 node1\n", false, {"node1", "node2", "node3"});
  check("ann bob\nbob 7\n7 ann\n", false, {"ann", "bob", "7"});
  check("10 500\n500 30000000000\n30000000000 10\n", false, {"10", "500", "30000000000"});
  check("ann bob\nbob zoë\nzoë ann\n", false, {"ann", "bob", "zoë"});
  check("a b\tc, d\nc, d\te\ne\ta b\n", false, {"a b", "c, d", "e"});
  check("from,to\r\nNew York,\"Paris, Texas\"\r\n\"Paris, Texas\",\"a \"\"b\"\"\"\r\n\"a \"\"b\"\"\",New York\r\n",
        true, {"New York", "Paris, Texas", "a \"b\""});
}

BOOST_AUTO_TEST_CASE(a_first_edge_apart_from_the_others_is_no_header) {
  for (const std::string text :
       {"ann bob\ncy dee\n", "node1 node2\nnode3 node4\n", "1 2\n3 4\n", "from,to\na,b\n1,2\n",
        "source1 target1\nsource2 target2\n", "src/a.c dst/a.c\nsrc/b.c dst/b.c\n", "BRCA1 BRCA2\nTP53 MDM2\n",
        "gateway router\n10.0.0.1 10.0.0.2\n", "ann bob 1\n1 2 1\n", "from to 1\nof the 1\n"})
    BOOST_TEST_CONTEXT(text) {
      check_entries(ast::read_named_edge_list(File(text).path()).graph.out_edges(), {{{0, 1}, 1}, {{2, 3}, 1}});
    }
}

BOOST_AUTO_TEST_CASE(gzipped_files) {
  std::string text = "%%MatrixMarket matrix coordinate real general\n1 1 50000\n";
  for (int entry = 0; entry < 50000; ++entry) text += "1 1 1\n";
  const std::string packed = gzipped(text);
  check_entries(ast::read_matrix_market<double>(File(packed).path()), {{{0, 0}, 50000}});
  check_entries(ast::read_edge_list(File(gzipped("0 1\n")).path()).out_edges(), {{{0, 1}, 1}});
  const std::string edges = gzipped("0 1\n1 2\n2 0\n");
  check_refused([&] { (void)ast::read_edge_list(File(edges.substr(0, edges.size() - 9)).path()); },
                {"gzip", "damaged"});
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_CASE(an_empty_cell_between_tabs_is_no_weight) {
  check_refused([] { static_cast<void>(ast::read_edge_list(File("0\t1\t2.5\t2019\n1\t2\t\t2020\n").path())); },
                {":2:", "no weight"});
  check_elements(ast::read_edge_list(File("0\t1\t2.5\n1\t2\t\t4\n").path()).out_edges(), {2.5, 4});
}
