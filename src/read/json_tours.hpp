// Tours in JSON. They are turned into lines of text, so that one reader decides what their entries mean.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "read/clues.hpp"
#include "read/reading.hpp"
#include "read/tour_reader.hpp"

namespace ktour::reading {

/// Whether the text begins with a JSON object.
bool opens_json_object(std::string_view text);

/// Whether at least half of the lines that could hold a tour open a JSON object.
bool is_mostly_json(std::string_view lines);

/// JSON that is spread over lines, or that is one list of many things, written again with one thing a line. Nothing if
/// the text is not JSON.
std::optional<std::string> json_as_lines(std::string_view document);

/// The tours of some JSON lines as lines of plain text. Adds to the clues what the first object tells.
std::string json_tours_as_text(std::string_view lines, Clues& clues);

/// Like decode_text(), for one object a line. Empty lines are left out unless `every_line`.
void decode_json_lines(std::string_view lines, const Reading& reading, const Rules& rules, bool every_line,
                       ReadBlock& block);

}  // namespace ktour::reading
