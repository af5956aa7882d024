#include "frontier/snapshot.hpp"

#include <array>
#include <string>

#include "base/fail.hpp"

namespace ktour::frontier {
namespace {

template <class... Numbers>
void put_numbers(const Stash::Put& put, Numbers... numbers) {
    const std::array<std::uint64_t, sizeof...(numbers)> words{numbers...};
    put(std::as_bytes(std::span(words)));
}

template <class Pairing>
bool are_pairings(States states, std::size_t stride, unsigned ends) {
    for (std::size_t at = 0; at < states.size(); at += stride) {
        const auto pairing = pairing_at<Pairing>(&states[at]);
        Pairing mirrored = 0;
        for (unsigned end = 0; end < ends; ++end) {
            const unsigned mate = Splice<Pairing>::mate(pairing, end);
            if (mate >= ends || mate == end) return false;
            mirrored |= Splice<Pairing>::in_field(mate, end);
        }
        if (mirrored != pairing) return false;
    }
    return true;
}

/// The checksum vouches for the counts. This checks what the engine relies on to stay within its tables.
class SnapshotReader {
public:
    SnapshotReader(Stash& stash, Budget& budget) : stash_(stash), budget_(budget) {}

    Snapshot snapshot() {
        Snapshot result{.meetings_done = number()};
        std::string digits(length(1), '0');
        stash_.take(std::as_writable_bytes(std::span(digits)));
        result.sum = Count::parse(digits);
        result.meetings_in_pass = number();
        result.memory = number();
        while (stash_.left() > 0) result.fronts.push_back(front());
        return result;
    }

private:
    static void expect(bool holds) {
        if (!holds) refuse_foreign_work();
    }

    std::uint64_t number() {
        std::uint64_t value = 0;
        expect(stash_.left() >= sizeof value);
        stash_.take(std::as_writable_bytes(std::span(&value, 1)));
        return value;
    }

    /// The number of the things that follow, each of which takes `bytes` at least.
    std::uint64_t length(std::size_t bytes) {
        const std::uint64_t value = number();
        expect(value <= stash_.left() / bytes);
        return value;
    }

    Front front() {
        constexpr std::uint64_t most_count_words = 1 << 20;  // far above those of the longest board
        Front result{.steps = number()};
        const std::uint64_t count_words = number();
        const std::uint64_t count_bits = number();
        expect(count_words <= most_count_words && count_bits / 64 < count_words);
        result.layer = Layer(budget_, length(2 * sizeof(Pattern)));
        result.tally = {static_cast<unsigned>(count_words),
                        static_cast<unsigned>(count_bits),
                        {budget_, result.layer.size()},
                        {budget_, 1}};
        for (std::size_t at = 0; at < result.layer.size(); ++at) {
            result.layer[at] = number();
            result.tally.states[at] = result.tally.arena.keep(0, states(loose_ends(result.layer[at]), count_words));
        }
        return result;
    }

    /// Good until the next call.
    States states(unsigned ends, std::size_t count_words) {
        const std::size_t size = length(sizeof(std::uint64_t));
        const std::size_t stride = state_words(ends, count_words);
        expect(ends < max_width && size % stride == 0);
        scratch_.make_room(budget_, size);
        const std::span<std::uint64_t> words = scratch_.first(size);
        stash_.take(std::as_writable_bytes(words));
        expect(needs_wide(ends) ? are_pairings<Wide>(words, stride, ends)
                                : are_pairings<std::uint64_t>(words, stride, ends));
        return words;
    }

    Stash& stash_;
    Budget& budget_;
    Table<std::uint64_t> scratch_;
};

}  // namespace

void save_snapshot(const Snapshot& snapshot, Stash& stash) {
    stash.save([&](const Stash::Put& put) {
        const std::string digits = snapshot.sum.to_string();
        put_numbers(put, snapshot.meetings_done, digits.size());
        put(std::as_bytes(std::span(digits)));
        put_numbers(put, snapshot.meetings_in_pass, snapshot.memory);
        for (const auto& [steps, layer, tally] : snapshot.fronts) {
            put_numbers(put, steps, tally.count_words, tally.count_bits, layer.size());
            for (std::size_t at = 0; at < layer.size(); ++at) {
                put_numbers(put, layer[at], tally.states[at].size());
                put(std::as_bytes(tally.states[at]));
            }
        }
    });
}

Snapshot take_snapshot(Stash& stash, Budget& budget) { return SnapshotReader(stash, budget).snapshot(); }

}  // namespace ktour::frontier
