#pragma once

#include "sample/source.hpp"

namespace ktour::sampling {

using ExactSource = Source;

}  // namespace ktour::sampling
