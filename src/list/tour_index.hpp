// Finds a listing's tour number K without visiting the tours before it, for `--skip` and for many files.
//
// Counting a subtree is far cheaper than listing it, because the count sweeps the board and merges equal states. So the
// listing's tree is cut into subtrees, in order, which are counted side by side. A count that takes too long is given
// up, and its prefix's children are tried. So little beyond the wanted tours is ever counted, however many follow.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "list/dead_ends.hpp"
#include "list/list_roots.hpp"
#include "search/count_scheduler.hpp"

namespace ktour::listing {

constexpr std::string_view skip_remedy = "skip fewer, or take random tours with `sample()`";

class TourIndex {
public:
    /// Numbers the tours below the prefixes. `lister` is the roots' kernel for listing, with this many workers. The
    /// others must outlive the index.
    TourIndex(const ListRoots& roots, std::vector<search::Prefix> prefixes, search::Kernel& lister, unsigned workers,
              DeadEnds& dead_ends, Run& run);

    /// Counts until it has met `wanted` tours, and returns that number, or that of all if they are fewer. Given the
    /// size of the `stretch` that deliver() will be asked for, it leaves little to count for each.
    std::uint64_t survey(std::uint64_t wanted, std::optional<std::uint64_t> stretch = {});

    /// Begins such a survey, for two seconds at most, and predicts the time of all of it.
    double seconds_to_survey(std::uint64_t wanted);

    /// Counts a sum by the best engine, or gives nothing if none takes it. It is told a guess of the answer.
    using SumCounter = std::function<std::optional<Count>(const counting::CountSum&, double guess)>;

    /// Drops whole subtrees that `count_sum` counts, of at most `tours` tours in all, while more than `searched`
    /// of those are left. Returns how many it has dropped.
    std::uint64_t skip_subtrees(std::uint64_t tours, const SumCounter& count_sum, std::uint64_t searched = 4'000'000);

    /// Drops the first so many tours, or all if they are fewer, and returns their number. The next is then number 0.
    /// Throws Error if that would take too long.
    std::uint64_t skip(std::uint64_t tours);

    /// Prefixes that cover exactly the tours not skipped, in order.
    std::vector<search::Prefix> prefixes() const;

    /// Gives the sink `count` surveyed tours from number `first` on. Each worker may call it at once.
    void deliver(unsigned worker, std::uint64_t first, std::uint64_t count, TourSink& sink) const;

private:
    /// What a count found, and whether that is all.
    struct SubtreeCount {
        std::uint64_t tours = 0;
        std::uint64_t nodes = 0;
        bool is_whole = false;
    };
    struct Subtree {
        search::Prefix prefix;
        SubtreeCount count = {};
    };

    void make_counter();
    void forget_counts();
    SubtreeCount count(unsigned worker, const search::Prefix& prefix, std::uint64_t most_nodes) const;
    void count_round(std::uint64_t wanted, std::optional<std::uint64_t> stretch);
    void push_children(const search::Prefix& prefix);
    std::size_t subtree_of(std::uint64_t tour) const { return std::ranges::upper_bound(ends_, tour) - ends_.begin(); }
    std::vector<search::Prefix> rest_of_subtree(unsigned worker, std::size_t subtree, std::uint64_t tour) const;
    std::uint64_t surveyed() const { return ends_.empty() ? 0 : ends_.back(); }

    const ListRoots& roots_;
    search::Kernel& lister_;
    unsigned workers_;
    DeadEnds& dead_ends_;
    Run& run_;
    std::vector<search::Root> swept_roots_;  // the same, with an order to sweep in
    std::unique_ptr<search::Kernel> counter_;
    std::uint64_t nodes_ = 0;     // of the counts that gave tours which were wanted
    std::uint64_t patience_ = 0;  // for a dead end
    /// Nobody knows in advance how much will be counted, so the table grows with the counts. Its sizes are a judgement.
    search::MemoSize memo_{.bytes = 16 << 20, .most_bytes = UINT64_MAX, .bytes_per_node = 2};

    // The first subtrees, none of them empty, and the number of the tour after each. The last may be too low, since it
    // saturates.
    std::vector<search::Prefix> counted_;
    std::vector<std::uint64_t> ends_;
    /// The subtrees after those, the next last.
    std::vector<Subtree> ahead_;
};

}  // namespace ktour::listing
