#pragma once

#include "ktour/options.hpp"

namespace ktour {

/// Throws Error unless the shard is one of a split that we take.
void check_shard(Shard shard);

}  // namespace ktour
