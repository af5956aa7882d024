#include "frontier/products.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "frontier/signature.hpp"

namespace ktour::frontier {
namespace {

/// Transposes a matrix of 64 by 64 bits, by exchanging ever smaller blocks.
void transpose(std::array<std::uint64_t, 64>& rows) {
    std::uint64_t mask = 0xffffffff;
    for (unsigned size = 32; size > 0; size /= 2, mask ^= mask << size) {
        for (unsigned block = 0; block < 64; block += 2 * size) {
            for (unsigned row = block; row < block + size; ++row) {
                const std::uint64_t difference = ((rows[row] >> size) ^ rows[row + size]) & mask;
                rows[row] ^= difference << size;
                rows[row + size] ^= difference;
            }
        }
    }
}

/// For each of `count` words, `stride` apart, combines into a result those of `values` that its bits select. Tables of
/// all the combinations of `group` values each take that many bits at a time.
template <unsigned group, class Value, class Combine>
void combine_in_groups(std::span<const Value> values, const std::uint64_t* selectors, std::size_t stride,
                       std::span<Value> results, Combine combine) {
    constexpr unsigned subsets = 1U << group;
    std::array<std::array<Value, subsets>, 64 / group> tables;
    const std::size_t groups = (values.size() + group - 1) / group;
    for (std::size_t at = 0; at < groups; ++at) {
        tables[at][0] = 0;
#pragma GCC unroll 8
        for (unsigned bit = 0; bit < group; ++bit) {
            const Value value = at * group + bit < values.size() ? values[at * group + bit] : 0;
            for (unsigned subset = 0; subset < 1U << bit; ++subset) {
                tables[at][(1U << bit) + subset] = combine(tables[at][subset], value);
            }
        }
    }
    for (Value& result : results) {
        Value total = result;
        std::uint64_t bits = *selectors;
#pragma GCC unroll 16
        for (std::size_t at = 0; at < groups; ++at, bits >>= group) total = combine(total, tables[at][bits % subsets]);
        result = total;
        selectors += stride;
    }
}

template <class Value, class Combine>
void combine_selected(std::span<const Value> values, const std::uint64_t* selectors, std::size_t stride,
                      std::span<Value> results, Combine combine) {
    constexpr std::size_t uses_that_pay_for_bytes = 128;
    if (results.size() >= uses_that_pay_for_bytes) {
        combine_in_groups<8>(values, selectors, stride, results, combine);
    } else {
        combine_in_groups<4>(values, selectors, stride, results, combine);
    }
}

/// Sets bit j of `fits[i]` if row i and column `first + j` form a cycle.
void find_fits(const Signed& rows, const Signed& columns, std::size_t first, std::size_t count, unsigned ends,
               std::span<std::uint64_t> fits) {
    const std::size_t words = signature_words(ends);
    const std::size_t bits = signature_bits(ends) / words;
    std::ranges::fill(fits, 0);
    for (std::size_t word = 0; word < words; ++word) {
        std::array<std::uint64_t, 64> slices{};
        for (std::size_t at = 0; at < count; ++at) slices[at] = columns.signatures[(first + at + 1) * words - 1 - word];
        transpose(slices);
        std::reverse(slices.begin(), slices.begin() + bits);
        combine_selected<std::uint64_t>({slices.data(), bits}, &rows.signatures[word], words, fits, std::bit_xor());
    }
}

}  // namespace

void Products::add(const Signed& rows, const Signed& columns, unsigned ends, unsigned weight) {
    const unsigned places = columns.counts.places();
    fits_.make_room(context_.budget, rows.size);
    sums_.reset(context_.budget, rows.size, places);
    std::fill_n(sums_[0], rows.size * places, 0);
    for (std::size_t first = 0; first < columns.size; first += 64) {
        context_.run.throw_if_stopping();
        const std::size_t count = std::min<std::size_t>(64, columns.size - first);
        find_fits(rows, columns, first, count, ends, fits_.first(rows.size));
        for (unsigned place = 0; place < places; ++place) {
            combine_selected<std::int64_t>({columns.counts[place] + first, count}, fits_.data(), 1,
                                           {sums_[place], rows.size}, std::plus());
        }
    }
    for (unsigned row_place = 0; row_place < rows.counts.places(); ++row_place) {
        for (unsigned place = 0; place < places; ++place) {
            const std::int64_t* digits = rows.counts[row_place];
            const std::int64_t* factors = sums_[place];
            SignedWide product = 0;
            for (std::size_t row = 0; row < rows.size; ++row) product += SignedWide{digits[row]} * factors[row];
            products_[row_place + place] += product * weight;
        }
    }
}

Count Products::total() const {
    Count total;
    for (std::size_t place = products_.size(); place-- > 0;) {
        const SignedWide product = products_[place];
        const std::array<std::uint64_t, 2> two_to_the_64{0, 1};
        total = total * (std::uint64_t{1} << digit_bits) + static_cast<std::uint64_t>(product) +
                Count::from_limbs(two_to_the_64) * static_cast<std::int64_t>(product >> 64);
    }
    return total;
}

}  // namespace ktour::frontier
