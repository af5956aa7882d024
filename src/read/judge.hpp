#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "board/check.hpp"
#include "read/reading.hpp"
#include "read/text_scanner.hpp"

namespace ktour::reading {

/// Puts written tours on a board, and checks them. Each thread needs its own.
class Judge {
public:
    Judge(const Rules& rules, const Reading& reading);

    Verdict judge(const WrittenTour& tour);

    /// The fast way for a line as we write it: true if it is one and holds a valid tour. False says nothing.
    bool accepts_plain_line(std::string_view line);

    /// The last tour, or as much of it as could be placed.
    std::span<const Square> squares() const { return squares_; }

private:
    /// Why the text gives no next square.
    struct Flaw {
        Fault fault;
        std::string why;
    };

    std::optional<Flaw> place_list(const WrittenTour& tour);
    std::optional<Flaw> place_grid(const WrittenTour& tour);
    std::optional<Flaw> gather_cells(const WrittenTour& tour);
    void drop_restated_squares();
    bool parse_plain_squares(std::string_view line);
    bool parse_plain_numbers(std::string_view line);

    const Board& board_;
    Reading reading_;
    Checker checker_;
    std::vector<Square> squares_;

    struct NumberedCell {
        std::int32_t number;
        Square square;
    };
    std::vector<NumberedCell> cells_;
};

}  // namespace ktour::reading
