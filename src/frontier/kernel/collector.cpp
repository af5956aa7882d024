#include "frontier/kernel/collector.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <stdexcept>

namespace ktour::frontier {

States Collector::collect(std::span<const StepLink> links, unsigned ends, TileWriter& writer) {
    landings_.clear();
    made_.clear();
    Word growth = 0;
    for (const StepLink& link : links) {
        // Only a join makes different pairings equal, and fewer of them than it has ends.
        growth += Word{link.splice.kind == Splice::Kind::join ? link.splice.ends : 1} * std::abs(link.weight);
        const std::span<const Tile> tiles = link.states.tiles();
        if (link.splice.ends <= tile_ends) {
            const auto span = static_cast<std::uint32_t>(rank_limit(ends));
            if (!tiles.empty()) land(tiles.front(), {0, &RankMap::of(link.splice), span}, link.weight);
            continue;
        }
        for (auto tile = tiles.begin(); tile != tiles.end();) {
            tile->prefetch();
            const TileImage image = image_of_tile(link.splice, tile->index);
            const auto first = tile++;
            if (image.is_scattered) {
                while (tile != tiles.end() && tile->index / tiles_per_slab == first->index / tiles_per_slab) ++tile;
                land_scattered(link, {first, tile});
            } else if (image.map != nullptr) {
                land(*first, image, link.weight);
            }
        }
    }
    if (growth >> (62 - digit_bits) != 0) throw std::logic_error("the weights of a step are too large");

    const std::span<Landing> all = landings_.values();
    if (ends > slab_ends) std::ranges::sort(all, {}, &Landing::slab);
    for (auto first = all.begin(), end = first; first != all.end(); first = end) {
        end = std::find_if(first, all.end(), [&](const Landing& landing) { return landing.slab != first->slab; });
        if (ends > slab_ends) run_.throw_if_stopping();
        add_up({first, end}, ends, growth, writer);
    }
    if (ends > slab_ends) scattered_.clear();
    RankMap::charge(budget_);
    return writer.states_of(made_.values(), ends);
}

// The tiles of one slab, whose states all go to the same thirteen tiles, but in thirteen slabs. Those are made first,
// and each then lands as it is.
void Collector::land_scattered(const StepLink& link, std::span<const Tile> tiles) {
    const std::size_t first = landings_.values().size();
    for (const Tile& tile : tiles) land(tile, {0, image_of_tile(link.splice, tile.index).map, slab_ranks}, 1);
    TileWriter writer(tuning_, scattered_, 0);
    add_up(landings_.values().subspan(first), slab_ends, 1, writer);
    landings_.clear(first);
    for (const Tile& tile : writer.kept(made_.values())) {
        const Rank base = image_of_tile(link.splice, tiles.front().index, tile.index).base;
        land(tile, {base, &RankMap::of({Splice::Kind::keep, tile_ends}), tile_ranks}, link.weight);
    }
    made_.clear();
}

void Collector::add_up(std::span<const Landing> landings, unsigned ends, Word growth, TileWriter& writer) {
    std::size_t states = 0;
    std::size_t reach = 0;
    unsigned bits = tuning_.least_bits;
    int least_weight = 0;
    bool any_dense = false;
    for (const Landing& landing : landings) {
        states += landing.tile->size;
        reach += landing.span;
        bits = std::max<unsigned>(bits, landing.tile->bits);
        least_weight = std::min(least_weight, landing.weight);
        any_dense |= landing.tile->is_dense;
    }
    const std::size_t ranks = rank_limit(std::min(ends, slab_ends));
    // Even the marks take a while to scan. By trial, they serve 64 times fewer states than a scan of the sums does.
    const std::size_t worth = states * tuning_.sparsest_scan;
    const std::size_t scanned = std::min(reach, ranks);
    if (least_weight == 0 && bits + std::bit_width(growth) <= most_short_bits && worth * 64 > scanned) {
        make_exact_room(short_sums_, ranks + 2 * loop_slack);
        make_exact_room(marks_, ranks / ranks_per_vector + loop_slack);
        return add_short(landings, ends, !any_dense && worth + rank_limit(8) < scanned, writer);
    }
    const unsigned digits = digits_for(bits);
    make_exact_room(long_sums_, ranks * digits);
    in_use_.make_room(budget_, ranks / 64 + 1);
    spare_.make_room(budget_, std::min(states, ranks) + 1);
    spare_digits_.make_room(budget_, std::min<std::size_t>(states, tile_ranks) * digits);
    add_long(landings, ends, digits, writer);
}

void Collector::add_short(std::span<const Landing> landings, unsigned ends, bool has_marks, TileWriter& writer) {
    const ShortSums sums{on_cache_line(short_sums_.data()), has_marks ? marks_.data() : nullptr};
    std::uint32_t touched = 0;
    for (const Landing& landing : landings) {
        tuning_.loops->add_short(*landing.tile, *landing.map, maps_due_, landing.weight, sums.from(landing.base));
        touched |= landing.span == slab_ranks ? (1U << tiles_per_slab) - 1 : 1U << landing.base / tile_ranks;
    }
    const std::size_t ranks = rank_limit(std::min(ends, tile_ends));
    spare_.make_room(budget_, 3 * (ranks + loop_slack));
    for (; touched != 0; touched &= touched - 1) {
        const unsigned tile = std::countr_zero(touched);
        const Rank index = Rank{landings.front().slab} * tiles_per_slab + tile;
        keep(tuning_.loops->drain(sums.from(tile * tile_ranks), ranks, index, writer, spare_.data()));
    }
}

void Collector::add_long(std::span<const Landing> landings, unsigned ends, unsigned digits, TileWriter& writer) {
    CountDigit* const sums = long_sums_.data();
    std::uint32_t* listed = spare_.data();
    for (const Landing& landing : landings) {
        listed = tuning_.loops->add_long(*landing.tile, landing.tile->images_in(*landing.map, maps_due_),
                                         landing.weight, landing.base, {sums, digits, in_use_.data()}, listed);
    }

    const std::span<std::uint32_t> ranks = ranks_in_use(listed - spare_.data());
    for (auto first = ranks.begin(), rank = first; first != ranks.end(); first = rank) {
        const std::uint32_t tile = *first / tile_ranks;
        for (CountDigit* out = spare_digits_.data(); rank != ranks.end() && *rank < (tile + 1) * tile_ranks;
             *rank++ -= tile * tile_ranks) {
            CountDigit* const sum = sums + std::size_t{*rank} * digits;
            *out++ = std::exchange(sum[0], 0);
            for (unsigned digit = 1; digit < digits; ++digit) *out++ = std::exchange(sum[digit], 0);
        }
        const Rank index = Rank{landings.front().slab} * tiles_per_slab + tile;
        keep(writer.from_sums(index, {first, rank}, spare_digits_.data(), digits, ends));
    }
}

// Scanning the bits of a whole slab would cost more than its states do, if it has only some dozens. So the words that
// have any bits were listed, and a second level of bits puts those in order.
std::span<std::uint32_t> Collector::ranks_in_use(std::size_t listed_words) {
    Word groups = 0;
    for (const std::uint32_t word : spare_.first(listed_words)) {
        words_in_use_[word / 64] |= Word{1} << word % 64;
        groups |= Word{1} << word / 64;
    }
    std::uint32_t* rank = spare_.data();
    for (; groups != 0; groups &= groups - 1) {
        const unsigned group = std::countr_zero(groups);
        for (Word words = std::exchange(words_in_use_[group], 0); words != 0; words &= words - 1) {
            const unsigned word = group * 64 + std::countr_zero(words);
            for (Word bits = std::exchange(in_use_[word], 0); bits != 0; bits &= bits - 1)
                *rank++ = word * 64 + std::countr_zero(bits);
        }
    }
    return {spare_.data(), rank};
}

}  // namespace ktour::frontier
