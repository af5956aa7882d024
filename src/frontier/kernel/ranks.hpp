// The kernel knows a pairing by its rank: its number among all the pairings of as many ends. Four ends have 3, ten have
// 945, and sixteen have 2,027,025. Near the cut of a large board a good share of them all occur. So an array by rank
// can take the place of a hash table, and what a splice does to a rank can be looked up instead of computed.
//
// Beyond twelve ends, neither the arrays nor the tables would stay in the cache. But the pairings that have the same
// paths at their last ends lie side by side, and on them a splice acts as some splice of fewer ends. So ranks are cut
// into tiles, in each of which only twelve ends vary, and tables for twelve ends serve for any number.
#pragma once

#include <array>
#include <atomic>
#include <span>
#include <utility>
#include <vector>

#include "frontier/kernel/pairing.hpp"
#include "system/run/budget.hpp"

namespace ktour::frontier {

using Word = std::uint64_t;

/// The mate of the last end is the most significant digit, and the rest is the rank of the pairing without that path.
/// So the pairings 0-3 1-2, 0-2 1-3 and 0-1 2-3 have the ranks 0, 1 and 2.
///
/// Six ends have 15 pairings, and a vector has 16 lanes. So every sixteenth rank is left unused, which keeps the ranks
/// of each mate on whole vectors.
using Rank = std::uint64_t;
constexpr unsigned ranks_per_vector = 16;

/// The first unused rank. It stands for the outcome of a splice that closes a cycle.
constexpr Rank no_pairing = ranks_per_vector - 1;

/// All ranks of so many ends are below this: 1, 1, 3, 16, 7 * 16, 9 * 7 * 16 and so on.
inline constexpr std::array<Rank, 13> rank_limits = {
    1, 1, 3, 16, 112, 1008, 11088, 144144, 2162160, 36756720, 698377680, 14665931280, 337316419440};
constexpr Rank rank_limit(unsigned ends) { return rank_limits[ends / 2]; }

constexpr unsigned tile_ends = 12;
constexpr Rank tile_ranks = rank_limit(tile_ends);

/// An open adds two ends, so a tile's states may spread over thirteen tiles. Those make a slab.
constexpr unsigned slab_ends = tile_ends + 2;
constexpr Rank slab_ranks = rank_limit(slab_ends);
constexpr unsigned tiles_per_slab = slab_ends - 1;

constexpr bool needs_wide(unsigned ends) { return ends > Pairings<Word>::max_ends; }

template <class Pairing>
Rank rank_of(Pairing pairing, unsigned ends) {
    Rank rank = 0;
    Pairings<Pairing>::each_last_mate(pairing, ends,
                                      [&](unsigned mate, unsigned others) { rank += mate * rank_limit(others - 1); });
    return rank;
}

template <class Pairing>
Pairing pairing_of(Rank rank, unsigned ends);

/// A piece of a RankMap for a processor that can permute a vector. Lane i of the sums at `to` gains the count at
/// `from + lanes[i]`, unless that lane is negative.
struct Shuffle {
    std::uint16_t from;
    /// In vectors.
    std::uint16_t to;
    std::array<std::int8_t, ranks_per_vector> lanes;
};

/// What a splice does to the ranks of a tile. Maps are constants, each made when it is first needed and then kept. Any
/// thread may call.
class RankMap {
public:
    /// For a splice of up to twelve ends; or for one tile of fourteen ends, if the splice makes another end the last.
    static const RankMap& of(Splice splice, Rank tile = 0) {
        const unsigned group = splice.ends / 2 * kinds + static_cast<unsigned>(splice.kind);
        return all[(group * slab_ends + splice.one) * slab_ends + (splice.ends > tile_ends ? tile : splice.other)];
    }

    /// The new rank for each old one. They are kept in halves, since only the ranks of a slab need the upper one.
    struct Images {
        static Images of(const std::uint16_t* counted) {
            return {counted[0], counted + 2, counted[1] == 0 ? nullptr : counted + 2 + counted[0]};
        }
        std::uint32_t operator[](Rank old) const {
            return upper == nullptr ? lower[old] : lower[old] | upper[old] << 16;
        }

        std::size_t size;
        const std::uint16_t* lower;
        const std::uint16_t* upper;
    };
    Images images() const {
        const std::uint16_t* const counted = images_.load(std::memory_order_acquire);
        return Images::of(counted != nullptr ? counted : make_images());
    }
    /// Only those of some ranks, until this thread's next call. Many maps serve too few states to repay their table, so
    /// it is made only once `due` ranks have been worked out one by one.
    Images images_of(std::span<const std::uint16_t> ranks, std::size_t due) const {
        const std::uint16_t* const counted = images_.load(std::memory_order_acquire);
        return Images::of(counted != nullptr ? counted : work_out(ranks, due));
    }

    /// Takes from a budget the memory of the maps that this thread has made since it last did.
    static void charge(Budget& budget) {
        if (unpaid_bytes > 0) budget.give_up(std::exchange(unpaid_bytes, 0));
    }

    /// The same for vectors of so many lanes, which can be taken from a window of so many counts.
    template <unsigned lanes, unsigned window>
    std::span<const Shuffle> shuffles() const {
        const Shuffle* counted = shuffles_[lanes / ranks_per_vector].load(std::memory_order_acquire);
        if (counted == nullptr) [[unlikely]]
            counted = make_shuffles(lanes, window);
        return {counted + 1, counted->from};
    }

private:
    static constexpr unsigned kinds = 4;

    /// What it is the map of, which its place among all tells.
    std::pair<Splice, unsigned> subject() const;
    const std::uint16_t* make_images() const;
    const std::uint16_t* work_out(std::span<const std::uint16_t> ranks, std::size_t due) const;
    const Shuffle* make_shuffles(unsigned lanes, unsigned window) const;

    template <class Value>
    static const Value* publish(std::atomic<const Value*>& known, const std::vector<Value>& values);

    static inline thread_local std::size_t unpaid_bytes = 0;
    static std::array<RankMap, std::size_t{slab_ends / 2 + 1} * kinds * slab_ends * slab_ends> all;

    // Most tiles are small, so finding an array must be quick. Each therefore begins with its length.
    mutable std::atomic<const std::uint16_t*> images_;
    mutable std::array<std::atomic<const Shuffle*>, 2> shuffles_;
    mutable std::atomic<std::size_t> worked_out_;
};

/// Where a splice takes the states of one tile: rank r of the tile goes to `base + map->images()[r]`, within one slab.
struct TileImage {
    Rank base;
    const RankMap* map;
    /// How many ranks from `base` on may be reached.
    std::uint32_t span;
    /// If so, the map gives ranks in a slab whose thirteen tiles each have a base of their own. That happens when the
    /// new last end's mate is one of the tile's twelve ends.
    bool is_scattered = false;
};

/// For a scattered image, `landing` says which of the thirteen tiles' bases is wanted.
TileImage image_of_tile(Splice splice, Rank tile, unsigned landing = 0);

}  // namespace ktour::frontier
