#include "frontier/forecast.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "frontier/kernel/layer.hpp"
#include "frontier/kernel/states.hpp"

namespace ktour::frontier {
namespace {

/// The library's log and exp may round differently on another machine. These take e^x for (1 + x / 4096)^4096.
constexpr int exp_squarings = 12;

double portable_log(double number) {
    for (int root = 0; root < exp_squarings; ++root) number = std::sqrt(number);
    return (number - 1) * (1 << exp_squarings);
}

double portable_exp(double power) {
    double number = 1 + std::clamp(power, -100.0, 100.0) / (1 << exp_squarings);
    for (int square = 0; square < exp_squarings; ++square) number *= number;
    return number;
}

}  // namespace

double unspared_share(const Halves& halves, const Part& part, unsigned more_digits) {
    if (halves.is_void(part)) return 0;
    if (more_digits == 0 || part.size() == halves.width()) return 1;
    double share = 0;
    double possible = 0;
    for (const Part& child : children_of(part)) {
        share += unspared_share(halves, child, more_digits - 1);
        // A degree that cannot occur has no work to spare.
        possible += halves.has_edges_for(child) ? 1 : 0;
    }
    return share / std::max(possible, 1.0);
}

/// Follows one side's stages, and keeps what a layer's size depends on.
class Forecaster::SideWalk {
public:
    SideWalk(const Forecaster& of, const Order& order, unsigned side, const Part& part)
        : of_(of), order_(order), digits_(part.size()), vertices_(of.graph_.size()) {
        std::vector<Edge> edges;
        for (const Stage& stage : order.sides[side]) {
            for (const EdgeId edge : stage.edges) {
                edges.push_back(graph_.edges[edge]);
                for (const Vertex end : {stage.vertex, graph_.across(edge, stage.vertex)}) ++vertices_[end].edges_left;
            }
        }
        // Half of a torus is a tube, in which paths cannot cross either.
        is_planar_ = of.is_planar_ || (!graph_.is_laid_out && is_planar(graph_, edges));
        for (std::size_t digit = 0; digit < part.size(); ++digit)
            vertices_[order.cut.rbegin()[digit]].degree = side == 0 ? part[digit] - '0' : '2' - part[digit];
    }

    void pass(const Stage& stage) {
        for (const EdgeId edge : stage.edges) {
            const double odds = of_.odds_[edge];
            const double variance = odds / (1 + odds) / (1 + odds);
            const Vertex far = graph_.across(edge, stage.vertex);
            log_covers_ += fit_.covers_per_edge * variance;
            if (of_.colours_[far] == of_.colours_[stage.vertex]) {
                balance_ += 2 * of_.colours_[far] * odds / (1 + odds);
                balance_variance_ += variance;
            }
            for (const Vertex end : {stage.vertex, far}) {
                auto& [decided, freedom, edges_left, degree] = vertices_[end];
                freedom += variance;
                if (decided.sum == 0) frontier_.push_back(end);
                decided = {decided.sum + odds, decided.squares + odds * odds};
                --edges_left;
            }
        }
        if (!stage.retires) return;
        std::erase(frontier_, stage.vertex);
        // A square must end with two edges, which costs nothing if they were forced anyway.
        log_covers_ += fit_.covers_per_square * portable_log(1 + fit_.freedom_scale * vertices_[stage.vertex].freedom);
        balance_ -= 2 * of_.colours_[stage.vertex];
        ++retired_;
    }

    LayerForecast layer(const Stage& stage, double share) const {
        const auto [by_paths, digits_share] = possible_patterns();
        const double possible = std::accumulate(by_paths.begin(), by_paths.end(), 1e-9);
        const auto width = static_cast<double>(frontier_.size());
        const double log_ways = log_covers_ + fit_.covers_per_width * width +
                                fit_.covers_of_digits * portable_log(digits_share) - portable_log(possible);
        const double fill = 1 / (1 + portable_exp(-fit_.fill_base - fit_.fill_slope * log_ways));
        // A mirror image can be dropped only once the vertices that tell it apart are settled.
        double spared = 1 - share;
        for (std::size_t digit = digits_; digit < std::min(digits_ + digits_ahead, order_.cut.size()); ++digit)
            spared *= vertices_[order_.cut.rbegin()[digit]].edges_left > 0 ? fit_.spared_unsettled : 1;

        LayerForecast layer{
            .clusters = possible * fill * fit_.clusters,
            .patterns = possible * fill * fit_.live * (1 - spared),
            .bits = std::max(fit_.bits_base + fit_.bits_by_covers * log_covers_ + fit_.bits_per_width * width, 1.0)};
        const double log_states = fit_.states_base + fit_.states_by_covers * (log_ways - portable_log(fill)) +
                                  fit_.states_by_patterns * portable_log(possible) +
                                  fit_.states_by_squares * portable_log(retired_ + 1);
        double sparse = 0;
        double pairings = 1;
        for (unsigned paths = 0; paths < by_paths.size(); pairings *= pairings_gain(++paths)) {
            const double supply = portable_exp(log_states + fit_.states_per_path * paths) / pairings;
            const double density = supply / std::sqrt(1 + supply * supply);
            const double states = layer.patterns * by_paths[paths] / possible * (1 + pairings * density);
            layer.states += states;
            layer.paths += states * paths;
            // Beyond six ends, few of the ranks are pairings that do not cross.
            sparse += states * (is_planar_ && paths > 3 ? 1 : 1 - density);
        }
        layer.paths /= layer.states + 1e-9;
        price(layer, sparse, static_cast<double>(stage.edges.size()));
        return layer;
    }

private:
    using ByPaths = std::array<double, max_width / 2 + 1>;

