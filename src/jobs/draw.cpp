#include "ktour/draw.hpp"

#include "base/fail.hpp"
#include "base/words.hpp"
#include "board/check.hpp"
#include "draw/picture.hpp"
#include "ktour/find.hpp"
#include "read/tour_reader.hpp"
#include "run/resources.hpp"
#include "run/run.hpp"
#include "stream/read_tours.hpp"

namespace ktour {
namespace {

/// A picture is made in memory, at up to a hundred bytes a square. Any tour that find() gives can be drawn.
void check_picture_size(const Board& board, std::uint64_t tours) {
    if (tours * board.frame_size() <= max_find_size) return;
    refuse("a picture holds at most {} squares; {}", with_commas(std::to_string(max_find_size)),
           tours == 1 ? "this board has more" : fmt::format("give `limit={}` or less", tours - 1));
}

}  // namespace

std::string draw(const Board& board, std::span<const Square> tour, const PictureStyle& style) {
    check_picture_size(board, 1);
    const Verdict verdict = check_tour(Rules({board}), tour);
    if (!verdict.valid()) refuse("only a tour can be drawn, and this is none: {}", verdict.explanation);
    const CaptionedTour drawn{{tour.begin(), tour.end()}};
    std::string text;
    put_picture(board, {&drawn, 1}, style, [&](std::string_view piece) { text += piece; });
    return text;
}

std::string draw(const Input& input, const DrawOptions& options) {
    if (options.limit == 0) refuse("a picture needs a tour; give a limit of 1 or more");
    Run run(options.run);
    TourReader reader(input, settings_for(run, {.skip = options.skip, .limit = options.limit}));
    const Board& board = reader.rules().board;
    std::vector<CaptionedTour> tours;
    for (std::vector<Square> tour; reader.next(tour);) {
        check_picture_size(board, tours.size() + 1);
        tours.push_back({tour, options.limit > 1 ? fmt::format("tour {}", options.skip + tours.size() + 1) : ""});
    }
    if (tours.empty() && options.skip == 0) refuse("{} has no tour to draw", reader.name());
    if (tours.empty()) refuse("{} has no tour after the first {}; lower `skip`", reader.name(), options.skip);
    std::string text;
    put_picture(board, tours, options.style, [&](std::string_view piece) {
        run.throw_if_stopping();
        // A string that grows is there twice for a moment.
        if (2 * (text.size() + piece.size()) > spare_memory(run.memory(), 1)) {
            refuse(
                "this picture is too large for the {} of memory that it may use; draw fewer tours, or leave out "
                "`numbers`",
                describe_bytes(static_cast<double>(run.memory())));
        }
        text += piece;
    });
    return text;
}

}  // namespace ktour
