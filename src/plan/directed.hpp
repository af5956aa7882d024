#pragma once

#include "board/rules.hpp"
#include "plan/sum.hpp"

namespace ktour::plan {

/// The number of tours that satisfy the rules, each by itself, whatever `rules.equivalence` says.
Sum directed_tours(const Rules& rules);

}  // namespace ktour::plan
