#include "sample/stir.hpp"

#include "ktour/sample.hpp"
#include "sample/chain.hpp"

namespace ktour::sampling {

void stir(const Rules& rules, std::vector<Square>& tour, std::uint64_t seed, const Run& run) {
    constexpr std::uint64_t steps_a_square = 16;
    if (tour.size() > max_walk_size) return;
    const ChainGraph graph(rules);
    Chain chain(graph, tour);
    Chain last_on_tour = chain;
    Random random(scramble(seed));
    for (std::uint64_t step = 0; step < steps_a_square * tour.size(); ++step) {
        if (chain.advance(1, random, run, 1)) last_on_tour = chain;
    }
    last_on_tour.get_tour(tour, random);
}

}  // namespace ktour::sampling
