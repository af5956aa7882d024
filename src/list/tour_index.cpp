#include "list/tour_index.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "search/prefix_sets.hpp"
#include "search/sweep_order.hpp"
#include "system/run/limits.hpp"
#include "system/run/resources.hpp"

namespace ktour::listing {
namespace {

constexpr std::uint64_t no_bound = UINT64_MAX;

// All these figures were chosen by judgement. They trade counts that are wasted against too many small ones, and change
// no tour's number.

/// A round has so many counts for each thread. Each may take an equal share of the nodes that were useful so far, so a
/// wasted round at most doubles the work, but it may always take `least_nodes_a_count`.
constexpr std::uint64_t least_nodes_a_count = 2048;
constexpr std::uint64_t counts_a_thread = 8;
/// A stretch is the tours of one file. To find where it begins, its subtree is counted again. So that this stays cheap,
/// a subtree holds at most so many stretches, and its count takes at most one node for so many tours of a stretch.
constexpr std::uint64_t most_stretches_a_subtree = 64;
constexpr std::uint64_t tours_a_counted_node = 8;

/// With each larger memo table comes an order that is annealed for longer.
constexpr std::uint64_t nodes_an_annealing_step = 256;
constexpr std::uint64_t most_annealing_steps = 1 << 20;

/// A subtree is skipped whole only if it has no more tours than are left to skip. It is not even counted if random
/// walks put it at `plainly_more` times that. Most are so much larger that a few walks show it.
constexpr unsigned walks_a_guess = 1024;
constexpr unsigned few_walks = 32;
constexpr double plainly_more = 4;

/// A listing that meets no tour in this many nodes has its branches counted before they are searched.
constexpr std::uint64_t nodes_a_look = 1 << 15;

std::uint64_t saturating_sum(std::uint64_t a, std::uint64_t b) { return a + std::min(b, no_bound - a); }

template <class Item>
Item pop(std::vector<Item>& stack) {
    Item top = std::move(stack.back());
    stack.pop_back();
    return top;
}

}  // namespace

TourIndex::TourIndex(const ListRoots& roots, std::vector<search::Prefix> prefixes, search::Kernel& lister,
                     unsigned workers, DeadEnds& dead_ends, Run& run)
    : roots_(roots),
      lister_(lister),
      workers_(workers),
      dead_ends_(dead_ends),
      run_(run),
      swept_roots_(roots.roots().begin(), roots.roots().end()) {
    while (!prefixes.empty()) ahead_.push_back({pop(prefixes)});
}

void TourIndex::make_counter() {
    counter_.reset();
    const std::uint64_t steps = std::min(nodes_ / nodes_an_annealing_step, most_annealing_steps);
    const std::vector<Vertex> order = search::find_sweep(swept_roots_.front().problem, steps, run_).order;
    for (search::Root& root : swept_roots_) root.order = order;
    const std::uint64_t bytes = std::min(memo_.bytes, spare_memory(run_.memory(), run_.threads()) / 4);
    counter_ = search::Kernel::for_counting(swept_roots_, {.workers = workers_, .memo_bytes = bytes});
}

TourIndex::SubtreeCount TourIndex::count(unsigned worker, const search::Prefix& prefix,
                                         std::uint64_t most_nodes) const {
    if (!roots_.has_ties()) {
        const search::Counted counted = counter_->count(
            worker, prefix, [&](std::uint64_t nodes) { return nodes >= most_nodes || run_.stopping(); });
        run_.throw_if_stopping();
        return {counted.sum.to_uint64().value_or(no_bound), counted.nodes, counted.untried.empty()};
    }
    // Which member of a class is the lowest shows only on the finished tour.
    SubtreeCount tally;
    std::vector<search::Prefix> stack{prefix};
    while (!stack.empty() && tally.nodes < most_nodes) {
        search::Listed listed = lister_.list(worker, pop(stack), [&](std::uint64_t nodes) {
            return nodes >= most_nodes - tally.nodes || run_.stopping();
        });
        run_.throw_if_stopping();
        std::ranges::move(listed.untried, std::back_inserter(stack));
        tally.tours += roots_.tours_of(listed.tours).size();
        tally.nodes += listed.nodes;
    }
    tally.is_whole = stack.empty();
    return tally;
}

std::uint64_t TourIndex::survey(std::uint64_t wanted, std::optional<std::uint64_t> stretch) {
    while (surveyed() < wanted && !ahead_.empty()) {
        if (!ahead_.back().count.is_whole) {
            count_round(wanted, stretch);
            continue;
        }
        Subtree next = pop(ahead_);
        ends_.push_back(saturating_sum(surveyed(), next.count.tours));
        nodes_ += next.count.nodes;
        counted_.push_back(std::move(next.prefix));
    }
    return std::min(surveyed(), wanted);
}

/// Counts the next subtrees side by side, and puts its children in the place of each that is too large.
void TourIndex::count_round(std::uint64_t wanted, std::optional<std::uint64_t> stretch) {
    if (!roots_.has_ties() && (!counter_ || memo_.grow_for(nodes_))) make_counter();
    const std::uint64_t width = counts_a_thread * run_.threads();
    std::uint64_t most_nodes = nodes_ / width;
    if (stretch) most_nodes = std::min(most_nodes, *stretch / tours_a_counted_node);
    most_nodes = std::max(most_nodes, least_nodes_a_count);

    // The subtrees of this round, in order. Those that have been counted before only come along.
    std::vector<Subtree> round;
    for (std::uint64_t met = surveyed(), tasks = 0; !ahead_.empty() && met < wanted && tasks < width;) {
        const Subtree& subtree = round.emplace_back(pop(ahead_));
        tasks += subtree.count.is_whole ? 0 : 1;
        met = saturating_sum(met, subtree.count.tours);
    }
    run_.for_each_on(workers_, round.size(), [&](unsigned worker, std::size_t at) {
        Subtree& subtree = round[at];
        if (!subtree.count.is_whole) subtree.count = count(worker, subtree.prefix, most_nodes);
    });

    std::optional<search::Prefix> dead;
    if (!round.front().count.is_whole && round.front().count.tours == 0) {
        search::DeadEnd found = dead_ends_.around(round.front().prefix, patience_ += least_nodes_a_count);
        // Doubling would outrun the counts, which go down one move a round.
        if (found.is_whole) patience_ = 0;
        dead = std::move(found.prefix);
    }
    while (!round.empty()) {
        Subtree subtree = pop(round);
        if (!subtree.count.is_whole || subtree.count.tours / most_stretches_a_subtree > stretch.value_or(no_bound)) {
            push_children(subtree.prefix);
        } else if (subtree.count.tours > 0) {
            ahead_.push_back(std::move(subtree));
        }
    }
    while (dead && !ahead_.empty() && ahead_.back().prefix.extends(*dead)) ahead_.pop_back();
}

void TourIndex::push_children(const search::Prefix& prefix) {
    for (auto children = lister_.children(prefix); !children.empty();) ahead_.push_back({pop(children)});
}

/// Prefixes that cover a subtree's tours from number `tour` on, the first last.
std::vector<search::Prefix> TourIndex::rest_of_subtree(unsigned worker, std::size_t subtree, std::uint64_t tour) const {
    std::vector<search::Prefix> stack{counted_[subtree]};
    for (std::uint64_t before = tour - (subtree > 0 ? ends_[subtree - 1] : 0); before > 0;) {
        const std::vector<search::Prefix> children = lister_.children(pop(stack));
        auto child = children.begin();
        for (; before > 0 && child + 1 != children.end(); ++child) {
            const std::uint64_t tours = count(worker, *child, no_bound).tours;
            if (tours > before) break;
            before -= tours;
        }
        std::reverse_copy(child, children.end(), std::back_inserter(stack));
    }
    return stack;
}

/// So that a later survey can cut the subtrees as finely as it needs.
void TourIndex::forget_counts() {
    for (Subtree& subtree : ahead_) subtree.count = {};
    while (!counted_.empty()) ahead_.push_back({pop(counted_)});
    ends_.clear();
}

std::uint64_t TourIndex::skip_subtrees(std::uint64_t tours, const SumCounter& count_sum, std::uint64_t searched) {
    const auto check = [&] { run_.throw_if_stopping(); };
    std::uint64_t left = tours;
    while (left > searched && !ahead_.empty()) {
        const search::Prefix prefix = ahead_.back().prefix;
        const auto sum = roots_.sum_of(prefix);
        if (!sum) break;
        ahead_.pop_back();
        const double most = plainly_more * static_cast<double>(left);
        double guess = lister_.estimate(prefix, few_walks, check).tours;
        if (guess <= most * few_walks) guess = lister_.estimate(prefix, walks_a_guess, check).tours;
        const auto below = guess <= most ? count_sum(*sum, guess) : std::nullopt;
        if (below && *below <= left) {
            left -= below->to_uint64().value();
        } else {
            push_children(prefix);
        }
    }
    return tours - left;
}

double TourIndex::seconds_to_survey(std::uint64_t wanted) {
    constexpr double trial_seconds = 2;
    const Seconds began = run_.elapsed();
    const auto seconds = [&] { return (run_.elapsed() - began).count(); };
    // The way to the first tour may lead through dead ends for many seconds, which say nothing of the pace after them.
    survey(std::min<std::uint64_t>(wanted, 1));
    const double wait = seconds();
    search::Trend trend;
    do {
        const std::uint64_t step = std::min(wanted, saturating_sum(surveyed(), surveyed() / 4 + 1));
        if (survey(step) < step || surveyed() >= wanted) return seconds();
        trend.add(static_cast<double>(surveyed()), seconds() - wait);
    } while (seconds() < wait + trial_seconds);
    // There may be fewer tours than are wanted.
    const double all = search::estimate_all(lister_, prefixes(), 4 * walks_a_guess, run_).tours;
    const auto met = static_cast<double>(surveyed());
    const double more = std::min(static_cast<double>(wanted), all > met ? all : HUGE_VAL) / met;
    // Classes are listed to be numbered, so each costs the same.
    return wait + (seconds() - wait) * (roots_.has_ties() ? more : trend.factor(more));
}

std::uint64_t TourIndex::skip(std::uint64_t tours) {
    forget_counts();
    check_time(run_, seconds_to_survey(tours), skip_remedy);
    const std::uint64_t met = survey(tours);
    const std::size_t subtree = subtree_of(met);
    std::vector<search::Prefix> rest;
    if (subtree < counted_.size()) rest = rest_of_subtree(0, subtree, met);
    while (counted_.size() > subtree + 1) ahead_.push_back({pop(counted_)});
    counted_.clear();
    forget_counts();
    for (search::Prefix& prefix : rest) ahead_.push_back({std::move(prefix)});
    return met;
}

std::vector<search::Prefix> TourIndex::prefixes() const {
    std::vector<search::Prefix> all = counted_;
    for (std::size_t at = ahead_.size(); at-- > 0;) all.push_back(ahead_[at].prefix);
    return all;
}

void TourIndex::deliver(unsigned worker, std::uint64_t first, std::uint64_t count, TourSink& sink) const {
    std::size_t subtree = subtree_of(first);
    std::vector<search::Prefix> stack = rest_of_subtree(worker, subtree, first);
    const search::ShouldYield after_a_look = [](std::uint64_t nodes) { return nodes >= nodes_a_look; };
    for (bool is_lost = false; count > 0;) {
        run_.throw_if_stopping();
        if (stack.empty()) stack.push_back(counted_.at(++subtree));
        const search::Prefix prefix = pop(stack);
        if (is_lost && this->count(worker, prefix, no_bound).tours == 0) continue;
        search::Listed listed = lister_.list(worker, prefix, after_a_look, roots_.has_ties() ? no_bound : count);
        std::ranges::move(listed.untried, std::back_inserter(stack));
        is_lost = listed.tours.empty() && listed.nodes >= nodes_a_look && !roots_.has_ties();
        TourBatch batch = roots_.tours_of(listed.tours);
        if (batch.size() > count) batch.truncate(count);
        count -= batch.size();
        sink.append(std::move(batch));
        sink.work();
    }
}

}  // namespace ktour::listing
