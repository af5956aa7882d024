// Cygan, Kratsch and Nederlof showed that, modulo 2, the matrix that says which two pairings of k ends form a single
// cycle has a rank of only 2^(k/2 - 1), and they gave its factors. So each pairing has a signature of that many bits,
// and two pairings form a cycle exactly if the one's signature and the reverse of the other's have an odd number of
// bits in common. The entries are 0 or 1, so nothing is lost to the modulus.
//
// A bit says whether the pairing forms a cycle with one of the basic pairings. Each of those joins the last end to one
// of the two before it, and goes on in the same way with the ends that remain.
#pragma once

#include <algorithm>
#include <bit>

#include "frontier/context.hpp"
#include "frontier/pairing.hpp"

namespace ktour::frontier {

constexpr std::size_t signature_bits(unsigned ends) { return ends < 2 ? 1 : std::size_t{1} << (ends / 2 - 1); }
constexpr std::size_t signature_words(unsigned ends) { return (signature_bits(ends) + 63) / 64; }

/// Computes signatures, and remembers the short ones, which come again and again.
template <class Pairing>
class Signer {
public:
    /// `uses` is roughly how many signatures will be asked for.
    Signer(Budget& budget, std::size_t uses)
        : memo_bits_(std::clamp<unsigned>(std::bit_width(uses / 16), 4, 16)),
          memo_(budget, std::size_t{1} << memo_bits_) {}

    void sign(Pairing pairing, unsigned ends, std::uint64_t* signature) {
        const std::size_t half = signature_words(ends) / 2;
        if (half == 0) {
            *signature = short_signature(pairing, ends);
            return;
        }
        for (const unsigned bit : {0U, 1U}) {
            const Splice<Pairing> splice(ends - 2 - bit, ends - 1);
            if (splice.closes(pairing)) {
                std::fill_n(signature + bit * half, half, 0);
            } else {
                sign(splice.join(pairing), ends - 2, signature + bit * half);
            }
        }
    }

private:
    /// A pairing implies its number of ends, and none that is remembered is 0.
    struct Known {
        Pairing pairing;
        std::uint64_t signature;
    };

    std::uint64_t short_signature(Pairing pairing, unsigned ends) {
        // Longer pairings are too many to come again soon.
        constexpr unsigned most_remembered_ends = 12;
        if (ends <= 2) return 1;
        if (ends > most_remembered_ends) return from_halves(pairing, ends);
        Known& known = memo_[hash_of(pairing) >> (64 - memo_bits_)];
        if (known.pairing != pairing) known = {pairing, from_halves(pairing, ends)};
        return known.signature;
    }

    std::uint64_t from_halves(Pairing pairing, unsigned ends) {
        std::uint64_t signature = 0;
        for (const unsigned bit : {0U, 1U}) {
            const Splice<Pairing> splice(ends - 2 - bit, ends - 1);
            if (splice.closes(pairing)) continue;
            signature |= short_signature(splice.join(pairing), ends - 2) << (bit * signature_bits(ends - 2));
        }
        return signature;
    }

    unsigned memo_bits_;
    Table<Known> memo_;
};

}  // namespace ktour::frontier
