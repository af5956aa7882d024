#include "draw/picture.hpp"

namespace ktour {

void put_picture(const Board& board, std::span<const CaptionedTour> tours, const PictureStyle& style,
                 const PutText& put) {
    if (style.kind == PictureKind::svg) return put_svg_picture(board, tours, style.numbers, put);
    for (const CaptionedTour& drawn : tours) {
        if (&drawn != tours.data()) put("\n");
        put_terminal_picture(board, drawn, style.kind == PictureKind::coloured_text, put);
    }
}

}  // namespace ktour
