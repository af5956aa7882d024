// Each instruction set is a struct with the few operations that need its own instructions. The loops around them are
// written once, as templates, and are compiled for each set by being inlined into its run().
#include "frontier/kernel/loops.hpp"

#include <numeric>
#include <vector>

#include "frontier/kernel/tally.hpp"
#include "system/instruction_set.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace ktour::frontier {
namespace {

/// Some vectors of an array by rank, by their numbers, rising.
using Vectors = std::span<const std::uint32_t>;

/// All that it takes to hold so many values.
Vectors vectors_for(std::size_t size) {
    static constexpr auto numbers = [] {
        std::array<std::uint32_t, tile_ranks / ranks_per_vector> all{};
        std::iota(all.begin(), all.end(), 0);
        return all;
    }();
    return {numbers.data(), (size + ranks_per_vector - 1) / ranks_per_vector};
}

template <class Count>
[[gnu::always_inline]] inline void add_one_by_one(const Tile& tile, const Count* counts, RankMap::Images images,
                                                  ShortSum weight, ShortSum* sums, ShortSum* marks = nullptr) {
    const std::size_t size = tile.size;
    if (tile.is_dense) {
#pragma GCC unroll 4
        for (std::size_t at = 0; at < size; ++at) sums[images[at]] += counts[at] * weight;
    } else {
        const std::uint16_t* const ranks = tile.ranks();
#pragma GCC unroll 2
        for (std::size_t at = 0; at < size; ++at) {
            const std::uint32_t rank = images[ranks[at]];
            sums[rank] += counts[at] * weight;
            if (marks != nullptr) marks[rank / ranks_per_vector] = 1;
        }
    }
    sums[no_pairing] = 0;
}

struct Plain {
    static constexpr unsigned lanes = 4;

    template <auto loop, class... Arguments>
    static auto run(Arguments... arguments) {
        return loop(arguments...);
    }

    template <class Count>
    static void add_dense(const Tile& tile, const Count* counts, const RankMap& map, ShortSum weight, ShortSum* sums) {
        add_one_by_one(tile, counts, map.images(), weight, sums);
    }

    /// How many sums are not 0, and all of them ORed together.
    static std::pair<unsigned, ShortSum> survey(const ShortSum* sums, Vectors vectors) {
        unsigned states = 0;
        ShortSum magnitude = 0;
        for (const std::size_t vector : vectors) {
            for (const ShortSum sum : std::span(sums + vector * ranks_per_vector, ranks_per_vector)) {
                states += sum != 0 ? 1 : 0;
                magnitude |= sum;
            }
        }
        return {states, magnitude};
    }

    /// Moves out the sums that are not 0, and writes their ranks. Returns how many.
    static std::size_t sift(ShortSum* sums, Vectors vectors, ShortSum* counts, ShortSum* ranks) {
        std::size_t kept = 0;
        for (const std::size_t vector : vectors) {
            for (std::size_t rank = vector * ranks_per_vector; rank < (vector + 1) * ranks_per_vector; ++rank) {
                counts[kept] = sums[rank];
                ranks[kept] = rank;
                kept += std::exchange(sums[rank], 0) != 0 ? 1 : 0;
            }
        }
        return kept;
    }
};

template <class Value, unsigned lanes>
struct VectorOf {
    using Type [[gnu::vector_size(sizeof(Value) * lanes), gnu::aligned(1), gnu::may_alias]] = Value;
};
/// A vector that may lie anywhere in an array of its values.
template <class Value, unsigned lanes>
using Vector = typename VectorOf<Value, lanes>::Type;

#ifdef __x86_64__
#define KTOUR_AVX2 gnu::target("avx2,popcnt,bmi,bmi2")
#define KTOUR_AVX512 gnu::target("avx512f,avx512bw,avx512dq,avx512vl,popcnt,bmi,bmi2")

/// Patterns that follow each other mostly have predecessors that do, so what lies beyond a tile is wanted next.
void prefetch_after(const void* counts) {
    constexpr std::size_t distance = 2048;
    __builtin_prefetch(static_cast<const char*>(counts) + distance);
}

struct Avx2 : Plain {
    static constexpr unsigned lanes = 8;

