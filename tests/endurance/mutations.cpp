// usage: test-mutations [ROUNDS [SEED]]. Gives damaged texts to the file readers and the translator. Each must give a
// result or an ast::Error. Under AddressSanitizer it also finds reads past a text's end.
#include "src/portable/translator.hpp"
#include "support/temporary_folder.hpp"

#include <asterism/detail/array_files.hpp>
#include <asterism/detail/sparse_files.hpp>
#include <asterism/error.hpp>
#include <asterism/portable.hpp>

#include <zlib.h>

#include <array>
#include <cassert>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <random>

namespace detail = asterism::detail;

namespace {

namespace shapes {
ASTERISM_TYPEDEF(float, real);
ASTERISM_STRUCT(Point, { real x, y[2]; });
ASTERISM_CONSTANT(int, table[2], {1, 2});
ASTERISM_FUNCTION(Point, moved, (const Point& from, real by), { return Point{from.x + by, {1, 2}}; });
} // namespace shapes

ASTERISM_FUNCTION(double, sample, (asterism::Region2D<shapes::real> r, asterism::Vec<unsigned char> v, size_t i), {
  assert(i < v.size);
  const shapes::Point start{r(0, -1), {0x1p3f, 1'000.f}}, other{};
  for (unsigned long long k = 0, n = sizeof(other); k < n; ++k)
    if (v[k] == '\'') printf("%zu \"%%\"\n", i);
  return std::max(shapes::moved(start, static_cast<float>(::shapes::table[i & 1])).x, 2.f) + __builtin_clzll(i) * 0.5;
});

class Mutator {
public:
  explicit Mutator(unsigned seed) : engine_(seed) {}

  std::string damaged(std::string text) {
    static const std::array<std::string, 30> insertions{"\n",
                                                        "\r",
                                                        "\"",
                                                        "'",
                                                        "\\",
                                                        ",",
                                                        ";",
                                                        "(",
                                                        ")",
                                                        "{",
                                                        "}",
                                                        "[",
                                                        "]",
                                                        "<",
                                                        ">",
                                                        "::",
                                                        "@",
                                                        "%",
                                                        "#",
                                                        "-",
                                                        ".",
                                                        "e999",
                                                        "99999999999999999999",
                                                        std::string(1, '\0'),
                                                        "\xEF\xBB\xBF",
                                                        "\x1F\x8B",
                                                        " sizeof ",
                                                        " static_cast ",
                                                        " printf ",
                                                        " long "};
    for (std::size_t changes = 1 + below(3); changes > 0 && !text.empty(); --changes) {
      const std::size_t at = below(text.size());
      const std::size_t kind = below(5);
      if (kind == 0) text[at] = static_cast<char>(below(256));
      else if (kind == 1) text.erase(at, 1 + below(8));
      else if (kind == 2) text.resize(at);
      else if (kind == 3) text.insert(at, text.substr(below(text.size()), 12));
      else text.insert(at, insertions.at(below(insertions.size())));
    }
    return text;
  }

private:
  std::size_t below(std::size_t bound) { return engine_() % bound; }

  std::mt19937 engine_;
};

// Fails unless some inputs are taken and some refused, so that both kinds of path have run.
template <class Use>
bool survives(const char* name, int rounds, const Use& use) {
  int refused = 0;
  for (int round = 0; round < rounds; ++round) try {
      use(static_cast<std::size_t>(round));
    } catch (const asterism::Error&) {
      ++refused;
    }
  std::printf("%s: %d of %d refused\n", name, refused, rounds);
  return refused > 0 && refused < rounds;
}

std::string gzipped(const char* text, const std::filesystem::path& scratch) {
  gzFile packed = gzopen(scratch.c_str(), "wb");
  gzputs(packed, text);
  gzclose(packed);
  std::ifstream file(scratch, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

// The readers promise indices within the extents that they return.
template <class Parse>
void read_within_extents(const Parse& parse) {
  detail::FileExtents needed{0, 0};
  const detail::FileExtents given = parse([&](std::size_t row, std::size_t col, const detail::FileNumber& /*value*/) {
    needed = {std::max(needed.rows, row + 1), std::max(needed.cols, col + 1)};
    return true;
  });
  if (needed.rows > given.rows || needed.cols > given.cols) throw std::logic_error("an entry lies outside the matrix");
}

} // namespace

int main(int count, char** words) { // NOLINT(bugprone-exception-escape)
  const int rounds = count > 1 ? std::stoi(words[1]) : 3000;
  Mutator mutator(count > 2 ? static_cast<unsigned>(std::stoul(words[2])) : 1);
  const TemporaryFolder folder;
  const auto damaged_file = [&](const auto& texts, std::size_t round) {
    std::filesystem::path path = folder.path / "input";
    std::filesystem::remove(path);
    std::ofstream(path, std::ios::binary) << mutator.damaged(texts.at(round % texts.size()));
    return path;
  };
  const std::array matrices{
      "%%MatrixMarket matrix coordinate real general\r\n% note\r\n3 4 2\r\n1 4 1.5D+01\r\n3 1 -2\r\n",
      "%%MatrixMarket matrix array integer symmetric\n3 3\n1\n2\n3\n4\n5\n6\n",
      "%%MatrixMarket matrix coordinate complex hermitian\n2 2 2\n1 1 4 0\n2 1 1 2\n"};
  const std::array edges{"# note\n0 1 2.5 17\n1 2 1 18\n", "sep=;\r\n\"from\";\"to\"\r\n\"0\";1\r\n1.0;2\r\n",
                         "0 1 {'kind': 'a, b', 'weight': 2.5}\n1 0 {}\n", "ann,\"bob \"\"b\"\"\",1\nbob,ann,2\n"};
  const std::array packed{gzipped(edges[0], folder.path / "packed"), gzipped(edges[1], folder.path / "packed")};
  const auto npy = [](const std::string& header, std::size_t bytes) {
    return std::string("\x93NUMPY\1", 8) + static_cast<char>(header.size()) + '\0' + header + std::string(bytes, '\1');
  };
  const std::array arrays{npy("{'descr': '>i2', 'fortran_order': True, 'shape': (20, 3), }", 120),
                          npy("{'descr': '<f8', 'fortran_order': False, 'shape': (4, 5), }", 160)};
  const std::array originals{&asterism_definition_sample, &shapes::asterism_definition_moved,
                             &shapes::asterism_definition_Point};

  const bool is_sound =
      survives("Matrix Market", rounds,
               [&](std::size_t round) {
                 read_within_extents([&](const detail::TakeEntry& take) {
                   return detail::parse_matrix_market(damaged_file(matrices, round), detail::NumberField::Complex,
                                                      take);
                 });
               }) &&
      survives("gzipped edge lists", rounds,
               [&](std::size_t round) {
                 read_within_extents([&](const detail::TakeEntry& take) {
                   return detail::parse_edge_list(damaged_file(packed, round), {}, take);
                 });
               }) &&
      survives("edge lists", rounds,
               [&](std::size_t round) {
                 read_within_extents([&](const detail::TakeEntry& take) {
                   return detail::parse_edge_list(damaged_file(edges, round), {}, take);
                 });
               }) &&
      survives("named edge lists", rounds,
               [&](std::size_t round) {
                 read_within_extents([&](const detail::TakeEntry& take) {
                   const std::size_t names =
                       detail::parse_named_edge_list(damaged_file(edges, round), {}, take).names.size();
                   return detail::FileExtents{names, names};
                 });
               }) &&
      survives(".npy", rounds,
               [&](std::size_t round) { detail::read_npy(damaged_file(arrays, round), {'f', 8}, 2); }) &&
      survives("translator", rounds, [&](std::size_t round) {
        detail::Definition copy = *originals.at(round % originals.size());
        const std::string text = mutator.damaged(copy.text);
        copy.text = text.c_str();
        static_cast<void>(detail::portable::Translator().name_of(copy));
      });
  return is_sound ? 0 : 1;
}
