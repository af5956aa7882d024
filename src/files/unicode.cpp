#include "files/unicode.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/fail.hpp"

namespace ktour {
namespace {

using namespace std::string_view_literals;

struct TextEncoding {
    std::string_view mark;
    std::size_t unit_bytes;
    bool big_endian;
};

/// UTF-32's little-endian mark begins with UTF-16's, so it goes first.
constexpr std::array<TextEncoding, 5> text_encodings = {{{"\xef\xbb\xbf"sv, 1, false},
                                                         {"\xff\xfe\0\0"sv, 4, false},
                                                         {"\0\0\xfe\xff"sv, 4, true},
                                                         {"\xff\xfe"sv, 2, false},
                                                         {"\xfe\xff"sv, 2, true}}};

/// How much of the front of a file tells what kind of text it is.
constexpr std::size_t text_probe_bytes = std::size_t{64} << 10;

void append_utf8(std::string& text, char32_t point) {
    const bool is_character = point < 0xd800 || (point >= 0xe000 && point <= 0xffff);
    if (!is_character) point = U'\ufffd';  // no sign past the basic plane means anything to a reader
    if (point < 0x80) {
        text += static_cast<char>(point);
        return;
    }
    if (point < 0x800) {
        text += static_cast<char>(0xc0 | point >> 6);
    } else {
        text += static_cast<char>(0xe0 | point >> 12);
        text += static_cast<char>(0x80 | (point >> 6 & 0x3f));
    }
    text += static_cast<char>(0x80 | (point & 0x3f));
}

class Transcoder : public ByteSource {
public:
    Transcoder(ByteSource& bytes, TextEncoding encoding, std::string name)
        : bytes_(bytes), encoding_(encoding), name_(std::move(name)) {}

private:
    std::size_t produce(std::span<char> space) override {
        while (handed_out_ == text_.size()) {
            const std::string_view units = bytes_.peek(text_probe_bytes);
            if (units.empty()) return 0;
            if (units.size() % encoding_.unit_bytes != 0) {
                refuse("{} ends in the middle of a character, so it was cut short; copy it again", name_);
            }
            text_.clear();
            handed_out_ = 0;
            for (std::size_t at = 0; at < units.size(); at += encoding_.unit_bytes) take(units.substr(at));
            bytes_.drop(units.size());
        }
        const std::size_t count = text_.copy(space.data(), space.size(), handed_out_);
        handed_out_ += count;
        return count;
    }

    void take(std::string_view units) {
        char32_t point = 0;
        for (std::size_t at = 0; at < encoding_.unit_bytes; ++at) {
            const std::size_t place = encoding_.big_endian ? at : encoding_.unit_bytes - 1 - at;
            point = point << 8 | static_cast<unsigned char>(units[place]);
        }
        const bool ends_pair = after_return_ && point == '\n';
        after_return_ = point == '\r';
        if (ends_pair) return;
        if (after_return_) point = '\n';
        if (encoding_.unit_bytes == 1) {
            text_ += static_cast<char>(point);
        } else {
            append_utf8(text_, point);
        }
    }

    ByteSource& bytes_;
    TextEncoding encoding_;
    std::string name_;
    std::string text_;
    std::size_t handed_out_ = 0;
    bool after_return_ = false;
};

/// One byte in ten of random data is a control character that text has no use for.
bool is_binary(std::string_view head) {
    constexpr std::size_t least_share = 16;
    constexpr std::size_t fewest_controls = 4;
    const auto is_control = [](unsigned char sign) { return sign < ' ' && !is_blank_point(sign) && sign != '\x1b'; };
    const auto controls = static_cast<std::size_t>(std::ranges::count_if(head, is_control));
    return controls >= std::max(fewest_controls, head.size() / least_share);
}

/// A stray carriage return within a line is only a blank.
bool ends_lines_with_returns(std::string_view head) {
    const auto is_bare_return = [](char sign, char next) { return sign == '\r' && next != '\n' && next != '\r'; };
    std::ptrdiff_t bare_returns = 0;
    for (std::size_t at = 1; at < head.size(); ++at) bare_returns += is_bare_return(head[at - 1], head[at]) ? 1 : 0;
    return bare_returns > 0 && bare_returns >= std::ranges::count(head, '\n');
}

}  // namespace

std::unique_ptr<ByteSource> open_transcoder(ByteSource& bytes, const std::string& name) {
    const std::string_view head = bytes.peek(text_probe_bytes);
    const auto* const marked =
        std::ranges::find_if(text_encodings, [&](const TextEncoding& known) { return head.starts_with(known.mark); });
    TextEncoding encoding = marked == text_encodings.end() ? TextEncoding{"", 1, false} : *marked;

    // UTF-16 without a mark shows in its first two characters, if they are ASCII.
    if (encoding.mark.empty() && head.size() >= 4) {
        const auto is_zero = [&](std::size_t at) { return head[at] == '\0'; };
        if (is_zero(0) == is_zero(2) && is_zero(1) == is_zero(3) && is_zero(0) != is_zero(1)) {
            encoding = {"", 2, is_zero(0)};
        }
    }

    if (encoding.unit_bytes == 1 && is_binary(head)) {
        refuse("{} is neither text nor a format that ktour reads; save it as plain text or CSV", name);
    }
    const bool is_plain = encoding.unit_bytes == 1 && !ends_lines_with_returns(head);
    bytes.drop(encoding.mark.size());
    return is_plain ? nullptr : std::make_unique<Transcoder>(bytes, encoding, name);
}

Character first_character(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.front());
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    if (length < 2 || length > 4 || length > text.size()) return {lead, 1};
    char32_t point = lead & (0x7fU >> length);
    for (const char next : text.substr(1, length - 1)) {
        if ((next & 0xc0) != 0x80) return {lead, 1};
        point = point << 6 | (next & 0x3f);
    }
    return point < 0x80 ? Character{lead, 1} : Character{point, length};
}

}  // namespace ktour