    template <auto loop, class... Arguments>
    [[KTOUR_AVX2, gnu::flatten]] static auto run(Arguments... arguments) {
        return loop(arguments...);
    }

    /// AVX2 cannot store only some lanes side by side, but it can permute them. For each of the 256 ways to keep some
    /// of eight lanes, these are their numbers, a byte each.
    static constexpr auto kept_lanes = [] {
        std::array<Word, 256> table{};
        for (unsigned kept = 0; kept < table.size(); ++kept) {
            for (unsigned lane = 8; lane-- > 0;)
                table[kept] = (kept >> lane & 1) != 0 ? table[kept] << 8 | lane : table[kept];
        }
        return table;
    }();

    [[KTOUR_AVX2]] static __m256i load(const void* from) {
        return _mm256_loadu_si256(static_cast<const __m256i*>(from));
    }
    [[KTOUR_AVX2]] static void store(void* to, __m256i value) { _mm256_storeu_si256(static_cast<__m256i*>(to), value); }
    [[KTOUR_AVX2]] static __m128i load_half(const void* from) {
        return _mm_loadu_si128(static_cast<const __m128i*>(from));
    }
    [[KTOUR_AVX2]] static __m256i zeros_of(__m256i some) { return _mm256_cmpeq_epi32(some, _mm256_setzero_si256()); }
    [[KTOUR_AVX2]] static ShortSum all_ored(__m256i some) {
        const auto words = static_cast<Word>(some[0] | some[1] | some[2] | some[3]);
        return static_cast<ShortSum>(words | words >> 32);
    }
    [[KTOUR_AVX2]] static __m256i order_of(unsigned kept) {
        return _mm256_cvtepu8_epi32(_mm_loadu_si64(&kept_lanes[kept]));
    }

    template <class Count>
    [[KTOUR_AVX2]] static void add_dense(const Tile&, const Count* counts, const RankMap& map, ShortSum weight,
                                         ShortSum* sums) {
        for (const Shuffle& shuffle : map.shuffles<lanes, lanes>()) {
            prefetch_after(counts + shuffle.from);
            const __m256i order = _mm256_cvtepi8_epi32(_mm_loadu_si64(&shuffle.lanes));
            const __m256i window = sizeof(Count) == 1   ? _mm256_cvtepu8_epi32(_mm_loadu_si64(counts + shuffle.from))
                                   : sizeof(Count) == 2 ? _mm256_cvtepu16_epi32(load_half(counts + shuffle.from))
                                                        : load(counts + shuffle.from);
            __m256i gain =
                _mm256_andnot_si256(_mm256_srai_epi32(order, 31), _mm256_permutevar8x32_epi32(window, order));
            if (weight != 1) gain = _mm256_mullo_epi32(gain, _mm256_set1_epi32(static_cast<int>(weight)));
            ShortSum* const to = sums + std::size_t{shuffle.to} * lanes;
            store(to, _mm256_add_epi32(load(to), gain));
        }
    }

    [[KTOUR_AVX2]] static std::pair<unsigned, ShortSum> survey(const ShortSum* sums, Vectors vectors) {
        unsigned zero_bytes = 0;
        __m256i ored = _mm256_setzero_si256();
        for (const std::size_t vector : vectors) {
            const __m256i low = load(sums + 2 * vector * lanes);
            const __m256i high = load(sums + (2 * vector + 1) * lanes);
            const __m256i zeros = _mm256_packs_epi32(zeros_of(low), zeros_of(high));
            zero_bytes += __builtin_popcount(_mm256_movemask_epi8(zeros));
            ored |= low | high;
        }
        return {vectors.size() * ranks_per_vector - zero_bytes / 2, all_ored(ored)};
    }

