// The kernel's innermost loops. Some only need wider vectors than every processor has, and some permute or compress a
// vector, which no compiler makes of a loop. So each has a plain form, and forms for AVX2 and AVX-512, of which the
// best that the processor has is taken. The tests hold them all to the same counts.
#pragma once

#include <span>
#include <string_view>

#include "frontier/kernel/layer.hpp"
#include "frontier/kernel/states.hpp"

namespace ktour::frontier {

/// A loop may read and write so many values past the ends of its arrays.
constexpr std::size_t loop_slack = ranks_per_vector;

/// A sum of short counts, in an array by rank.
using ShortSum = std::uint32_t;

/// Such an array. If only sparse tiles are added to it, it may have a mark for each vector that they reach.
struct ShortSums {
    ShortSums from(Rank rank) const {
        return {sums + rank, marks == nullptr ? marks : marks + rank / ranks_per_vector};
    }

    ShortSum* sums;
    ShortSum* marks;
};

/// An array by rank for any counts, with a bit for each rank that is in use.
struct LongSums {
    CountDigit* sums;
    std::size_t digits;
    Word* in_use;
};

/// The join takes so many meetings side by side, with a lane of a vector for each.
constexpr unsigned join_lanes = 8;
constexpr unsigned most_ends_in_lanes = 10;

/// The first place in an array from which no vector straddles two cache lines. It is less than 64 bytes on.
template <class Value>
Value* on_cache_line(Value* array) {
    return array + (0 - reinterpret_cast<std::uintptr_t>(array)) % 64 / sizeof(Value);
}

class LinkFinder;

struct Loops {
    /// Those that this processor can run. The plain ones are first, and the fastest last.
    static std::span<const Loops> available();

    std::string_view name;

    /// Calls LinkFinder::find(), which counts many bits.
    void (*find_links)(LinkFinder& finder, Patterns targets);

    /// Adds `weight` times each count of a tile of short counts to the sum at its new rank, if it has one.
    /// RankMap::images_of() explains `due`.
    void (*add_short)(const Tile& tile, const RankMap& map, std::size_t due, ShortSum weight, ShortSums sums);

    /// The same for any tile, whose new ranks begin at `base`. It lists each word of `sums.in_use` that gets its first
    /// bit, and returns the end of that list.
    std::uint32_t* (*add_long)(const Tile& tile, const RankMap::Images& images, CountDigit weight, std::size_t base,
                               const LongSums& sums, std::uint32_t* listed);

    /// Makes a tile of the sums of so many ranks, and leaves zeros. `spare` has room for three such arrays.
    Tile (*drain)(ShortSums sums, std::size_t ranks, Rank index, TileWriter& writer, ShortSum* spare);

    /// Given the counts of all the pairings of `ends` ends, finds for each pairing the sum over those that form a
    /// single cycle with it. Every entry is `join_lanes` numbers. Scratch space of the same size follows `counts`.
    void (*sum_partners)(unsigned ends, CountDigit* counts, CountDigit* sums);
};

}  // namespace ktour::frontier
