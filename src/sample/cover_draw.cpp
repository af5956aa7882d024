// Turns numbers into covers. One cover at a time would wait for memory at every step, so a batch goes through the
// layers together: the counts that its covers will need are all asked for before the first is read.
#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "sample/covers.hpp"

namespace ktour::sampling {
namespace {

/// Enough that even the late rounds of a step have many look-ups, and few enough to stay in the nearest cache.
constexpr std::size_t covers_in_a_flight = 256;

using Digits = std::span<const std::uint64_t>;

std::uint64_t digit(Digits number, std::size_t limb) { return limb < number.size() ? number[limb] : 0; }

bool is_less(Digits left, Digits right) {
    for (std::size_t limb = std::max(left.size(), right.size()); limb-- > 0;) {
        if (digit(left, limb) != digit(right, limb)) return digit(left, limb) < digit(right, limb);
    }
    return false;
}

void subtract_digits(std::span<std::uint64_t> number, Digits term) {
    bool borrow = false;
    for (std::size_t limb = 0; limb < number.size(); ++limb) {
        const __uint128_t taken = __uint128_t{digit(term, limb)} + borrow;
        borrow = number[limb] < taken;
        number[limb] -= static_cast<std::uint64_t>(taken);
    }
}

/// Subtracts `count` and returns all ones, unless the number is less.
template <bool is_narrow>
std::uint64_t pass_over(std::span<std::uint64_t> number, Digits count) {
    if constexpr (is_narrow) {
        const std::uint64_t passed = -std::uint64_t{number[0] >= count[0]};
        number[0] -= count[0] & passed;
        return passed;
    }
    if (is_less(number, count)) return 0;
    subtract_digits(number, count);
    return ~std::uint64_t{0};
}

bool has_several(std::uint64_t choices) { return (choices & (choices - 1)) != 0; }

/// Exactly uniform below `bound`, which is not 0: draws as many bits as it has until the result is below it.
void draw_below(Digits bound, Random& random, std::span<std::uint64_t> number) {
    while (bound.back() == 0) bound = bound.first(bound.size() - 1);
    do {
        for (std::size_t limb = 0; limb < bound.size(); ++limb) number[limb] = random.next();
        number[bound.size() - 1] >>= std::countl_zero(bound.back());
    } while (!is_less(number, bound));
}

}  // namespace

class CoverBatch {
public:
    CoverBatch(const CoverTable& table, std::span<Random> generators)
        : table_(table),
          graph_(table.graph_),
          squares_(graph_.squares.size()),
          steps_(table.layers_.size() - 1),
          places_(generators.size()),
          limbs_(table.completions_[0].limbs),
          numbers_(generators.size() * limbs_),
          chosen_(generators.size() * steps_) {
        std::vector<std::uint16_t> mates(squares_);
        std::iota(mates.begin(), mates.end(), 0);
        for (const Edge& edge : graph_.forced) join(mates.data(), edge.a, edge.b);
        // A path has one move fewer than squares. A cycle's last move is the only one that may close a loop.
        const auto joins_left = static_cast<std::int32_t>(squares_ - 1 - graph_.forced.size());
        mates_.reserve(generators.size() * squares_);
        for (std::uint32_t place = 0; place < generators.size(); ++place) {
            draw_below({table.completions_[0].digits, limbs_}, generators[place], number(place));
            mates_.insert(mates_.end(), mates.begin(), mates.end());
            alive_.push_back({.place = place, .joins_left = joins_left});
        }
    }

    void finish(const CoverTable::Found& found) {
        for (std::size_t step = 0; step < steps_; ++step) {
            survivors_ = 0;
            for (std::size_t first = 0; first < alive_.size(); first += covers_in_a_flight) {
                const auto flight =
                    std::span(alive_).subspan(first, std::min(covers_in_a_flight, alive_.size() - first));
                if (table_.completions_[step].limbs == 1) {
                    advance<true>(step, flight);
                } else {
                    advance<false>(step, flight);
                }
            }
            alive_.resize(survivors_);
        }
        std::vector<Square> tour;
        for (const Cover& cover : alive_) {
            trace(cover.place, tour);
            found(cover.place, tour);
        }
    }

private:
    struct Cover {
        std::uint32_t place = 0;
        std::uint32_t row = 0;
        std::uint32_t column = 0;
        std::int32_t joins_left = 0;
    };

    std::span<std::uint64_t> number(std::size_t place) { return {numbers_.data() + place * limbs_, limbs_}; }

    /// `mates` gives each end of a piece its other end. Returns false if the edge closes a loop.
    static bool join(std::uint16_t* mates, Vertex a, Vertex b) {
        const std::uint16_t end_of_a = mates[a];
        const std::uint16_t end_of_b = mates[b];
        mates[end_of_a] = end_of_b;
        mates[end_of_b] = end_of_a;
        return end_of_a != b;
    }