    [[KTOUR_AVX2]] static std::size_t sift(ShortSum* sums, Vectors vectors, ShortSum* counts, ShortSum* ranks) {
        std::size_t next = 0;
        for (const std::size_t vector : vectors) {
            for (const std::size_t rank : {2 * vector * lanes, (2 * vector + 1) * lanes}) {
                const __m256i some = load(sums + rank);
                store(sums + rank, _mm256_setzero_si256());
                const unsigned kept = _mm256_movemask_ps(_mm256_castsi256_ps(zeros_of(some))) ^ 0xff;
                store(counts + next, _mm256_permutevar8x32_epi32(some, order_of(kept)));
                store(ranks + next, _mm256_add_epi32(order_of(kept), _mm256_set1_epi32(static_cast<int>(rank))));
                next += __builtin_popcount(kept);
            }
        }
        return next;
    }
};

// These take the forms with a mask where there is a choice, since GCC 12 warns of the others (GCC bug 105593).
struct Avx512 : Avx2 {
    static constexpr unsigned lanes = 16;
    static constexpr __mmask16 all = 0xffff;

    template <auto loop, class... Arguments>
    [[KTOUR_AVX512, gnu::flatten]] static auto run(Arguments... arguments) {
        return loop(arguments...);
    }

    template <class Count>
    [[KTOUR_AVX512]] static void add_dense(const Tile&, const Count* counts, const RankMap& map, ShortSum weight,
                                           ShortSum* sums) {
        // A window is 32 counts. Those of up to two bytes fit one vector, and are permuted into its even words.
        constexpr __mmask32 even_words = 0x55555555;
        for (const Shuffle& shuffle : map.shuffles<lanes, 2 * lanes>()) {
            const __m512i order = _mm512_maskz_cvtepi8_epi32(all, load_half(&shuffle.lanes));
            const Count* const from = counts + shuffle.from;
            prefetch_after(from);
            const __m512i window = sizeof(Count) == 1 ? _mm512_cvtepu8_epi16(load(from)) : _mm512_loadu_si512(from);
            __m512i gain = sizeof(Count) <= 2
                               ? _mm512_maskz_permutexvar_epi16(even_words, order, window)
                               : _mm512_permutex2var_epi32(window, order, _mm512_loadu_si512(from + lanes));
            if (weight != 1) gain = _mm512_mullo_epi32(gain, _mm512_set1_epi32(static_cast<int>(weight)));
            ShortSum* const to = sums + std::size_t{shuffle.to} * lanes;
            const __m512i old = _mm512_loadu_si512(to);
            _mm512_storeu_si512(
                to, _mm512_mask_add_epi32(old, _mm512_cmpge_epi32_mask(order, _mm512_setzero_si512()), old, gain));
        }
    }

    [[KTOUR_AVX512]] static std::pair<unsigned, ShortSum> survey(const ShortSum* sums, Vectors vectors) {
        unsigned states = 0;
        __m512i ored = _mm512_setzero_si512();
        for (const std::size_t vector : vectors) {
            const __m512i some = _mm512_loadu_si512(sums + vector * lanes);
            states += __builtin_popcount(_mm512_test_epi32_mask(some, some));
            ored |= some;
        }
        const __m256i half =
            _mm512_maskz_extracti32x8_epi32(0xff, ored, 0) | _mm512_maskz_extracti32x8_epi32(0xff, ored, 1);
        return {states, all_ored(half)};
    }

