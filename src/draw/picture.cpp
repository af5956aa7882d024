#include "draw/picture.hpp"

#include "base/fail.hpp"
#include "board/notation.hpp"

namespace ktour {

void check_drawable(const Board& board) {
    if (board.kind() != Board::Kind::rectangle)
        refuse("only a rectangle can be drawn, and this is a {}", board_in_words(board));
}

void put_picture(const Board& board, std::span<const CaptionedTour> tours, const PictureStyle& style,
                 const PutText& put) {
    check_drawable(board);
    if (style.kind == PictureKind::svg) return put_svg_picture(board, tours, style.numbers, put);
    for (const CaptionedTour& drawn : tours) {
        if (&drawn != tours.data()) put("\n");
        put_terminal_picture(board, drawn, style.kind == PictureKind::coloured_text, put);
    }
}

}  // namespace ktour
