#pragma once

#include <string>
#include <string_view>

namespace ktour::cli {

/// A library's message with its options and calls respelled: `time_limit` becomes --time-limit, `engine=search` becomes
/// --engine search, and `find()` becomes `ktour find`. Anything else in backquotes stays.
std::string for_command_line(std::string_view message);

}  // namespace ktour::cli
