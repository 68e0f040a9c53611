// Finds the columns that each rank's rows of a sparse matrix touch, so that a product need bring no others.
#pragma once

#include <asterism/detail/row_table.hpp>
#include <asterism/vector.hpp>

namespace asterism::detail {

// All ranks call it. It gives RowTable::columns_of_ranks.
std::vector<std::vector<ColumnRange>> find_columns_of_ranks(const RowTable& table, const Vector<std::uint32_t>& columns,
                                                            std::size_t cols);

} // namespace asterism::detail
