#pragma once

#include <cstdint>
#include <string>

#include "ktour/question.hpp"

namespace ktour::testing {

/// A well-formed question that is small enough for the oracle, with pieces, holes, kinds, classes and constraints
/// mixed. Constraints are mostly read off a real tour, and often made symmetric, so that many answers are not zero.
Question random_question(std::uint64_t seed);
/// The same on a small graph, box or wrapped board, or with a piece of several leaps.
Question random_graph_question(std::uint64_t seed);
/// The same with one or more symmetries that tours must have.
Question random_symmetric_question(std::uint64_t seed);

/// The question as the program's arguments, for a failing test to show.
std::string as_arguments(const Question& question);

}  // namespace ktour::testing