    /// Each cover passes over choices, and their completions, until its number falls within one. The flight does so in
    /// rounds of one look-up each, without a branch that depends on what is read, so that the look-ups overlap.
    template <bool is_narrow>
    void advance(std::size_t step, std::span<const Cover> flight) {
        const DiagramLayer& layer = table_.layers_[step];
        const DiagramLayer& after = table_.layers_[step + 1];
        const CoverTable::Completions& completions = table_.completions_[step + 1];
        const std::size_t choices = layer.choices.size();
        const auto moved = [&](Cover cover, int choice) {
            cover.row = layer.rows.next[cover.row * choices + choice];
            cover.column = layer.columns.next[cover.column * choices + choice];
            return cover;
        };

        std::array<std::uint64_t, covers_in_a_flight> left;  // the choices that each cover may still take
        std::array<std::uint32_t, covers_in_a_flight> undecided;
        std::array<const std::uint64_t*, covers_in_a_flight> counts;
        std::size_t waiting = 0;
        for (std::uint32_t at = 0; at < flight.size(); ++at) {
            left[at] = layer.rows.allows[flight[at].row] & layer.columns.allows[flight[at].column];
            undecided[waiting] = at;
            waiting += has_several(left[at]);
        }
        while (waiting > 0) {
            const std::span round(undecided.data(), std::exchange(waiting, 0));
            for (const std::uint32_t at : round) {
                const Cover next = moved(flight[at], std::countr_zero(left[at]));
                const std::uint64_t pattern = after.pattern(next.row, next.column);
                counts[at] = is_narrow ? completions.digits + pattern : completions.at(pattern);
                __builtin_prefetch(counts[at], 0, 0);  // read once, so it need not displace the diagram
            }
            for (const std::uint32_t at : round) {
                const std::uint64_t passed =
                    pass_over<is_narrow>(number(flight[at].place), {counts[at], completions.limbs});
                left[at] &= (left[at] - 1) ^ ~passed;  // drops the lowest choice, or keeps only that
                undecided[waiting] = at;
                waiting += has_several(left[at]);
            }
        }
        for (std::uint32_t at = 0; at < flight.size(); ++at) {
            const int choice = std::countr_zero(left[at]);
            Cover cover = moved(flight[at], choice);
            chosen_[step * places_ + cover.place] = static_cast<std::uint8_t>(choice);
            const bool is_alive = link(cover, layer.vertex, layer.choices[choice]);
            alive_[survivors_] = cover;
            survivors_ += is_alive;
        }
    }

    /// Returns false as soon as the cover has a loop that is not the whole tour.
    bool link(Cover& cover, Vertex vertex, const Choice& choice) {
        for (int at = 0; at < choice.size; ++at) {
            if (!graph_.is_square(choice.vertices[at])) continue;
            if (!join(&mates_[cover.place * squares_], vertex, choice.vertices[at]) && cover.joins_left > 0)
                return false;
            --cover.joins_left;
        }
        return true;
    }

    void trace(std::size_t place, std::vector<Square>& tour) {
        // With the sum of a square's two neighbours, the one that a walk came from gives the other.
        sums_.assign(squares_, {});
        Vertex first = 0;
        Vertex second = 0;
        const auto add = [&](Vertex a, Vertex b) {
            sums_[a] = {sums_[a].neighbours + b, sums_[a].degree + 1};
            sums_[b] = {sums_[b].neighbours + a, sums_[b].degree + 1};
            first = a;
            second = b;
        };
        for (const Edge& edge : graph_.forced) add(edge.a, edge.b);
        for (std::size_t step = 0; step < steps_; ++step) {
            const DiagramLayer& layer = table_.layers_[step];
            const Choice& choice = layer.choices[chosen_[step * places_ + place]];
            for (int at = 0; at < choice.size; ++at) {
                if (graph_.is_square(choice.vertices[at])) add(layer.vertex, choice.vertices[at]);
            }
        }
        if (const auto end = std::ranges::find(sums_, 1U, &Sum::degree); end != sums_.end()) {
            first = static_cast<Vertex>(end - sums_.begin());
            second = end->neighbours;
        }
        tour.resize(squares_);
        for (std::size_t at = 0; at < squares_; ++at) {
            tour[at] = graph_.squares[first];
            first = std::exchange(second, sums_[second].neighbours - first);
        }
    }

    struct Sum {
        Vertex neighbours = 0;
        std::uint32_t degree = 0;
    };

    const CoverTable& table_;
    const CoverGraph& graph_;
    std::size_t squares_;
    std::size_t steps_;
    std::size_t places_;
    std::size_t limbs_;
    // These three are by place.
    std::vector<std::uint64_t> numbers_;  // each cover's number among those that begin as it does
    std::vector<std::uint8_t> chosen_;
    std::vector<std::uint16_t> mates_;
    std::vector<Cover> alive_;
    std::size_t survivors_ = 0;
    std::vector<Sum> sums_;
};

void CoverTable::draw(std::span<Random> generators, const Found& found) const {
    CoverBatch(*this, generators).finish(found);
}

}  // namespace ktour::sampling
