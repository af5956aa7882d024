// Fits the numbers of `ForecastFit` to real counts. Measuring takes some minutes and fitting some seconds, so they are
// two steps:
//
//   forecast_fit measure < bench/forecast_jobs.txt > layers.json
//   forecast_fit < layers.json
//
// The second prints each job's forecast over its measured time, and then the fitted numbers in the order of the struct.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <cmath>
#include <cstddef>
#include <iostream>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>
#include <sstream>

#include "board/graph/problem.hpp"
#include "frontier/forecast.hpp"
#include "frontier/kernel/meetings.hpp"
#include "frontier/splitting.hpp"
#include "system/random.hpp"

namespace ktour::frontier {
namespace {

using Json = nlohmann::json;

/// A line of bench/forecast_jobs.txt, which explains the fields.
struct FitJob {
    explicit FitJob(const std::string& line) {
        std::istringstream(line) >> piece >> rows >> cols >> kind >> shape >> extra >> parts >> part_seconds;
    }

    std::string piece, kind, shape;
    std::uint32_t rows = 0, cols = 0, extra = 0, parts = 0;
    double part_seconds = 2;
};

/// A cycle with random chords, so that it has a tour.
Board random_graph(const FitJob& job, Random& random) {
    std::vector<std::string> names;
    std::set<std::array<Square, 2>> edges{{0, job.rows - 1}};
    for (Square vertex = 0; vertex < job.rows; ++vertex) {
        names.push_back(std::to_string(vertex));
        if (vertex > 0) edges.insert({vertex - 1, vertex});
    }
    while (edges.size() < job.cols) {
        const auto a = static_cast<Square>(random.below(job.rows));
        const auto b = static_cast<Square>(job.extra > 0 ? a + 1 + random.below(job.extra) : random.below(job.rows));
        if (a < b && b < job.rows && (job.shape != "even" || (a + b) % 2 == 1)) edges.insert({a, b});
    }
    return Board::graph(names, std::vector(edges.begin(), edges.end()));
}

Board board_of(const FitJob& job, Random& random) {
    if (job.piece == "graph") return random_graph(job, random);
    if (job.shape == "box") return Board::box(job.extra, job.rows, job.cols, Piece::parse(job.piece));
    Board board(job.rows, job.cols, Piece::parse(job.piece));
    board.set_wrap(job.shape == "torus" ? Wrap::both : job.shape == "tube" ? Wrap::cols : Wrap::none);
    for (std::uint32_t holes = 0; holes < job.extra;) {
        const auto square = static_cast<Square>(random.below(board.frame_size()));
        if (!board.contains(square) || (board.row(square) + board.col(square)) % 2 != holes % 2) continue;
        board.remove(square);
        ++holes;
    }
    return board;
}

Json described(const Graph& graph, const Order& order) {
    Json json = {{"places", graph.places},
                 {"joints", graph.size() - graph.squares()},
                 {"laid", graph.is_laid_out},
                 {"directions", graph.directions},
                 {"cut", order.cut},
                 {"sides", {Json::array(), Json::array()}},
                 {"layers", {Json::array(), Json::array()}}};
    for (const Edge& edge : graph.edges) json["edges"].push_back({edge.a, edge.b, edge.weight, edge.required});
    for (const unsigned side : {0U, 1U}) {
        for (const Stage& stage : order.sides[side])
            json["sides"][side].push_back({stage.vertex, stage.edges, stage.retires});
    }
    for (const auto& [image, swaps_sides] : order.symmetries) json["sym"].push_back({image, swaps_sides});
    if (order.twin) json["twin"] = *order.twin;
    return json;
}

/// Counts a part, and prints each layer's patterns and states by their paths, its bytes, its seconds and its bits. A
/// count that takes too long gives the layers that it has made.
void measure(const std::string& name, const Graph& graph, const Order& order, const Part& part, Run& run) {
    const double patience = 4 * FitJob(name).part_seconds;
    Json json = described(graph, order);
    json.update({{"name", name}, {"part", part}});
    const std::size_t sweeps = order.twin && part.empty() ? 1 : 2;
    const Halves halves(graph, order, sweeps);
    Budget budget(std::uint64_t{7} << 29);
    const Context context{run, budget};
    Seconds since = Run::process_time();
    double total = 0;
    const auto lap = [&] {
        const double seconds = (Run::process_time() - since).count();
        total += seconds;
        return seconds;
    };
    try {
        Fronts fronts = first_fronts(context, sweeps);
        const Meetings meetings(context, halves, part, fronts);
        json.update({{"clusters", budget.leased() / sizeof(Cluster)}, {"forward", lap()}});
        since = Run::process_time();
        meetings.count(context, meetings.patterns(), fronts, [&](double) {
            const double seconds = lap();
            const unsigned side = fronts[0]->steps > json["layers"][0].size() ? 0 : 1;
            const Front& front = *fronts[side];
            std::array<std::size_t, max_width / 2 + 1> patterns{}, states{};
            for (std::size_t at = 0; at < front.layer.size(); ++at) {
                ++patterns[loose_ends(front.layer[at]) / 2];
                states[loose_ends(front.layer[at]) / 2] += front.tally.states[at].size();
            }
            json["layers"][side].push_back({patterns, states, front.bytes(), seconds, front.tally.bits()});
            if (total > patience) throw OutOfRoom();
            since = Run::process_time();
        });
        json["join"] = lap();
    } catch (const OutOfRoom&) {
        fmt::print(stderr, "{} {} is not finished\n", name, part);
    }
    json["seconds"] = total;
    std::cout << json << '\n' << std::flush;
}

void measure_job(const std::string& line, Run& run) {
    constexpr double cut_effort = 0.3;

    const FitJob job(line);
    Random random(job.rows * 100 + job.cols);
    Problem problem =
        move_graph(Rules({board_of(job, random), job.kind == "closed" ? TourKind::closed : TourKind::any})).value();
    for (Vertex vertex = 0; job.kind == "from" && vertex < problem.size(); ++vertex)
        problem.may_start[vertex] = vertex == job.cols + 1;
    const Graph graph = cycle_graph(problem).value();
    if (job.parts == 0) return measure(line, graph, rough_orders(graph, run, cut_effort).front(), {}, run);
    const GraphPlan split =
        choose_split(graph, run, {.least_parts = 24, .seconds = std::min(job.part_seconds / 2, 4.0)}).value();
    const Halves halves(graph, split.order, 2);
    for (std::uint32_t measured = 0; measured < job.parts;) {
        Part part;
        while (part.size() < 2 || (part.size() + 4 < halves.width() && split.work_of(part) > job.part_seconds * 1e6))
            part += "0112"[random.below(4)];
        if (halves.is_void(part)) continue;
        measure(line, graph, split.order, part, run);
        ++measured;
    }
}

/// One job as it was measured.
struct Measured {
    explicit Measured(const Json& json);