    /// The patterns that the frontier's vertices allow, and the share of the covers that the digits leave.
    ///
    /// Each edge between the colours adds as much to the degrees of one as to those of the other. So the patterns are
    /// counted by how many vertices tip that balance up, how many tip it down, and the rest, which are loose ends.
    std::pair<ByPaths, double> possible_patterns() const {
        std::array<std::array<double, max_width + 2>, max_width + 2> tipping{};
        tipping[1][1] = 1;  // row and column 0 stay empty, to spare the loop a test
        double balance = balance_;
        double digits_share = 1;
        unsigned width = 0;
        for (const Vertex vertex : frontier_) {
            const auto [none, one, two] = degrees_of(vertex, digits_share);
            const auto [up, down] = of_.colours_[vertex] > 0 ? std::pair(two, none) : std::pair(none, two);
            balance -= of_.colours_[vertex];
            for (unsigned ups = ++width + 1; ups > 0; --ups) {
                for (unsigned downs = width + 2 - ups; downs > 0; --downs)
                    tipping[ups][downs] =
                        tipping[ups][downs] * one + tipping[ups - 1][downs] * up + tipping[ups][downs - 1] * down;
            }
        }
        ByPaths by_paths{};
        for (unsigned ups = 0; ups <= width; ++ups) {
            for (unsigned downs = (width - ups) % 2; ups + downs <= width; downs += 2) {
                const double excess = balance + downs - ups;
                const double miss = excess * excess / (fit_.colour_slack * balance_variance_ + 0.1);
                by_paths[(width - ups - downs) / 2] += tipping[ups + 1][downs + 1] / (1 + miss * miss);
            }
        }
        return {by_paths, digits_share};
    }

    /// How likely each degree of a vertex is to be possible. If it has a digit, that lowers `digits_share`.
    std::array<double, 3> degrees_of(Vertex vertex, double& digits_share) const {
        const auto& [decided, freedom, edges_left, wanted] = vertices_[vertex];
        const OddsSum& all = of_.all_odds_[vertex];
        const auto behind = decided.ways();
        const auto ahead = OddsSum{all.sum - decided.sum, all.squares - decided.squares}.ways();
        std::array<double, 3> chances{};
        double covers = 1e-9;
        double kept = 1e-9;
        for (int degree = 0; degree <= 2; ++degree) {
            const double of_tours = behind[degree] * ahead[2 - degree] / all.ways()[2];
            const double chance = of_tours / (of_tours + fit_.rare_degree);
            chances[degree] = !wanted || (degree <= *wanted && degree + edges_left >= *wanted) ? chance : 0;
            covers += behind[degree] * chance;
            kept += behind[degree] * chances[degree];
        }
        digits_share *= kept / covers;
        return chances;
    }

    /// The factor by which one more path multiplies the pairings: 1, 3, 15, 105, or Catalan's 1, 2, 5, 14.
    double pairings_gain(unsigned paths) const {
        if (!is_planar_) return 2 * paths - 1;
        return (4.0 * paths - 2) / (paths + 1) *
               (paths > 2 && graph_.size() > graph_.squares() ? fit_.planar_with_ends : 1);
    }

    /// Fills in the bytes and the seconds. A state was measured to take five times as long in a sparse layer as in a
    /// dense one. Long counts are never dense, and a layer's counts turn long by degrees.
    void price(LayerForecast& layer, double sparse, double edges) const {
        const double long_states = layer.states / (1 + portable_exp(8 * portable_log(most_short_bits / layer.bits)));
        layer.bytes = layer.patterns * (sizeof(Pattern) + sizeof(States)) +
                      (layer.states - long_states) * (1 + fit_.bytes_per_bit * layer.bits) +
                      long_states * (6 + layer.bits * sizeof(CountDigit) / digit_bits);
        const double scale = 1e-9 * (edges + fit_.spare_edges);
        layer.diagram_seconds = scale * (layer.clusters * fit_.per_cluster + layer.patterns * fit_.per_live_pattern);
        layer.seconds = 1e-9 * fit_.per_step +
                        scale * (layer.patterns * fit_.per_pattern + (layer.states + 4 * sparse) * fit_.per_state +
                                 long_states * (fit_.per_long_state + layer.bits * fit_.per_long_bit));
        layer.seconds *= 1 + fit_.slowdown * portable_log(1 + layer.bytes / 1e6);
        const auto moves = [&](Vertex vertex) {
            return order_.twin && digits_ == 0 && (*order_.twin)[vertex] != vertex;
        };
        layer.join_seconds =
            1e-9 * layer.states *
            (std::ranges::any_of(order_.cut, moves) ? fit_.per_reflected_state : fit_.per_joined_state);
    }

