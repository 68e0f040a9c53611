// The compiled half of the readers and writers of sparse matrices and graphs.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace asterism {

struct EdgeListOptions {
  bool header = false; // the first line names the columns
  bool weights = true; // a third column, if there is one, holds them
};

} // namespace asterism

namespace asterism::detail {

enum class NumberField { Integer, Real, Complex };

struct FileNumber {
  double re = 0, im = 0;
  std::uint64_t whole = 0; // the size of `re` with all its digits, if that is an integer that fits
};

struct FileExtents {
  std::size_t rows, cols;
};

struct VertexNames {
  std::vector<std::string> names;
  bool took_header_for_edge; // as only the rest of the file has shown. It is the first, from vertex 0 to vertex 1
};

// Indices start at 0. It returns false if the number does not fit.
using TakeEntry = std::function<bool(std::uint32_t row, std::uint32_t col, const FileNumber& value)>;

// These throw an Error with the file and the line. The first gives both entries of a symmetric pair.
FileExtents parse_matrix_market(const std::filesystem::path& path, NumberField wanted, const TakeEntry& take);
FileExtents parse_edge_list(const std::filesystem::path& path, const EdgeListOptions& options, const TakeEntry& take);
VertexNames parse_named_edge_list(const std::filesystem::path& path, const EdgeListOptions& options,
                                  const TakeEntry& take);

void print_matrix_market(const std::filesystem::path& path, NumberField field, std::size_t cols,
                         std::span<const std::size_t> offsets, std::span<const std::uint32_t> columns,
                         const std::function<FileNumber(std::size_t entry)>& value_of);

} // namespace asterism::detail
