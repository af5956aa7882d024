// A report as JSON: a stored format, which docs/benchmarking.md describes. It has no checksum, so that a label can be
// corrected by hand.
#pragma once

#include <string>
#include <string_view>

#include "benchmark/report.hpp"

namespace ktour::benchmarking {

constexpr unsigned result_format_version = 1;

std::string result_to_text(const Report& report);

/// Takes any release's. Throws Error, which calls the file `name`, if the text is no result or is damaged.
Report result_from_text(std::string_view text, const std::string& name);

/// The same for a file, in any form of Unicode that a shell or an editor may have left it in.
Report read_result(const std::string& path, const RunOptions& options);

}  // namespace ktour::benchmarking
