// A table's header says which columns hold the tour, and in what order. Without it, a file that begins `col,row` would
// give a mirrored tour that is just as valid.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "files/byte_source.hpp"
#include "ktour/input.hpp"

namespace ktour::reading {

struct TableHeader {
    std::uint64_t line = 0;  ///< Counted from 1.
    std::size_t end = 0;     ///< The byte after its line end.
    char delimiter = ',';
    std::size_t width = 0;
    /// The columns that hold the tour, in its order.
    std::vector<std::size_t> columns = {};
    /// What numbers in those columns are, if the names tell.
    std::optional<Form> form = {};
};

/// Looks among the first lines for one that names move_0, move_1..., or row and col, or a column of tours or squares.
std::optional<TableHeader> find_table_header(ByteSource& text);

/// The lines below a header with only the tour's columns, or null if they have no others.
std::unique_ptr<ByteSource> pick_columns(ByteSource& text, TableHeader header, std::string name);

}  // namespace ktour::reading
