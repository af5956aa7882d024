// The census counts a graph's cycles by their scores, finds the best of them, or lists those that meet some conditions.
// All three are one job: sweep both sides of the frontier's cut with states that carry their scores, and join them.
// docs/reference/census.md explains the method. To read the code, go in this order:
//
//   score_steps.hpp   the scores' tables as arithmetic on two words
//   scored_sweep.hpp  one side's states, and the way back from a state to its moves
//   scored_join.hpp   the pairs of states that make one cycle
//   census.cpp        takes the meetings in passes that fit the memory
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "frontier/census/score_steps.hpp"
#include "frontier/kernel/diagram.hpp"
#include "ktour/number.hpp"

namespace ktour::frontier {

/// For each value of a score, how many tours have it.
using ValueCounts = std::map<std::int64_t, Count>;

/// What one of them takes on its way to the output, roughly.
constexpr std::size_t bytes_per_value = 100;

/// Whether a graph is a strip: all its meetings then share nearly all of their steps, so that parts and passes repeat
/// each other. The limit is a judgement; the knight's 3x16 and 6x16 are just within it.
inline bool is_long(const Graph& graph, const Order& order) { return graph.size() > 8 * order.cut.size(); }

/// A graph's degree diagram, ready for the sweeps. Its calls throw Error once the run is stopping, or if even one
/// meeting does not fit the memory.
class Census {
public:
    /// The graph is that of a term of the rules, and must outlive the census, which has all of the run's memory.
    /// The aim is about `score`, a place in the rules' `where`. Without one, every tour has the value 0.
    Census(const Graph& graph, const Order& order, const Rules& rules, Aim aim, std::optional<std::size_t> score,
           Run& run);

    /// Hears after each pass what was found so far, and what share of the work is done. It says whether to go on.
    using OnPass = std::function<bool(const ValueCounts& found, double share)>;
    /// Gets one tour at a time, and says whether to go on. A tour may come more than once, in either direction, and a
    /// cycle from any square.
    using OnTour = std::function<bool(const std::vector<Vertex>& tour)>;

    /// What some rising parts add to the answer of the graph's problem; or only their best value, with a count of 0.
    /// Unless `on_pass` has stopped it, `visit` then gets the tours that were counted, or some that are best.
    ValueCounts survey(const std::vector<Part>& parts, const OnPass& on_pass, const OnTour& visit = {});

    /// At first those of the rules. Once a survey has found a best value, they ask for a better one.
    std::vector<Where> conditions;

private:
    struct Pass;
    void in_passes(Patterns meetings, const std::vector<Where>& wanted, const OnTour& visit,
                   const std::function<bool(const Pass& pass)>& finish) const;
    template <class Pairing>
    void take(Pass& pass, const ScoreLimits& limits, const OnTour& visit) const;

    const Graph& graph_;
    ScoreSteps steps_;
    Aim aim_;
    std::optional<std::size_t> score_;
    ScoreField field_ = score_ ? steps_.fields[*score_] : ScoreField{};
    /// With these bits inverted, the best scores are the least.
    PackedScores flip_ = aim_ == Aim::greatest ? field_.mask : 0;
    Halves halves_{graph_, steps_.order, 2};
    Workspace space_;
    /// By side, the patterns that lead to a meeting.
    std::vector<std::vector<PackedLayer>> layers_;
    Layer meetings_;
    bool is_wide_ = false;
};

}  // namespace ktour::frontier