    std::string name;
    Part part;
    Graph graph;
    Forecaster forecaster{graph};
    Order order;
    double share = 1;
    std::array<std::vector<LayerForecast>, 2> layers;
    double clusters = 0;
    double diagram_seconds = 0;
    /// Only if it was finished.
    std::optional<double> join_seconds;
    double seconds = 0;
};

Graph graph_in(const Json& json) {
    std::vector<Edge> edges;
    for (const Json& edge : json["edges"]) edges.push_back({edge[0], edge[1], edge[2], edge[3]});
    Graph graph(json["places"], json["joints"], edges);
    graph.is_laid_out = json["laid"];
    graph.directions = json["directions"];
    return graph;
}

Measured::Measured(const Json& json)
    : name(json["name"]),
      part(json["part"]),
      graph(graph_in(json)),
      clusters(json["clusters"]),
      seconds(json["seconds"]) {
    json["cut"].get_to(order.cut);
    for (const Json& symmetry : json["sym"]) order.symmetries.push_back({symmetry[0], symmetry[1]});
    if (json.contains("twin")) order.twin = json["twin"].get<Permutation>();
    if (json.contains("join")) join_seconds = json["join"];
    for (const unsigned side : {0U, 1U}) {
        for (const Json& stage : json["sides"][side]) order.sides[side].push_back({stage[0], stage[1], stage[2]});
        for (const Json& stored : json["layers"][side]) {
            LayerForecast layer{.bits = stored[4], .bytes = stored[2], .seconds = stored[3]};
            for (unsigned paths = 0; paths < stored[0].size(); ++paths) {
                layer.patterns += stored[0][paths].get<double>();
                layer.states += stored[1][paths].get<double>();
                layer.paths += stored[1][paths].get<double>() * paths;
            }
            layer.paths /= std::max(layer.states, 1.0);
            layers[side].push_back(layer);
        }
    }
    // The way back through the diagram comes before the first step.
    diagram_seconds = json["forward"].get<double>() + std::exchange(layers[0].front().seconds, 0);
    share =
        part.empty() ? 1 / static_cast<double>(order.symmetries.size()) : unspared_share(Halves(graph, order, 2), part);
}

/// Appends the logarithms of forecast over measured, each with its weight, and returns that of the job's time. A layer
/// weighs by its share of the job, and a job by the logarithm of its time.
double add_errors(const Measured& job, std::vector<double>& errors) {
    const double weight = std::sqrt(std::log10(1 + 10 * job.seconds) + 0.05);
    const auto add = [&](double forecast, double measured, double own) {
        // A job that turns out to have no tour may be a thousand times too short, and must not drag the others along.
        const double error = std::log(forecast / measured);
        errors.push_back(weight * own * error / std::sqrt(std::sqrt(1 + error * error)));
    };
    const auto size = [](const LayerForecast& layer) { return 50 * layer.patterns + layer.states; };
    double all = 0;
    for (const auto& side : job.layers) {
        for (const LayerForecast& layer : side) all += size(layer);
    }
    LayerForecast sum;
    for (unsigned side = 0; side < 2 && !job.layers[side].empty(); ++side) {
        const auto layers = job.forecaster.layers(job.order, side, job.part, job.share);
        for (std::size_t at = 0; at < job.layers[side].size(); ++at) {
            const LayerForecast& real = job.layers[side][at];
            const LayerForecast& said = layers[at];
            sum.seconds += said.seconds;
            if (size(real) <= all / static_cast<double>(4 * layers.size())) continue;
            const double own = std::sqrt(size(real) / all);
            add(said.patterns, real.patterns, own);
            add(said.states / said.patterns, (real.states + 1) / real.patterns, own * 0.7);
            add(said.bits, real.bits, own * 0.7);
            add(said.bytes, real.bytes, own * 0.5);
            add(said.seconds, real.seconds + 1e-6, own * 0.5);
            add(std::exp(said.paths), std::exp(real.paths), own * 0.7);
        }
        for (const LayerForecast& said : layers) {
            sum.clusters += said.clusters;
            sum.diagram_seconds += said.diagram_seconds;
        }
        sum.join_seconds += layers.back().join_seconds;
    }
    if (job.join_seconds) {
        add(sum.clusters, job.clusters, 0.5);
        add(sum.diagram_seconds, job.diagram_seconds, 0.5);
        add(sum.join_seconds + job.seconds / 10, *job.join_seconds + job.seconds / 10, 1);
    }
    const double seconds = sum.seconds + sum.diagram_seconds + (job.join_seconds ? sum.join_seconds : 0);
    add(seconds, job.seconds, 1.5);
    return std::log(seconds / job.seconds);
}

constexpr std::size_t fit_size = sizeof(ForecastFit) / sizeof(double);
using FitNumbers = std::array<double, fit_size>;

/// The numbers from the bytes on are rates, which must stay positive.
FitNumbers changed(FitNumbers numbers, std::size_t at, double change) {
    const bool is_rate = at * sizeof(double) >= offsetof(ForecastFit, bytes_per_bit);
    numbers[at] = is_rate ? numbers[at] * std::exp(change) : numbers[at] + change;
    return numbers;
}

double dot(const std::vector<double>& one, const std::vector<double>& other) {
    return std::inner_product(one.begin(), one.end(), other.begin(), 0.0);
}

/// Least squares, by Levenberg and Marquardt's method.
FitNumbers fitted(FitNumbers numbers, const std::function<std::vector<double>(const FitNumbers&)>& errors_of,
                  int rounds) {
    constexpr double nudge = 1e-5;
    std::vector<double> errors = errors_of(numbers);
    for (double damping = 0.01; rounds-- > 0; damping /= 5) {
        std::array<std::vector<double>, fit_size> slopes;
        for (std::size_t at = 0; at < fit_size; ++at) {
            slopes[at] = errors_of(changed(numbers, at, nudge));
            for (std::size_t error = 0; error < errors.size(); ++error)
                slopes[at][error] = (slopes[at][error] - errors[error]) / nudge;
        }
        for (; damping < 1e4; damping *= 4) {
            std::array<std::array<double, fit_size + 1>, fit_size> system{};
            for (std::size_t row = 0; row < fit_size; ++row) {
                for (std::size_t col = 0; col < fit_size; ++col) system[row][col] = dot(slopes[row], slopes[col]);
                system[row][row] += damping * system[row][row] + 0.1;
                system[row][fit_size] = -dot(slopes[row], errors);
            }
            for (std::size_t pivot = 0; pivot < fit_size; ++pivot) {
                for (std::size_t row = 0; row < fit_size; ++row) {
                    const double factor = row == pivot ? 0 : system[row][pivot] / system[pivot][pivot];
                    for (std::size_t col = 0; col <= fit_size; ++col) system[row][col] -= factor * system[pivot][col];
                }
            }
            FitNumbers tried = numbers;
            for (std::size_t at = 0; at < fit_size; ++at)
                tried = changed(tried, at, system[at][fit_size] / system[at][at]);
            if (const auto others = errors_of(tried); dot(others, others) < dot(errors, errors)) {
                numbers = tried;
                errors = others;
                break;
            }
        }
    }
    return numbers;
}

void fit_forecast(int rounds) {
    std::vector<std::unique_ptr<Measured>> jobs;
    for (std::string line; std::getline(std::cin, line);) {
        if (const Json json = Json::parse(line); !json["layers"][0].empty())
            jobs.push_back(std::make_unique<Measured>(json));
    }
    const auto errors_of = [&](const FitNumbers& numbers) {
        std::vector<double> errors;
        for (const auto& job : jobs) {
            job->forecaster.fit = std::bit_cast<ForecastFit>(numbers);
            add_errors(*job, errors);
        }
        return errors;
    };
    const FitNumbers numbers = fitted(std::bit_cast<FitNumbers>(ForecastFit{}), errors_of, rounds);
    std::vector<double> errors = errors_of(numbers);
    const double squares = dot(errors, errors);
    for (const auto& job : jobs) {
        fmt::print("{:28} {:14} {:6.2f} s {:6.2f}\n", job->name, job->part, job->seconds,
                   std::exp(add_errors(*job, errors)));
    }
    fmt::print("The squares of the errors add up to {:.1f} with:\n{:.3g}\n", squares, fmt::join(numbers, " "));
}

}  // namespace
}  // namespace ktour::frontier

int main(int count, char** words) try {
    const std::string word = count > 1 ? words[1] : "20";
    if (word != "measure") {
        ktour::frontier::fit_forecast(std::stoi(word));
        return 0;
    }
    ktour::Run run({.threads = 1});
    for (std::string line; std::getline(std::cin, line);) {
        if (!line.empty() && line.front() != '#') ktour::frontier::measure_job(line, run);
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