    [[KTOUR_AVX512]] static std::size_t sift(ShortSum* sums, Vectors vectors, ShortSum* counts, ShortSum* ranks) {
        const __m512i first = _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
        std::size_t next = 0;
        for (const std::size_t vector : vectors) {
            const __m512i some = _mm512_loadu_si512(sums + vector * lanes);
            _mm512_storeu_si512(sums + vector * lanes, _mm512_setzero_si512());
            const __m512i numbers = _mm512_add_epi32(first, _mm512_set1_epi32(static_cast<int>(vector * lanes)));
            const __mmask16 kept = _mm512_test_epi32_mask(some, some);
            _mm512_storeu_si512(counts + next, _mm512_mask_compress_epi32(some, kept, some));
            _mm512_storeu_si512(ranks + next, _mm512_mask_compress_epi32(numbers, kept, numbers));
            next += __builtin_popcount(kept);
        }
        return next;
    }
};
#endif

template <class Set>
[[gnu::always_inline]] inline void add_short(const Tile& tile, const RankMap& map, std::size_t due, ShortSum weight,
                                             ShortSums to) {
    const auto add_as = [&]<class Count>(const Count* counts) {
        if constexpr (sizeof(Count) <= sizeof(ShortSum)) {
            tile.is_dense ? Set::add_dense(tile, counts, map, weight, to.sums)
                          : add_one_by_one(tile, counts, tile.images_in(map, due), weight, to.sums, to.marks);
        }
    };
    tile.with_counts(add_as);
}

[[gnu::always_inline]] inline std::uint32_t* add_long(const Tile& tile, const RankMap::Images& images,
                                                      CountDigit weight, std::size_t base, const LongSums& to,
                                                      std::uint32_t* listed) {
    tile.for_each([=, &listed](unsigned, Rank old, auto count) {
        if (images[old] == no_pairing) return;
        const std::size_t rank = base + images[old];
        const Word others = to.in_use[rank / 64];
        to.in_use[rank / 64] = others | Word{1} << rank % 64;
        *listed = rank / 64;
        listed += others == 0 ? 1 : 0;
        CountDigit* __restrict const sum = to.sums + rank * to.digits;
        sum[0] += count[0] * weight;
        if (count.size() > 1) sum[1] += count[1] * weight;
        for (std::size_t digit = 2; digit < count.size(); ++digit) sum[digit] += count[digit] * weight;
    });
    return listed;
}

/// Moves whole vectors, each value into a narrower type, and leaves zeros.
template <class Set, class Narrow>
[[gnu::always_inline]] inline void narrow(ShortSum* values, std::size_t size, const Narrow* to) {
    // GCC makes vector instructions of a conversion only if it halves the width.
    using Halfway = Vector<std::conditional_t<sizeof(Narrow) == 1, std::uint16_t, Narrow>, Set::lanes>;
    using Out = Vector<Narrow, Set::lanes>;
    for (std::size_t at = 0; at < size; at += Set::lanes) {
        auto* const some = reinterpret_cast<Vector<ShortSum, Set::lanes>*>(values + at);
        *reinterpret_cast<Out*>(const_cast<Narrow*>(to + at)) =
            __builtin_convertvector(__builtin_convertvector(*some, Halfway), Out);
        *some = Vector<ShortSum, Set::lanes>{};
    }
}

template <class Set>
[[gnu::always_inline]] inline Tile drain(ShortSums from, std::size_t ranks, Rank index, TileWriter& writer,
                                         ShortSum* spare) {
    const auto [sums, marks] = from;
    ShortSum* const listed = spare + ranks + loop_slack;
    Vectors vectors = vectors_for(ranks);
    if (marks != nullptr) {
        // Marks are sifted just as sums are. Their last vector reaches into those of the next tile, which are put back.
        ShortSum* const marked = listed + ranks + loop_slack;
        std::size_t size = Set::sift(marks, vectors_for(vectors.size()), spare, marked);
        for (; size > 0 && marked[size - 1] >= vectors.size(); --size) marks[marked[size - 1]] = 1;
        vectors = {marked, size};
    }
    const auto [states, magnitude] = Set::survey(sums, vectors);
    if (states == 0) return {};
    const Tile tile = writer.make(index, states, ranks, std::bit_width(magnitude));
    if (!tile.is_dense) Set::sift(sums, vectors, spare, listed);
    ShortSum* const values = tile.is_dense ? sums : spare;
    tile.with_counts([&]<class Count>(const Count* counts) {
        if constexpr (sizeof(Count) <= sizeof(ShortSum)) narrow<Set>(values, tile.size, counts);
    });
    if (!tile.is_dense) narrow<Set>(listed, states, tile.ranks());
    return tile;
}

[[gnu::always_inline]] inline void find_links(LinkFinder& finder, Patterns targets) { finder.find(targets); }

/// Where sum_partners() reads. Take a pairing, and remove its last path. Laying that path on some pairings of the other
/// side gives exactly what is left, and there are always `ends` - 2 such. This has their ranks, for each mate of the
/// last end and each rank of the rest. Unused ranks read the first unused one, which holds 0.
[[gnu::noinline]] std::vector<std::uint16_t> partner_sources(unsigned ends) {
    const Rank rests = rank_limit(ends - 2);
    std::vector<std::uint16_t> sources((ends - 1) * rests * (ends - 2), no_pairing);
    for (unsigned mate = 0; mate < ends - 1; ++mate) {
        std::vector<unsigned> found(rests);
        const auto images = RankMap::of({Splice::Kind::join, ends, mate, ends - 1}).images();
        for (std::uint16_t source = 0; source < images.size; ++source) {
            if (const Rank rest = images[source]; rest != no_pairing)
                sources[(mate * rests + rest) * (ends - 2) + found[rest]++] = source;
        }
    }
    return sources;
}

template <class Set, unsigned ends>
[[gnu::always_inline]] inline void sum_partners_of(CountDigit* counts, CountDigit* sums) {
    using Lanes = Vector<CountDigit, join_lanes>;
    auto* const in = reinterpret_cast<Lanes*>(counts);
    auto* const out = reinterpret_cast<Lanes*>(sums);
    if constexpr (ends <= 2) {
        out[0] = in[0];
    } else if constexpr (ends == 4) {
        // Any two different pairings of four ends form one cycle.
        for (unsigned rank = 0; rank < 3; ++rank) out[rank] = in[(rank + 1) % 3] + in[(rank + 2) % 3];
    } else {
        static const std::vector<std::uint16_t> sources = partner_sources(ends);
        constexpr Rank rests = rank_limit(ends - 2);
        const std::uint16_t* source = sources.data();
        for (unsigned mate = 0; mate < ends - 1; ++mate) {
            for (Rank rest = 0; rest < rests; ++rest) {
                Lanes sum = in[*source++];
#pragma GCC unroll 8
                for (unsigned way = 1; way < ends - 2; ++way) sum += in[*source++];
                in[rank_limit(ends) + rest] = sum;
            }
            sum_partners_of<Set, ends - 2>(counts + rank_limit(ends) * join_lanes, sums + mate * rests * join_lanes);
        }
    }
}

template <class Set, unsigned most_ends = most_ends_in_lanes>
[[gnu::always_inline]] inline void sum_partners(unsigned ends, CountDigit* counts, CountDigit* sums) {
    if (ends >= most_ends || most_ends == 2) return sum_partners_of<Set, most_ends>(counts, sums);
    if constexpr (most_ends > 2) sum_partners<Set, most_ends - 2>(ends, counts, sums);
}

template <class Set>
constexpr Loops loops_for(std::string_view name) {
    return {name,
            Set::template run<find_links>,
            Set::template run<add_short<Set>>,
            Set::template run<add_long>,
            Set::template run<drain<Set>>,
            Set::template run<sum_partners<Set>>};
}

}  // namespace

std::span<const Loops> Loops::available() {
#ifdef __x86_64__
    static constexpr std::array all{loops_for<Plain>("portable"), loops_for<Avx2>("avx2"), loops_for<Avx512>("avx512")};
#else
    static constexpr std::array all{loops_for<Plain>("portable")};
#endif
    return std::span(all).first(1 + static_cast<std::size_t>(best_instruction_set()));
}

const Loops* fastest_loops() { return &Loops::available().back(); }

}  // namespace ktour::frontier
