#pragma once

#include "board/proofs.hpp"

namespace ktour {

/// As disprove(), by one more argument, which is for people to check on a small board: without a few squares, the board
/// falls into more pieces than a tour can.
std::optional<std::string> disprove_by_bottleneck(const Rules& rules, const SquareNamer& name);

}  // namespace ktour
