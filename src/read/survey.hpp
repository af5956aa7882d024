#pragma once

#include <optional>
#include <string>

#include "read/clues.hpp"
#include "read/reading.hpp"
#include "read/trial.hpp"

namespace ktour::reading {

/// How an input is to be read.
struct Findings {
    Reading reading;
    Question question;
    /// A sentence that names what the clues left open, or nothing.
    std::string assumptions = {};
};

/// Settles on one reading. Nothing if the sample ends within the first tour, which a whole one never does. Throws Error
/// if there is no tour to be seen, if the board cannot be told, or if two readings give different valid tours.
std::optional<Findings> survey(Sample sample, const Clues& clues);

}  // namespace ktour::reading
