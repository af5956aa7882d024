// Tours as text. The first byte chooses the options.
#include "harness.hpp"

void ktour::fuzz::try_input(std::string_view bytes) {
    const unsigned choice = take_choice(bytes);
    const auto has = [&](unsigned bit) { return (choice >> bit & 1) != 0; };
    Input input;
    if (has(0)) input.question = Question{Board(3, 4)};
    if (has(0) && has(1)) input.question->board.remove(5);
    if (has(2)) input.amend = [](Question& question) { question.board.set_piece(Piece::parse("king")); };
    if (has(3)) input.form = static_cast<Form>(choice >> 6);
    if (has(4)) input.base = has(1) ? 1 : 0;
    if (has(5)) input.hole_chars = has(1) ? " " : "-";
    read_and_check(bytes, input);
}
