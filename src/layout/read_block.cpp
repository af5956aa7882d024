#include "layout/read_block.hpp"

#include "base/fail.hpp"

namespace ktour {

void Refusal::raise(const std::string& name) const {
    refuse("{}{} {}", name, line > 0 ? fmt::format(", from line {} on,", line) : "", why);
}

}  // namespace ktour
