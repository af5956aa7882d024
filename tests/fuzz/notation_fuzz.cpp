// What is typed on the command line. The first byte chooses the parser.
#include "harness.hpp"

#include "board/notation.hpp"
#include "ktour/number.hpp"

void ktour::fuzz::try_input(std::string_view bytes) {
    const Board board(5, 30);
    switch (take_choice(bytes) % 8) {
        case 0:
            for (const Square square : parse_squares(board, bytes))
                require(square < board.frame_size(), "off the board");
            break;
        case 1: parse_moves(board, bytes); break;
        case 2: parse_board_size(bytes); break;
        case 3: parse_bytes(bytes); break;
        case 4: require(parse_duration(bytes).count() >= 0, "a time that is negative or no number"); break;
        case 5: require(Piece::parse(Piece::parse(bytes).name()) == Piece::parse(bytes), "a piece's name"); break;
        case 6: require(board.square(board.name(board.square(bytes))) == board.square(bytes), "a square's name"); break;
        default: require(Count::parse(Count::parse(bytes).to_string()) == Count::parse(bytes), "a count's digits");
    }
}
