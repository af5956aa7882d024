#pragma once

#include <memory>

#include "read/tour_source.hpp"

namespace ktour::reading {

/// Reads text that is known to be about a box or a graph.
std::unique_ptr<TourSource> open_named_text(ByteSource& bytes, Given given);

}  // namespace ktour::reading
