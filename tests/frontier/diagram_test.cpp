#include "frontier/kernel/diagram.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "system/random.hpp"

namespace ktour::frontier {
namespace {

using PatternSet = std::set<Pattern>;

/// Seeded patterns and steps in a few slots: some of the lowest four, which name a cluster's members, and some above.
class RandomLayers {
public:
    explicit RandomLayers(std::uint64_t seed) : random_(seed) {
        std::set<VertexSlot> slots;
        for (const std::size_t wanted = 2 + random_.below(12); slots.size() < wanted;)
            slots.insert(static_cast<VertexSlot>(random_.below(random_.below(2) == 0 ? low_slots : max_width + 2)));
        slots_.assign(slots.begin(), slots.end());
    }

    PatternSet patterns() {
        PatternSet made;
        for (std::uint64_t left = random_.below(std::uint64_t{1} << random_.below(16)); left > 0; --left) {
            Pattern pattern = 0;
            for (const VertexSlot slot : slots_) pattern += in_slot(slot, random_.below(3));
            made.insert(pattern);
        }
        return made;
    }

    /// Raises a degree, leaves it, or retires its vertex, in about a third of the slots.
    EdgeChoice choice() {
        EdgeChoice made;
        for (const VertexSlot slot : slots_) {
            if (random_.below(3) != 0) continue;
            const auto least = static_cast<int>(random_.below(3));
            const int most = least + static_cast<int>(random_.below(3 - least));
            const int gain = static_cast<int>(random_.below(3 - most + least)) - least;
            made.before.require(slot, least, most);
            made.after.require(slot, least + gain, most + gain);
            made.change += in_slot(slot, least + gain) - in_slot(slot, least);
        }
        return made;
    }

private:
    Random random_;
    std::vector<VertexSlot> slots_;
};

TEST(Diagram, PackedLayersFollowAStepAsSetsOfPatternsDo) {
    ktour::Run run({.threads = 2});
    Workspace space(run, 1);
    const Context& context = space.context;
    const auto pack = [&](const PatternSet& set) { return packed(context, std::vector(set.begin(), set.end())); };
    const auto holds = [&](const PackedLayer& layer, const PatternSet& set) {
        return std::ranges::equal(unpacked(context, layer), set);
    };
    std::size_t most_clusters = 0;
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
        RandomLayers random(seed);
        const SweepStep step{{random.choice(), random.choice(), random.choice()}};
        const PatternTest bounds = random.choice().before;
        const PatternSet before = random.patterns();
        const PatternSet after = random.patterns();
        PatternSet within, bounded_images, images_among, sources;
        for (const Pattern pattern : before) {
            if (bounds(pattern)) within.insert(pattern);
            for (const EdgeChoice& choice : step.choices) {
                if (!choice.before(pattern)) continue;
                const Pattern image = pattern + choice.change;
                if (bounds(image)) bounded_images.insert(image);
                if (!after.contains(image)) continue;
                images_among.insert(image);
                sources.insert(pattern);
            }
        }
        const PackedLayer layer = pack(before);
        most_clusters = std::max(most_clusters, layer.size());
        ASSERT_TRUE(holds(layer, before)) << seed;
        ASSERT_TRUE(holds(those_within(context, layer, bounds), within)) << seed;
        ASSERT_TRUE(holds(successors(context, step, layer, bounds), bounded_images)) << seed;
        ASSERT_TRUE(holds(successors_among(context, step, layer, pack(after)), images_among)) << seed;
        ASSERT_TRUE(holds(predecessors(context, step, pack(after), layer), sources)) << seed;
    }
    EXPECT_GT(most_clusters, 5000U) << "No layer was large enough to be merged in several ranges.";
}

TEST(Diagram, PackingDropsRepeatsAlsoWhereTasksMeet) {
    ktour::Run run({.threads = 2});
    Workspace space(run, 1);
    std::vector<Pattern> distinct, repeated;
    for (Pattern pattern = 0; pattern < in_slot(10, 1); ++pattern) {
        if ((pattern & pattern >> 1 & 0x5555555555555555) != 0) continue;
        distinct.push_back(pattern);
        repeated.insert(repeated.end(), 1 + pattern % 7, pattern);
    }
    const PackedLayer layer = packed(space.context, repeated);
    EXPECT_EQ(layer.size(), distinct.size() / cluster_members);
    EXPECT_TRUE(std::ranges::equal(unpacked(space.context, layer), distinct));
}

}  // namespace
}  // namespace ktour::frontier
