#include "read/npy_array.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <iterator>

#include "base/fail.hpp"
#include "base/words.hpp"
#include "files/little_endian.hpp"
#include "read/limits.hpp"

namespace ktour::reading {
namespace {

constexpr std::size_t npy_magic_bytes = 6;

/// NumPy itself refuses a header of more than 10,000 bytes.
constexpr std::size_t most_npy_header_bytes = 1 << 16;

[[noreturn]] void refuse_npy_header(const std::string& name) {
    refuse("the NumPy header of {} is damaged or cut short; save the array again", name);
}

std::string read_npy_header(ByteSource& bytes, const std::string& name) {
    std::string start;
    if (bytes.read(start, npy_magic_bytes + 2) < npy_magic_bytes + 2) refuse_npy_header(name);
    const int major = static_cast<unsigned char>(start[npy_magic_bytes]);
    if (major < 1 || major > 3)
        refuse("{} is in version {} of NumPy's format; save it in version 1, 2 or 3", name, major);

    const std::size_t width = major == 1 ? 2 : 4;
    std::string_view field = bytes.peek(width);
    if (field.size() < width) refuse_npy_header(name);
    const std::uint64_t size = take_little_endian(field, width);
    bytes.drop(width);
    std::string header;
    if (size > most_npy_header_bytes || bytes.read(header, size) < size) refuse_npy_header(name);
    std::ranges::replace(header, '"', '\'');
    return header;
}

/// What follows a key of the header's dictionary.
std::string_view npy_field(std::string_view header, std::string_view key, const std::string& name) {
    const std::size_t found = header.find(key);
    const std::string_view rest = found == std::string_view::npos ? "" : trim(header.substr(found + key.size()));
    if (!rest.starts_with(':')) refuse_npy_header(name);
    return trim(rest.substr(1));
}

}  // namespace

NpyArray::NpyArray(ByteSource& bytes, const std::string& name) {
    const std::string header = read_npy_header(bytes, name);

    const std::string_view quoted = npy_field(header, "'descr'", name);
    const std::string_view type = quoted.starts_with('\'') ? quoted.substr(1, quoted.find('\'', 1) - 1) : "records";
    constexpr std::string_view known_types = " u1 u2 u4 u8 i1 i2 i4 i8 f4 f8 ";
    if (type.size() != 3 || std::string_view("<>|=").find(type[0]) == std::string_view::npos ||
        known_types.find(fmt::format(" {} ", type.substr(1))) == std::string_view::npos) {
        refuse("{} is a NumPy array of {}; save it as integers, with astype(int)", name, quote(type));
    }
    big_endian = type[0] == '>';
    kind = type[1];
    value_bytes = type[2] - '0';

    const std::string_view order = npy_field(header, "'fortran_order'", name);
    fortran_order = order.starts_with("True");
    const std::string_view tuple = npy_field(header, "'shape'", name);
    if ((!fortran_order && !order.starts_with("False")) || !tuple.starts_with('(')) refuse_npy_header(name);
    auto sides = split(tuple.substr(1, tuple.find(')') - 1), ",");
    if (trim(sides.back()).empty()) sides.pop_back();
    for (const std::string_view side : sides) {
        const auto length = parse_digits(trim(side));
        if (!length) refuse_npy_header(name);
        shape.push_back(*length);
    }
    if (shape.empty() || shape.size() > 3) {
        refuse("{} is a NumPy array with {} axes; reshape it to tours by steps", name, shape.size());
    }

    items = shape.size() == 1 ? 1 : shape.front();
    std::uint64_t values = 1;
    for (const std::uint64_t side : std::span(shape).subspan(shape.size() == 1 ? 0 : 1)) {
        if (side == 0) refuse("{} is a NumPy array with no steps, so it holds no tours", name);
        if (side > 2 * max_squares / values) {
            refuse("{} has tours of more than the limit of {} squares", name, with_commas(std::to_string(max_squares)));
        }
        values *= side;
    }
    item_bytes = values * value_bytes;
}

std::string NpyArray::as_text(std::string_view values) const {
    std::string text;
    const auto out = std::back_inserter(text);
    for (std::uint64_t count = 1; !values.empty(); ++count) {
        std::uint64_t bits = take_little_endian(values, value_bytes);
        const auto unused = static_cast<int>(64 - 8 * value_bytes);
        if (big_endian) bits = __builtin_bswap64(bits) >> unused;
        if (kind == 'u') {
            fmt::format_to(out, "{}", bits);
        } else if (kind == 'i') {
            fmt::format_to(out, "{}", static_cast<std::int64_t>(bits << unused) >> unused);
        } else {
            fmt::format_to(out, "{:.10g}",
                           value_bytes == 8 ? std::bit_cast<double>(bits)
                                            : std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
        }
        text += count % shape.back() == 0 ? '\n' : ' ';
        if (shape.size() == 3 && count % (item_bytes / value_bytes) == 0) text += '\n';
    }
    return text;
}

std::string NpyArray::in_c_order(std::string_view values) const {
    const std::uint64_t rows = shape.size() == 3 ? shape[1] : 1;
    const std::uint64_t cols = shape.back();
    std::string result;
    for (std::uint64_t at = 0; at < values.size() / value_bytes; ++at) {
        const std::uint64_t stored = at / (rows * cols) + items * (at / cols % rows + rows * (at % cols));
        result += values.substr(stored * value_bytes, value_bytes);
    }
    return result;
}

}  // namespace ktour::reading
