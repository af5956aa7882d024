// Adds up the states of a pattern from those of its predecessors. This is where a large count spends its time.
//
// Each tile of a predecessor lands within one slab of the pattern, as ranks.hpp describes. So the tiles are sorted by
// slab, and one slab after another is added up in an array by rank and written out. The array stays in the cache at any
// number of ends, and slabs on which nothing lands cost nothing.
//
// There are two arrays. Short counts go to one of 32-bit sums, which vectors add to and then scan: all of it, or where
// the states are sparse, only the vectors that they have marked. Long counts, and the very sparsest, go to one of
// digits, with a bit for each rank in use. A bound on the sums chooses beforehand, so nothing can overflow.
#pragma once

#include <span>

#include "frontier/kernel/loops.hpp"

namespace ktour::frontier {

/// The states of a predecessor, and what the choice that leads from it does to them.
struct StepLink {
    States states;
    Splice splice;
    int weight = 1;
    /// The index of the choice in the step, and of the predecessor in its layer.
    std::uint32_t choice = 0;
    std::size_t source = 0;
};

/// One worker's tables.
class Collector {
public:
    explicit Collector(const Context& context)
        : tuning_(context.tuning), budget_(context.budget), run_(context.run), scattered_(budget_, 1) {}

    /// The sum of what the links bring to a pattern of so many ends. Throws OutOfRoom, and is then of no further use.
    States collect(std::span<const StepLink> links, unsigned ends, TileWriter& writer);

private:
    /// A tile on its way.
    struct Landing {
        const Tile* tile;
        const RankMap* map;
        std::uint32_t slab;
        /// In the slab.
        std::uint32_t base;
        std::uint32_t span;
        int weight;
    };

    void land(const Tile& tile, TileImage image, int weight) {
        Landing& landing = landings_.append(budget_);
        landing.tile = &tile;
        landing.map = image.map;
        landing.slab = image.base / slab_ranks;
        landing.base = image.base % slab_ranks;
        landing.span = image.span;
        landing.weight = weight;
    }
    void land_scattered(const StepLink& link, std::span<const Tile> tiles);

    /// Appends the tiles of one slab to `made_`. No sum is over `growth` times the largest count.
    void add_up(std::span<const Landing> landings, unsigned ends, Word growth, TileWriter& writer);
    void add_short(std::span<const Landing> landings, unsigned ends, bool has_marks, TileWriter& writer);
    void add_long(std::span<const Landing> landings, unsigned ends, unsigned digits, TileWriter& writer);
    std::span<std::uint32_t> ranks_in_use(std::size_t listed_words);

    /// The arrays of sums come in a few sizes only, so they need no room to grow.
    template <class Value>
    void make_exact_room(Table<Value>& table, std::size_t size) {
        if (size > table.size()) table = {budget_, size};
    }

    void keep(Tile tile) {
        if (tile.size > 0) made_.append(budget_) = tile;
    }

    const Tuning& tuning_;
    Budget& budget_;
    const Run& run_;
    /// Making a map's table takes about as long as working out 1,000 ranks. In a small memory, none is made for them.
    std::size_t maps_due_ = budget_.limit() < (48 << 20) ? ~std::size_t{0} : 1000;
    GrowingTable<Landing> landings_;
    GrowingTable<Tile> made_;
    Arena scattered_;
    /// These five are all zeros between two slabs. A bit of the last stands for a word of the one before.
    Table<ShortSum> short_sums_;
    Table<ShortSum> marks_;
    Table<CountDigit> long_sums_;
    Table<Word> in_use_;
    std::array<Word, slab_ranks / 64 / 64 + 1> words_in_use_{};
    /// Scratch space for states on their way out.
    Table<std::uint32_t> spare_;
    Table<CountDigit> spare_digits_;
};

}  // namespace ktour::frontier
