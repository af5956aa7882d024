#include "cli/input_options.hpp"

#include "cli/shared_options.hpp"

namespace ktour::cli {

OptionGroup input_options() {
    return {"Input",
            {{"board", "BOARD",
              "The board, as ROWSxCOLS or a board file. By default the manifest or the first tour gives it."},
             {"from", "squares|grid|indices|pairs", "What the text holds. By default its content shows that."},
             {"base", "0|1", "What its numbers count from."},
             {"no-manifest", "", "Do not use FILE.json, the manifest beside the file."}}};
}

Input input_of(const Arguments& arguments) {
    Input input{.path = arguments.operands().front(),
                .form = arguments.choice<Form>("from"),
                .base = arguments.choice<unsigned>("base"),
                .use_manifest = !arguments.has("no-manifest")};
    if (arguments.has("board") || arguments.has("graph")) {
        const std::string board = arguments.text("board").value_or("");
        if (arguments.text("graph").value_or(board) == "-" && input.path == "-")
            refuse("the board and the tours cannot both come from standard input; put one in a file");
        input.question = read_board(arguments, board);
    }
    return with_words(std::move(input), question_words(arguments));
}

}  // namespace ktour::cli
