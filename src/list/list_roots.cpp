#include "list/list_roots.hpp"

#include <algorithm>
#include <functional>

#include "count/one_tour/tour_tree.hpp"
#include "system/fail.hpp"

namespace ktour::listing {

ListRoots::ListRoots(Rules rules, const Run& run) : rules_(std::move(rules)) {
    if (disprove(rules_, {}, counting::proof_limits(rules_.board, search::max_squares, run))) return;
    if (rules_.board.size() > search::max_squares) {
        refuse("listing takes up to {} squares, and this board has {}; `find()` gives one tour of a larger board",
               search::max_squares, rules_.board.size());
    }
    squares_ = rules_.board.squares();
    symmetries_ = class_symmetries(rules_, [&] { run.throw_if_stopping(); });
    symmetries_.erase(symmetries_.begin());
    has_ties_ = std::ranges::any_of(symmetries_, &Symmetry::moves_squares) || rules_.scorer;
    roots_ = counting::roots_in_order(rules_, run, std::bind_front(&ListRoots::drop_higher_openings, this));
}

/// Takes out the paths from `start` that a symmetry lowers within their first two squares. False if that is all.
bool ListRoots::drop_higher_openings(Problem& problem, Vertex start) const {
    const Square first = squares_[start];
    const std::vector<Vertex> seconds = adjacency(problem)[start];
    for (const Symmetry& symmetry : symmetries_) {
        const bool keeps_first = symmetry(first) == first;
        // A free cycle is always written from the same square, so only a symmetry that fixes it shows in the opening.
        if (rules_.is_free_cycle() && !keeps_first) continue;
        if (symmetry.reverses) {
            const Square to_beat = rules_.is_free_cycle() ? squares_[seconds.front()] : first;
            for (Vertex end = 0; end < problem.size(); ++end) {
                if (symmetry(squares_[end]) < to_beat) problem.may_end[end] = false;
            }
            continue;
        }
        if (symmetry(first) < first) return false;
        for (const Vertex second : seconds) {
            const Edge* edge = find_edge(problem, start, second);
            if (!keeps_first || edge == nullptr || symmetry(squares_[second]) >= squares_[second]) continue;
            if (edge->required) return false;
            std::erase(problem.edges, Edge(*edge));
        }
    }
    return true;
}

/// Compares the tour with each image square by square, without building the image, since most differ at once.
bool ListRoots::is_lowest(std::span<const Square> tour) const {
    const std::size_t length = tour.size();
    return std::ranges::all_of(symmetries_, [&](const Symmetry& symmetry) {
        std::size_t from = symmetry.reverses ? length - 1 : 0;
        if (rules_.is_free_cycle()) from = std::ranges::find(tour, tour.front(), symmetry) - tour.begin();
        for (const Square square : tour) {
            if (symmetry(tour[from]) != square) return square < symmetry(tour[from]);
            from += symmetry.reverses ? length - 1 : 1;
            from -= from < length ? 0 : length;
        }
        return true;
    });
}

TourBatch ListRoots::tours_of(std::span<const std::uint8_t> paths) const {
    TourBatch batch(rules_.board);
    const std::size_t length = squares_.size();
    const bool vertices_are_squares = squares_.back() + 1 == length;
    batch.with_cells([&](auto& cells) {
        if (vertices_are_squares && !has_ties_ && !rules_.entry_is_last)
            return cells.assign(paths.begin(), paths.end());
        std::vector<Square> tour(length);
        Scorer::Marks marks;
        for (std::size_t at = 0; at < paths.size(); at += length) {
            for (std::size_t step = 0; step < length; ++step) tour[step] = squares_[paths[at + step]];
            if (has_ties_ && !is_lowest(tour)) continue;
            if (rules_.scorer && rules_.broken_condition(rules_.scorer->of_tour(tour, marks))) continue;
            if (rules_.entry_is_last) std::rotate(tour.begin(), tour.begin() + 1, tour.end());
            cells.insert(cells.end(), tour.begin(), tour.end());
        }
    });
    return batch;
}

std::optional<counting::CountSum> ListRoots::sum_of(const search::Prefix& prefix) const {
    Problem problem = roots_[prefix.problem].problem;
    if (has_ties_ || !problem.pins.empty() || !problem.symmetries.empty()) return std::nullopt;
    // No question has just these tours. The sum's has them among others, and serves only to prove that there are none.
    counting::CountSum sum{.question = {rules_.board, rules_.kind}, .constants = {0}};
    for (const search::Link link : prefix.links) {
        if (link.from == link.to) return std::nullopt;
        find_edge(problem, link.from, link.to)->required = true;
        sum.question.required.push_back({squares_[link.from], squares_[link.to]});
    }
    sum.terms.add(std::move(problem), {{0, 1}});
    return sum;
}

double ListRoots::paths_per_tour() const {
    if (!rules_.is_free_cycle()) return 1;
    const auto keeps_anchor = [&](const Symmetry& symmetry) { return symmetry(rules_.anchor()) == rules_.anchor(); };
    return static_cast<double>(1 + symmetries_.size()) /
           static_cast<double>(1 + std::ranges::count_if(symmetries_, keeps_anchor));
}

}  // namespace ktour::listing