    struct WalkedVertex {
        OddsSum decided;
        /// The variance of its degree, if its decided edges were taken independently.
        double freedom = 0;
        /// On this side.
        int edges_left = 0;
        /// That of its digit.
        std::optional<int> degree;
    };

    const Forecaster& of_;
    const Graph& graph_ = of_.graph_;
    const ForecastFit& fit_ = of_.fit;
    const Order& order_;
    std::size_t digits_;
    bool is_planar_;
    std::vector<WalkedVertex> vertices_;
    std::vector<Vertex> frontier_;
    double retired_ = 0;
    double log_covers_ = 0;
    /// What the frontier's degrees must add up to, each times its colour. Edges within a colour make that uncertain.
    double balance_ = 0;
    double balance_variance_ = 0;
};

Forecaster::Forecaster(const Graph& graph)
    : graph_(graph), is_planar_(SizeModel(graph, 0).is_planar()), all_odds_(graph.size()), colours_(graph.size()) {
    // Each vertex expects two edges. Scaling the odds towards that, again and again, finds the edges that are nearly
    // forced, as at a knight's corner, and those that they crowd out.
    constexpr int scalings = 24;
    constexpr double odds_if_required = 1000;
    for (const Edge& edge : graph.edges) odds_.push_back(edge.required ? odds_if_required : 0.5);
    for (int scaling = 0; scaling < scalings; ++scaling) {
        std::vector<double> degrees(graph.size());
        for (Vertex vertex = 0; vertex < graph.size(); ++vertex) {
            for (const EdgeId edge : graph.edges_at[vertex]) degrees[vertex] += odds_[edge] / (1 + odds_[edge]);
        }
        for (EdgeId id = 0; id < odds_.size(); ++id) {
            if (const Edge& edge = graph.edges[id]; !edge.required)
                odds_[id] *= 2 / std::sqrt(degrees[edge.a] * degrees[edge.b]);
        }
    }

    colours_.front() = 1;
    std::vector<Vertex> coloured{0};
    for (std::size_t at = 0; at < coloured.size(); ++at) {
        for (const EdgeId edge : graph.edges_at[coloured[at]]) {
            const Vertex far = graph.across(edge, coloured[at]);
            if (colours_[far] != 0) continue;
            colours_[far] = -colours_[coloured[at]];
            if (!graph.is_joint(far)) coloured.push_back(far);
        }
    }
    for (Vertex vertex = 0; vertex < graph.size(); ++vertex) {
        auto& [sum, squares] = all_odds_[vertex];
        for (const EdgeId edge : graph.edges_at[vertex]) {
            sum += odds_[edge];
            squares += odds_[edge] * odds_[edge];
        }
    }
}

std::vector<LayerForecast> Forecaster::layers(const Order& order, unsigned side, const Part& part, double share) const {
    SideWalk walk(*this, order, side, part);
    std::vector<LayerForecast> layers;
    for (const Stage& stage : order.sides[side]) {
        walk.pass(stage);
        // One sweep that serves for both sides has the meetings of both.
        layers.push_back(walk.layer(stage, order.twin && part.empty() ? std::min(2 * share, 1.0) : share));
    }
    return layers;
}

Forecast Forecaster::of(const Order& order, const Part& part, double share) const {
    Forecast all;
    LayerForecast waiting;  // the first side's last layer, while the second is swept
    for (unsigned side = 0; side < (order.twin && part.empty() ? 1 : 2); ++side) {
        LayerForecast before;
        for (const LayerForecast& layer : layers(order, side, part, share)) {
            all.seconds += layer.diagram_seconds + layer.seconds;
            all.diagram_bytes += 1.5 * sizeof(Cluster) * layer.clusters;  // about half are live, and stored again
            all.state_bytes = std::max(all.state_bytes, waiting.bytes + before.bytes + layer.bytes);
            before = layer;
        }
        all.seconds += before.join_seconds;
        waiting = before;
    }
    return all;
}

Forecast Forecaster::of(const Order& order) const {
    // An order that is too wide has no stages, so only the search's model can say how hopeless it is.
    if (order.too_wide()) return {1e-9 * fit.per_joined_state * order.states, order.peak_states, order.peak_states};
    return of(order, {}, 1 / static_cast<double>(order.symmetries.size()));
}

}  // namespace ktour::frontier
