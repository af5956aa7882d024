#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "ktour/board.hpp"

namespace ktour {

/// What a graph has in place of rows, columns and a piece.
struct Board::Vertices {
    std::vector<std::string> names;
    std::map<std::string, Square, std::less<>> by_name;
    /// In rising order.
    std::vector<std::vector<Square>> neighbours;
};

}  // namespace ktour
