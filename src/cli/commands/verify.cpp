#include "ktour/verify.hpp"

#include <fmt/compile.h>

#include <chrono>
#include <filesystem>
#include <iterator>

#include "base/words.hpp"
#include "cli/console.hpp"
#include "cli/input_options.hpp"
#include "cli/shared_options.hpp"
#include "formats/manifest.hpp"
#include "formats/question_json.hpp"

namespace ktour::cli {
namespace {

/// Reports are printed in pieces of about this size, since a write for each of millions would take longer than the
/// check.
constexpr std::size_t report_piece_bytes = 64 << 10;

void add_report_line(std::string& text, const TourReport& tour) {
    fmt::format_to(std::back_inserter(text), "tour {}{}: {} [{}]\n", tour.number,
                   tour.line > 0 ? fmt::format(" (line {})", tour.line) : "", tour.verdict.explanation,
                   fault_name(tour.verdict.fault));
}

void add_report_json(std::string& text, const TourReport& tour) {
    const Verdict& verdict = tour.verdict;
    const auto out = std::back_inserter(text);
    if (verdict.valid()) {
        fmt::format_to(out, FMT_COMPILE("{{\"n\":{},\"valid\":true,\"legal_steps\":{},\"reason\":null}}\n"),
                       tour.number, verdict.legal_steps);
        return;
    }
    fmt::format_to(out, R"({{"n":{},"valid":false,"legal_steps":{},"reason":"{}")", tour.number, verdict.legal_steps,
                   fault_name(verdict.fault));
    if (tour.line > 0) fmt::format_to(out, R"(,"line":{})", tour.line);
    if (tour.repeats) fmt::format_to(out, R"(,"repeats":{})", *tour.repeats);
    text += R"(,"message":")";
    for (const char sign : verdict.explanation) {  // it is valid UTF-8 without control characters
        if (sign == '"' || sign == '\\') text += '\\';
        text += sign;
    }
    text += "\"}\n";
}

/// Whether neither an option nor a record said what the board or the piece is.
bool question_was_guessed(const Arguments& arguments) {
    const std::string& path = arguments.operands().front();
    std::error_code error;
    const bool has_manifest = !arguments.has("no-manifest") && std::filesystem::exists(manifest_path(path), error);
    return !arguments.has("piece") && !arguments.has("board") && !has_manifest && !path.ends_with(".tours");
}

int run_verify(const Arguments& arguments) {
    const auto began = std::chrono::steady_clock::now();
    Console console(arguments);
    const bool as_json = arguments.has("json");
    std::string text;
    const auto flush = [&] {
        console.clear_bar();
        print(std::exchange(text, {}));
    };
    const auto on_report = [&](const TourReport& tour) {
        (as_json ? add_report_json : add_report_line)(text, tour);
        if (text.size() >= report_piece_bytes) flush();
    };

    const VerifyOptions options{console.run(arguments), arguments.has("unique"), on_report, as_json};
    const VerifyResult result = [&] {
        try {
            return verify(input_of(arguments), options);
        } catch (const Error& error) {
            if (error.kind() == Error::Kind::bad_input) flush();  // the verdicts before the damage stand
            throw;
        }
    }();
    const std::string totals = fmt::format("{} valid, {} invalid", result.valid, result.invalid);
    if (!as_json) text += totals + '\n';
    flush();
    const Seconds elapsed = std::chrono::steady_clock::now() - began;
    console.say(fmt::format("Checked as {} in {}{}.", describe_tours(result.question),
                            describe_seconds(elapsed.count()), as_json ? ": " + totals : ""));
    if (result.valid == 0 && result.invalid > 0 && question_was_guessed(arguments)) {
        console.say("If the tours are of another piece or board, give --piece or --board.");
    }
    return result.invalid == 0 ? 0 : 1;
}

}  // namespace

Command verify_command() {
    const std::vector<Option> report = {
        {"unique", "", "A tour is also invalid if it repeats an earlier one, or another member of its class."},
        {"json", "", "Print one object for each tour, with n, valid, legal_steps and reason."}};
    return {
        "verify",
        "FILE",
        "Check the tours in a file",
        "Prints a line for each bad tour, with its first bad step and why, then the totals. The exit code is 1 if any "
        "tour is bad. FILE may be in any format that ktour writes, or a grid or list as people type them; - is "
        "standard input. The manifest beside it gives the question, below any options. With both --board and --from, "
        "every line gets a verdict, an empty or unreadable one too.",
        {input_options(), question_options(), {"Report", report}, run_options()},
        {{"verify tours.txt.zst --unique", "Check a listing against its manifest, and for repeats."},
         {"verify answer.txt --board puzzle.board", "Check the solution of a puzzle."},
         {"verify guesses.txt --board 8x8 --from squares --json", "Score a model's output, line by line."}},
        run_verify};
}

}  // namespace ktour::cli
