#include "base/fail.hpp"

#include <array>

namespace ktour {
namespace {

/// Controls, line separators, surrogates, the marks that reorder text on screen, and the one that sets off an option.
bool is_unprintable(char32_t point) {
    return point < 0x20 || point == '`' || (point >= 0x7f && point < 0xa0) || (point >= 0x2028 && point <= 0x202e) ||
           (point >= 0x2066 && point <= 0x2069) || (point >= 0xd800 && point < 0xe000) || point > 0x10ffff;
}

/// The length of the printable UTF-8 character that `text` begins with, or 0.
std::size_t printable_length(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) return is_unprintable(lead) ? 0 : 1;
    const std::size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc0 || lead >= 0xf8 || text.size() < length) return 0;

    char32_t point = lead & (0x7fU >> length);
    for (const char next : text.substr(1, length - 1)) {
        if ((next & 0xc0) != 0x80) return 0;
        point = point << 6 | (next & 0x3f);
    }
    constexpr std::array<char32_t, 5> least_of_length = {0, 0, 0x80, 0x800, 0x10000};
    return point < least_of_length[length] || is_unprintable(point) ? 0 : length;
}

}  // namespace

std::string quote(std::string_view text, std::size_t limit) {
    std::string result = "'";
    std::size_t at = 0;
    while (at < text.size() && at < limit) {
        if (const std::size_t length = printable_length(text.substr(at))) {
            result += text.substr(at, length);
            at += length;
        } else {
            result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[at++]));
        }
    }
    return result + (at < text.size() ? "...'" : "'");
}

}  // namespace ktour
