#include "run/workers.hpp"

#include <algorithm>

#include "run/resources.hpp"

namespace ktour {

unsigned ordered_workers(const Run& run) {
    constexpr unsigned for_each_core = 2;
    return std::min(run.threads(), for_each_core * Host::current().cores);
}

}  // namespace ktour
