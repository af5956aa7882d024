#include "read/line_decoder.hpp"

namespace ktour::reading {

void add_tour(ReadBlock& block, const Judge& judge, Verdict verdict, std::uint64_t line) {
    if (verdict.valid()) {
        block.valid.push_back(judge.squares());
    } else {
        block.bad.push_back({block.size(), line, std::move(verdict)});
    }
}

void decode_text(std::string_view text, const Reading& reading, const Rules& rules, ReadBlock& block) {
    Judge judge(rules, reading);
    TextScanner scanner(text, reading, &rules.board);
    WrittenTour written;
    while (!scanner.at_end()) {
        if (judge.accepts_plain_line(scanner.peek_line())) {
            block.valid.push_back(judge.squares());
            scanner.pass_tour();
        } else if (scanner.next(written)) {
            add_tour(block, judge, judge.judge(written), written.line);
        }
    }
    block.lines = scanner.lines();
    block.skipped = scanner.skipped();
}

}  // namespace ktour::reading
