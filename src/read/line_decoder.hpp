#pragma once

#include <cstdint>
#include <string_view>

#include "read/judge.hpp"
#include "read/tour_reader.hpp"

namespace ktour::reading {

/// Judges every tour in a text of whole tours, and adds it to the block. A bad one gets its line within the text.
void decode_text(std::string_view text, const Reading& reading, const Rules& rules, ReadBlock& block);

/// Adds the tour that `judge` has just seen to the block, as valid or bad.
void add_tour(ReadBlock& block, const Judge& judge, Verdict verdict, std::uint64_t line);

}  // namespace ktour::reading
