#include "frontier/pairing.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "base/random.hpp"
#include "frontier/join.hpp"
#include "frontier/signature.hpp"

namespace ktour::frontier {
namespace {

/// The plain form of a pairing: each loose slot's mate.
using Mates = std::map<Slot, Slot>;

std::vector<Slot> shuffled_slots(Random& random, std::size_t count) {
    std::vector<Slot> slots(count);
    std::iota(slots.begin(), slots.end(), 0);
    for (std::size_t at = 1; at < count; ++at) std::swap(slots[at], slots[random.below(at + 1)]);
    return slots;
}

Mates random_mates(Random& random, std::size_t slots, unsigned ends) {
    const std::vector<Slot> order = shuffled_slots(random, slots);
    Mates mates;
    for (unsigned end = 0; end < ends; ++end) mates[order[end]] = order[end ^ 1];
    return mates;
}

template <class Pairing>
Pairing packed(const Mates& mates) {
    const auto number = [&](Slot slot) {
        return static_cast<unsigned>(std::distance(mates.begin(), mates.find(slot)));
    };
    Pairing pairing = 0;
    for (const auto& [slot, mate] : mates) pairing |= Splice<Pairing>::in_field(number(slot), number(mate));
    return pairing;
}

template <class Pairing>
void check_splices() {
    Random random(1);
    for (unsigned round = 0; round < 5000; ++round) {
        const auto ends = static_cast<unsigned>(2 * random.below(Splice<Pairing>::max_ends / 2 + 1));
        const std::size_t slots = ends + 2 + random.below(3);
        const Mates before = random_mates(random, slots, ends);
        Pattern pattern = 0;
        for (const auto& [slot, mate] : before) pattern += in_slot(slot, 1);
        const std::vector<Slot> order = shuffled_slots(random, slots);
        const auto [low, high] = std::minmax(order[0], order[1]);
        const Choice choice{.change = in_slot(low, 1) + in_slot(high, 1), .edge_count = 1, .ends = {low, high}};

        const Slot one = before.contains(low) ? before.at(low) : low;
        const Slot other = before.contains(high) ? before.at(high) : high;
        Mates after = before;
        after.erase(low);
        after.erase(high);
        after[one] = other;
        after[other] = one;
        if (after.size() > Splice<Pairing>::max_ends) continue;
        const auto expected = one == high ? std::nullopt : std::optional(packed<Pairing>(after));
        ASSERT_TRUE(Splice<Pairing>(choice, pattern)(packed<Pairing>(before)) == expected) << round;
    }
}

TEST(Splice, DoesWhatAMapOfMatesDoes) {
    check_splices<std::uint64_t>();
    check_splices<Wide>();
}

template <class Pairing>
void check_signatures() {
    Random random(2);
    Budget budget(1 << 20);
    Signer<Pairing> signer(budget, 1000);
    for (unsigned round = 0; round < 2000; ++round) {
        const auto ends = static_cast<unsigned>(2 + 2 * random.below(Splice<Pairing>::max_ends / 2));
        const std::array mates{random_mates(random, ends, ends), random_mates(random, ends, ends)};
        unsigned visited = 2;
        for (Slot at = mates[1].at(mates[0].at(0)); at != 0; at = mates[1].at(mates[0].at(at))) visited += 2;

        std::array<std::vector<std::uint64_t>, 2> signatures;
        for (const unsigned side : {0U, 1U}) {
            signatures[side].resize(signature_words(ends));
            signer.sign(packed<Pairing>(mates[side]), ends, signatures[side].data());
        }
        const auto bit = [&](unsigned side, std::size_t at) { return signatures[side][at / 64] >> (at % 64) & 1; };
        std::uint64_t common = 0;
        for (std::size_t at = 0; at < signature_bits(ends); ++at)
            common += bit(0, at) & bit(1, signature_bits(ends) - 1 - at);
        ASSERT_EQ(common % 2 == 1, visited == ends) << round;
    }
}

TEST(Signature, TellsWhetherTwoPairingsFormOneCycle) {
    check_signatures<std::uint64_t>();
    check_signatures<Wide>();
}

struct PlainState {
    std::array<Slot, max_width> mates{};
    std::int64_t count = 0;
};

/// A tally of one pattern, with about `size` pairings of the lowest slots and counts of either sign, and the same
/// plainly.
template <class Pairing>
std::pair<Tally, std::vector<PlainState>> random_side(Random& random, Budget& budget, unsigned ends, std::size_t size) {
    constexpr unsigned count_bits = 34;
    std::set<Mates> distinct;
    while (size-- > 0) distinct.insert(random_mates(random, ends, ends));
    std::vector<PlainState> plain;
    std::vector<std::uint64_t> words;
    for (const Mates& mates : distinct) {
        PlainState& state = plain.emplace_back();
        for (const auto& [slot, mate] : mates) state.mates[slot] = mate;
        state.count = static_cast<std::int64_t>(random.next()) >> (63 - count_bits);
        const auto pairing = packed<Pairing>(mates);
        words.push_back(static_cast<std::uint64_t>(pairing));
        if (needs_wide(ends)) words.push_back(static_cast<std::uint64_t>(Wide{pairing} >> 64));
        words.push_back(state.count);
    }
    Tally tally{1, count_bits, {budget, 1}, {budget, 1}};
    tally.states[0] = tally.arena.keep(0, words);
    return {std::move(tally), std::move(plain)};
}

template <class Pairing>
void check_join(unsigned ends, std::size_t first_size, std::size_t second_size) {
    Random random(ends);
    Budget budget(1 << 30);
    const auto [first, first_states] = random_side<Pairing>(random, budget, ends, first_size);
    const auto [second, second_states] = random_side<Pairing>(random, budget, ends, second_size);
    Count expected;
    for (const PlainState& one : first_states) {
        std::int64_t fitting = 0;
        const Slot* mates = one.mates.data();
        for (const PlainState& other : second_states) {
            const Slot* others = other.mates.data();
            unsigned visited = 2;
            for (Slot at = others[mates[0]]; at != 0; at = others[mates[at]]) visited += 2;
            fitting += visited == ends ? other.count : 0;
        }
        expected += Count(one.count) * fitting * 3;
    }
    const std::array<Pattern, 1> all_loose{complement(0, ends) / 2};
    const std::array<Meeting, 1> meeting{Meeting{.weight = 3}};
    for (const unsigned threads : {1U, 5U}) {
        Run run({.threads = threads});
        EXPECT_EQ(join({run, budget}, first, second, all_loose, same_slots, meeting), expected) << ends << " ends";
    }
}

TEST(Join, SumsWhatFollowingEveryPairDoes) {
    for (unsigned ends = 2; ends <= 16; ends += 2) check_join<std::uint64_t>(ends, 300, 70);
    check_join<Wide>(24, 70, 300);
    // These are large enough to be divided into cases.
    check_join<std::uint64_t>(12, 4000, 1300);
    check_join<std::uint64_t>(16, 1100, 1200);
    check_join<Wide>(18, 1200, 1100);
}

}  // namespace
}  // namespace ktour::frontier
