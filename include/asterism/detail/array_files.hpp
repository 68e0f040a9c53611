// The compiled half of the readers and writers of dense containers.
#pragma once

#include <asterism/detail/selection.hpp>

#include <filesystem>
#include <memory>
#include <span>
#include <string>

namespace asterism::detail {

struct NumberType {
  char kind; // as NumPy has it: b, i, u, f or c
  std::size_t bytes;

  bool operator==(const NumberType&) const = default;
};

struct SavedArray {
  std::string name;
  NumberType type;
  std::size_t components; // of an element
  Shape shape;
  std::shared_ptr<const void> elements; // on the rank that writes
};

// These three throw an Error with the file's name and the cause, on all ranks alike.
Contents read_npy(const std::filesystem::path& path, NumberType wanted, int rank);
void write_npy(const std::filesystem::path& path, NumberType type, const Shape& shape, const Selection& elements);
void write_vti(const std::filesystem::path& path, std::span<const SavedArray> arrays);

} // namespace asterism::detail
