#include "frontier/kernel/pairing.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "frontier/kernel/join.hpp"
#include "support/problems.hpp"
#include "system/random.hpp"

namespace ktour::frontier {
namespace {

/// The plain form of a pairing: each loose slot's mate.
using Mates = std::map<VertexSlot, VertexSlot>;

std::vector<VertexSlot> shuffled_slots(Random& random, std::size_t count) {
    std::vector<VertexSlot> slots(count);
    std::iota(slots.begin(), slots.end(), 0);
    for (std::size_t at = 1; at < count; ++at) std::swap(slots[at], slots[random.below(at + 1)]);
    return slots;
}

Mates random_mates(Random& random, std::size_t slots, unsigned ends) {
    const std::vector<VertexSlot> order = shuffled_slots(random, slots);
    Mates mates;
    for (unsigned end = 0; end < ends; ++end) mates[order[end]] = order[end ^ 1];
    return mates;
}

template <class Pairing>
Pairing packed(const Mates& mates) {
    const auto number = [&](VertexSlot slot) {
        return static_cast<unsigned>(std::distance(mates.begin(), mates.find(slot)));
    };
    Pairing pairing = 0;
    for (const auto& [slot, mate] : mates) pairing |= Pairings<Pairing>::in_field(number(slot), number(mate));
    return pairing;
}

template <class Pairing>
void check_splices() {
    Random random(1);
    for (unsigned round = 0; round < 5000; ++round) {
        const auto ends = static_cast<unsigned>(2 * random.below(Pairings<Pairing>::max_ends / 2 + 1));
        const std::size_t slots = ends + 2 + random.below(3);
        const Mates before = random_mates(random, slots, ends);
        Pattern pattern = 0;
        for (const auto& [slot, mate] : before) pattern += in_slot(slot, 1);
        const std::vector<VertexSlot> order = shuffled_slots(random, slots);
        const auto [low, high] = std::minmax(order[0], order[1]);
        const EdgeChoice choice{.change = in_slot(low, 1) + in_slot(high, 1), .edge_count = 1, .ends = {low, high}};

        const VertexSlot one = before.contains(low) ? before.at(low) : low;
        const VertexSlot other = before.contains(high) ? before.at(high) : high;
        Mates after = before;
        after.erase(low);
        after.erase(high);
        after[one] = other;
        after[other] = one;
        if (after.size() > Pairings<Pairing>::max_ends) continue;
        const auto expected = one == high ? std::nullopt : std::optional(packed<Pairing>(after));
        ASSERT_TRUE(Pairings<Pairing>::spliced(packed<Pairing>(before), Splice::of(choice, pattern)) == expected)
            << round;
    }
}

TEST(Splice, DoesWhatAMapOfMatesDoes) {
    check_splices<std::uint64_t>();
    check_splices<Wide>();
}

TEST(PatternTest, RulesOutOnlyRangesInWhichNoPatternPasses) {
    constexpr VertexSlot slots = 3;
    Random random(1);
    int ruled_out = 0;
    for (int trial = 0; trial < 100; ++trial) {
        PatternTest test;
        for (VertexSlot slot = 0; slot < slots; ++slot) {
            const auto least = static_cast<int>(random.below(3));
            test.require(slot, least, least + static_cast<int>(random.below(3 - least)));
        }
        for (Pattern low = 0; low < in_slot(slots, 1); ++low) {
            bool any_passes = false;
            for (Pattern high = low; high < in_slot(slots, 1); ++high) {
                any_passes |= test(high);
                ASSERT_FALSE(any_passes && test.rules_out(low, high)) << low << ' ' << high;
                ruled_out += low < high && test.rules_out(low, high) ? 1 : 0;
            }
        }
    }
    EXPECT_GT(ruled_out, 10'000);
}

TEST(Rank, NumbersAllPairings) {
    for (unsigned ends = 2; ends <= 24; ends += 2) {
        ASSERT_EQ(rank_limit(ends), ends == 6 ? 16 : (ends - 1) * rank_limit(ends - 2));
        Random random(ends);
        for (unsigned round = 0; round < 300; ++round) {
            const auto pairing = packed<Wide>(random_mates(random, ends, ends));
            const Rank rank = rank_of(pairing, ends);
            ASSERT_LT(rank, rank_limit(ends));
            ASSERT_NE(rank % ranks_per_vector, no_pairing);
            ASSERT_TRUE(pairing_of<Wide>(rank, ends) == pairing) << ends << " ends";
            if (needs_wide(ends)) continue;
            ASSERT_EQ(rank_of(repacked<Word>(pairing, ends), ends), rank);
        }
    }
}

std::vector<Splice> all_splices(unsigned ends) {
    std::vector<Splice> splices;
    for (unsigned high = 1; high < ends + 2; ++high) {
        for (unsigned low = 0; low < high; ++low) {
            splices.push_back({Splice::Kind::open, ends, low, high});
            if (high >= ends) continue;
            splices.push_back({Splice::Kind::join, ends, low, high});
            splices.push_back({Splice::Kind::extend, ends, low, high});
            splices.push_back({Splice::Kind::extend, ends, high, low});
        }
    }
    return splices;
}

/// The rank after a splice, by arithmetic on the pairing, which the first test holds to the plain form.
std::optional<Rank> spliced_rank(Rank rank, Splice splice) {
    const auto pairing = Pairings<Wide>::spliced(pairing_of<Wide>(rank, splice.ends), splice);
    return pairing ? std::optional(rank_of(*pairing, splice.ends_after())) : std::nullopt;
}

Rank random_rank(Random& random, Rank first, Rank ranks) {
    const Rank rank = first + random.below(ranks);
    return rank % ranks_per_vector == no_pairing ? rank - 1 : rank;
}

TEST(RankMap, TakesEveryTileWhereTheSpliceDoes) {
    Random random(3);
    for (unsigned ends = 0; ends <= 24; ends += 2) {
        for (const Splice splice : all_splices(ends)) {
            for (unsigned round = 0; round < 30 && splice.ends_after() <= 24; ++round) {
                const Rank rank = random_rank(random, 0, rank_limit(ends));
                const TileImage image = image_of_tile(splice, rank / tile_ranks);
                const Rank inner = image.map == nullptr ? no_pairing : image.map->images()[rank % tile_ranks];
                const Rank found =
                    image.is_scattered
                        ? image_of_tile(splice, rank / tile_ranks, inner / tile_ranks).base + inner % tile_ranks
                        : image.base + inner;
                ASSERT_EQ(inner == no_pairing ? std::nullopt : std::optional(found), spliced_rank(rank, splice))
                    << ends << " " << splice.one << " " << splice.other;
            }
        }
    }
}

using PlainStates = std::map<Rank, Count>;

PlainStates plain(States states) {
    PlainStates counts;
    states.for_each([&](Rank rank, auto digits) {
        if (is_zero(digits)) return;
        Count count;
        for (std::size_t at = digits.size(); at-- > 0;) count = count * (Word{1} << digit_bits) + digits[at];
        if (count != 0) counts[rank] = count;
    });
    return counts;
}

/// About `size` states among the ranks of `spread` ends. Every other count is as large as `bits` allow.
States random_states(Random& random, const Context& context, Arena& arena, unsigned ends, unsigned spread,
                     std::size_t size, unsigned bits, bool is_signed) {
    const Rank ranks = rank_limit(std::min(ends, spread));
    const Rank first = ranks < ranks_per_vector ? 0 : random.below(rank_limit(ends) / ranks) * ranks;
    std::set<Rank> chosen;
    while (size-- > 0) chosen.insert(random_rank(random, first, ranks));
    StateList list(context.budget);
    list.reset(chosen.size(), digits_for(bits));
    for (const Rank rank : chosen) {
        const std::span<CountDigit> digits = list.add(rank);
        for (CountDigit& digit : digits)
            digit = rank % 2 == 0 ? digit_mask : static_cast<CountDigit>(random.next()) & digit_mask;
        digits.back() >>= digits.size() * digit_bits - bits;
        if (is_signed && random.below(2) == 0) digits.back() = ~digits.back();
    }
    return list.write({context.tuning, arena, 0}, ends);
}

TEST(Collector, AddsUpWhatAMapDoesAtEveryWidthDensityAndNumberOfEnds) {
    ktour::Run run({.threads = 1});
    Budget budget(1 << 30);
    std::set<std::pair<bool, unsigned>> forms;
    for (std::uint64_t seed = 0; seed < 390; ++seed) {
        Random random(seed);
        const Context context{run, budget, testing::random_tuning(seed)};
        const auto ends = static_cast<unsigned>(seed % 13 * 2);
        const unsigned bits = std::array{1, 8, 9, 16, 26, 27, 31, 32, 33, 40, 80, 100}[random.below(12)];
        const bool is_signed = random.below(4) == 0;
        std::vector<Splice> splices{{Splice::Kind::keep, ends}};
        for (unsigned before = std::max(ends, 2U) - 2; before <= std::min(ends + 2, 24U); before += 2) {
            std::ranges::copy_if(all_splices(before), std::back_inserter(splices),
                                 [&](Splice splice) { return splice.ends_after() == ends; });
        }

        Arena arena(budget, 1);
        std::vector<StepLink> links(1 + random.below(3));
        PlainStates expected;
        for (StepLink& link : links) {
            link.splice = splices[random.below(splices.size())];
            link.weight = is_signed ? -3 : 1 + static_cast<int>(random.below(2));
            link.states = random_states(random, context, arena, link.splice.ends, 10 + 2 * random.below(4),
                                        random.below(context.tuning.dense_percent > 150 ? 20 : 200), bits, is_signed);
            for (const auto& [rank, count] : plain(link.states)) {
                if (const auto image = spliced_rank(rank, link.splice)) expected[*image] += count * link.weight;
            }
        }
        std::erase_if(expected, [](const auto& state) { return state.second == 0; });
        // Twice, since the collector must leave its arrays clean.
        Collector collector(context);
        TileWriter writer(context.tuning, arena, 0);
        collector.collect(links, ends, writer);
        const States sum = collector.collect(links, ends, writer);
        ASSERT_EQ(plain(sum), expected) << "seed " << seed;
        for (const Tile& tile : sum.tiles()) forms.emplace(tile.is_dense, std::min(bytes_for(tile.bits), 16U));
    }
    EXPECT_EQ(forms.size(), 3 + 5);
}

TEST(CountDigit, ConvertsToWordsAndBack) {
    Random random(5);
    for (std::size_t size = 1; size < 12; ++size) {
        std::vector<Word> words(size);
        for (Word& word : words) word = random.next();
        std::vector<CountDigit> digits(digits_for(64 * size));
        to_digits(words, digits);
        Count number;
        for (std::size_t at = digits.size(); at-- > 0;) number = number * (Word{1} << digit_bits) + digits[at];
        std::vector<Word> carry(size + 1);
        carry.back() = words.back() >> 63;
        EXPECT_EQ(number, Count::from_limbs(words) - Count::from_limbs(carry));
        std::vector<Word> again(size);
        to_words(std::span<const CountDigit>(digits), again);
        EXPECT_EQ(again, words);
    }
}

bool form_one_cycle(Wide one, Wide other, unsigned ends) {
    const auto next = [&](unsigned end) { return Pairings<Wide>::mate(other, Pairings<Wide>::mate(one, end)); };
    unsigned visited = 2;
    for (unsigned at = next(0); at != 0; at = next(at)) visited += 2;
    return visited == ends;
}

TEST(Join, SumsWhatFollowingEveryPairDoes) {
    Budget budget(1 << 30);
    for (std::uint64_t seed = 0; seed < 72; ++seed) {
        Random random(seed);
        ktour::Run run({.threads = seed % 5 == 0 ? 5U : 1U});
        const Context context{run, budget, testing::random_tuning(seed)};
        const auto ends = static_cast<unsigned>(2 + seed % 12 * 2);
        const bool is_signed = seed >= 48;
        std::array<LayerTally, 2> sides;
        for (LayerTally& side : sides) {
            side = {{budget, 1}, {budget, 1}};
            side.states[0] = random_states(random, context, side.arena, ends, 10 + 2 * random.below(8),
                                           1 + random.below(100), 1 + random.below(90), is_signed);
        }
        const PlainStates others = plain(sides[1].states[0]);
        PlainStates partners;
        Count expected;
        for (const auto& [rank, count] : plain(sides[0].states[0])) {
            const Wide pairing = pairing_of<Wide>(rank, ends);
            for (const auto& [other, ways] : others) {
                if (form_one_cycle(pairing, pairing_of<Wide>(other, ends), ends)) partners[rank] += ways * 3;
            }
            expected += count * partners[rank];
        }
        const std::array<Pattern, 1> all_loose{complement(0, ends) / 2};
        const std::array<Meeting, 1> meeting{Meeting{.weight = 3}};
        ASSERT_EQ(join(context, sides[0], sides[1], all_loose, same_slots, meeting), expected) << "seed " << seed;
        if (is_signed) continue;

        std::vector<Word> values(2 * sides[0].states[0].size());
        add_partners(context, sides[0], sides[1], all_loose, meeting, [&](std::size_t) {
            return StateValues{values.data(), 2};
        });
        const Word* value = values.data();
        sides[0].states[0].for_each([&](Rank rank, auto count) {
            EXPECT_TRUE(is_zero(count) || Count::from_limbs({value, 2}) == partners[rank]) << "seed " << seed;
            value += 2;
        });
    }
}

TEST(Join, CountsASmallMeetingOnceBesideAWideOneThatIsSliced) {
    // Together they have 8,192 states, which is exactly the least work of a task.
    Budget budget(1 << 30);
    ktour::Run alone({.threads = 1});
    ktour::Run several({.threads = 3});
    const Context context{alone, budget, {.dense_percent = 0}};
    LayerTally side{{budget, 2}, {budget, 1}};
    StateList list(budget);
    for (const auto& [at, ends, size] : {std::tuple(0, 4, 3), std::tuple(1, 16, 4093)}) {
        list.reset(size, 1);
        for (int rank = 0; rank < size; ++rank)
            list.add(Rank{ranks_per_vector} * (ends / 16) * rank + (ends == 4 ? rank : 0)).front() = 1;
        side.states[at] = list.write({context.tuning, side.arena, 0}, ends);
    }
    const std::array<Pattern, 2> layer{complement(0, 4) / 2, complement(0, 16) / 2};
    const std::array<Meeting, 2> meetings{Meeting{1, 1}, Meeting{0, 0}};
    EXPECT_EQ(join({several, budget}, side, side, layer, same_slots, meetings),
              join(context, side, side, layer, same_slots, meetings));
}

}  // namespace
}  // namespace ktour::frontier
