#include <algorithm>

#include "base/fail.hpp"
#include "base/words.hpp"
#include "ktour/board.hpp"

namespace ktour {
namespace {

struct NamedLeaper {
    std::string_view name;
    std::uint32_t a;
    std::uint32_t b;
};

constexpr std::array<NamedLeaper, 5> named_leapers = {
    {{"knight", 1, 2}, {"wazir", 0, 1}, {"camel", 1, 3}, {"zebra", 2, 3}, {"giraffe", 1, 4}}};

void check_reach(std::uint64_t a, std::uint64_t b) {
    if (a == 0 && b == 0) refuse("the piece 0,0 cannot move; give a leap such as 1,2");
    if (std::max(a, b) > Board::max_frame_size) {
        refuse("the piece leaps further than any board reaches; the limit is {}", Board::max_frame_size);
    }
}

}  // namespace

Piece::Piece() : Piece(1, 2) {}

Piece::Piece(std::uint32_t a, std::uint32_t b) {
    check_reach(a, b);
    for (const int one : {-static_cast<int>(a), static_cast<int>(a)}) {
        for (const int other : {-static_cast<int>(b), static_cast<int>(b)}) {
            leaps_.push_back({one, other});
            leaps_.push_back({other, one});
        }
    }
    std::sort(leaps_.begin(), leaps_.end());
    leaps_.erase(std::unique(leaps_.begin(), leaps_.end()), leaps_.end());
}

Piece Piece::parse(std::string_view text) {
    const std::string name = lower_case(trim(text));
    if (name == "king") {
        Piece king;
        king.leaps_ = {{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 1}, {1, -1}, {1, 0}, {1, 1}};
        return king;
    }
    for (const NamedLeaper& leaper : named_leapers) {
        if (leaper.name == name) return {leaper.a, leaper.b};
    }
    const auto sides = split(name, ",");
    const auto a = parse_digits(trim(sides.front()));
    const auto b = parse_digits(trim(sides.back()));
    if (sides.size() != 2 || !a || !b) {
        refuse("{} is not a piece; give knight, wazir, king, camel, zebra, giraffe, or a leap such as 1,2",
               quote(text));
    }
    check_reach(*a, *b);
    return {static_cast<std::uint32_t>(*a), static_cast<std::uint32_t>(*b)};
}

std::string Piece::name() const {
    if (*this == parse("king")) return "king";
    for (const NamedLeaper& leaper : named_leapers) {
        if (*this == Piece(leaper.a, leaper.b)) return std::string(leaper.name);
    }
    return fmt::format("{},{}", leaps_.back().cols, leaps_.back().rows);
}

}  // namespace ktour
