#include <algorithm>

#include "base/fail.hpp"
#include "base/words.hpp"
#include "files/unicode.hpp"
#include "read/json_tours.hpp"
#include "read/limits.hpp"
#include "read/line_decoder.hpp"
#include "read/named_columns.hpp"
#include "read/survey.hpp"
#include "read/tour_source.hpp"

namespace ktour::reading {
namespace {

/// A sample or a block that holds no whole tour grows by this factor, so the attempts cost little more than the last.
constexpr std::size_t text_growth = 4;

/// The text up to its last line end.
std::string_view whole_lines(std::string_view text) { return text.substr(0, text.rfind('\n') + 1); }

class TextSource : public TourSource {
public:
    TextSource(ByteSource& bytes, Clues clues)
        : clues_(std::move(clues)),
          transcoder_(open_transcoder(bytes, clues_.name)),
          text_(transcoder_ ? transcoder_.get() : &bytes),
          findings_(examine()),
          rules_(findings_.question) {}

    const Rules& rules() const override { return rules_; }
    std::string assumptions() const override { return findings_.assumptions; }

    bool read(RawBlock& raw) override {
        raw.bytes.assign(carried_);
        raw.offset = offset_;
        std::size_t end = 0;
        for (std::size_t wanted = carried_.size() + block_bytes;; wanted = grown(wanted, raw.bytes)) {
            text_->read(raw.bytes, wanted - raw.bytes.size());
            const bool is_last = raw.bytes.size() < wanted;
            end = is_last ? raw.bytes.size() : end_of_last_tour(whole_lines(raw.bytes));
            if (is_last || end > 0) break;
        }
        carried_.assign(raw.bytes, end);
        raw.bytes.resize(end);
        offset_ += end;
        return end > 0;
    }

    void decode(ReadBlock& block) const override {
        const Reading reading = reading_at(block.raw.offset);
        if (is_json_) {
            decode_json_lines(block.raw.bytes, reading, rules_, clues_.every_line, block);
        } else {
            decode_text(block.raw.bytes, reading, rules_, block);
        }
        const std::uint64_t dropped = block.raw.offset == 0 ? dropped_lines_ : 0;
        for (BadTour& bad : block.bad) bad.line = document_source_ ? 0 : bad.line + dropped;
        block.lines += dropped;
        block.skipped.first += dropped;
        if (dropped > 1) block.skipped = {above_header_.count + block.skipped.count, 1, above_header_.first_text};
    }

private:
    Findings examine() {
        unfold_json();
        // The first of many answers may be anything, so it does not speak for the others.
        is_json_ = (clues_.every_line ? is_mostly_json : opens_json_object)(text_->peek(block_bytes));
        if (!is_json_) follow_table_header();
        for (std::size_t wanted = block_bytes;;) {
            const std::string_view head = text_->peek(wanted);
            Sample sample{head.size() < wanted ? head : whole_lines(head), head.size() < wanted};
            if (!sample.text.empty() || sample.is_whole) {
                std::string converted;
                if (is_json_) sample = {converted = json_tours_as_text(sample.text, clues_), true};
                if (auto findings = survey(sample, clues_)) return std::move(*findings);
            }
            wanted = grown(wanted, head);
        }
    }

    /// The next size to try for text that holds no whole tour yet.
    std::size_t grown(std::size_t size, std::string_view text) const {
        if (size <= max_tour_bytes) return std::min(size * text_growth, max_tour_bytes + 1);
        if (whole_lines(text).size() < block_bytes) refuse_long_line(clues_.name);
        refuse("{} goes on for more than the limit of {} without the end of a tour; check that it holds tours",
               clues_.name, describe_bytes(max_tour_bytes));
    }

    /// A JSON document says by its brackets where tours end, not by its lines.
    void unfold_json() {
        const std::string_view head = trim(text_->peek(block_bytes));
        const std::string_view first_line = trim(head.substr(0, head.find('\n')));
        const bool is_whole_line = std::ranges::count(first_line, '[') == std::ranges::count(first_line, ']') &&
                                   std::ranges::count(first_line, '{') == std::ranges::count(first_line, '}');
        const bool is_list = head.starts_with('[') && (!is_whole_line || (first_line == head && !clues_.every_line));
        if (!is_list && !(head.starts_with('{') && opens_json_object(head) && !is_whole_line)) return;

        const std::string_view whole = text_->peek(max_document_bytes + 1);
        if (whole.size() > max_document_bytes && (!is_list || opens_json_object(head.substr(1))) &&
            first_line.size() < block_bytes / 2) {
            refuse(
                "{} is JSON spread over lines, and larger than the limit of {} for that; write one tour a line, as "
                "`jq -c` does",
                clues_.name, describe_bytes(max_document_bytes));
        }
        auto lines = whole.size() > max_document_bytes ? std::nullopt : json_as_lines(whole);
        if (!lines) return;
        document_ = std::move(*lines);
        text_ = &document_source_.emplace(document_);
    }

    void follow_table_header() {
        std::optional<TableHeader> header = find_table_header(*text_);
        if (!header || (clues_.every_line && header->line > 1)) return;
        const std::string_view head = text_->peek(header->end);
        if (header->line > 1)
            above_header_ = {header->line - 1, 1, quote(trim(head.substr(0, head.find('\n'))), shown_title_bytes)};
        dropped_lines_ = header->line;
        text_->drop(header->end);
        const std::optional<Form> form = header->form;
        picker_ = pick_columns(*text_, std::move(*header), clues_.name);
        if (picker_) text_ = picker_.get();

        const std::string_view rows = text_->peek(block_bytes);
        const auto first =
            std::ranges::find_if(rows, [](char sign) { return is_ascii_letter(sign) || is_ascii_digit(sign); });
        const bool holds_names = rows.end() - first > 1 && is_ascii_letter(first[0]) && is_ascii_digit(first[1]);
        if (holds_names || !form) return;
        clues_.suggests_indices = form == Form::indices;
        if (!clues_.form) clues_.form = form;
    }

    Reading reading_at(std::uint64_t offset) const {
        Reading reading = findings_.reading;
        if (offset > 0) reading.header_lines = 0;
        reading.is_past_first_tour = offset > 0;
        return reading;
    }

    /// Where a block may end, or 0.
    std::size_t end_of_last_tour(std::string_view lines) const {
        const Reading reading = reading_at(offset_);
        if (reading.grouping == Grouping::line) return lines.size();
        if (reading.grouping == Grouping::paragraph && reading.header_lines == 0) {
            const std::size_t gap = lines.rfind(lines.ends_with("\r\n") ? "\n\r\n" : "\n\n");
            if (gap != std::string_view::npos) return gap + 1;
        }
        // Without an empty line to cut at, only reading tells where a tour ends.
        TextScanner scanner(lines, reading, &rules_.board);
        WrittenTour written;
        std::size_t end = 0;
        while (scanner.next(written) && written.is_closed) end = scanner.offset();
        return written.rows() == 0 ? lines.size() : end;
    }

    Clues clues_;
    std::unique_ptr<ByteSource> transcoder_;
    ByteSource* text_;
    std::string document_;
    std::optional<MemorySource> document_source_;
    bool is_json_ = false;
    std::uint64_t dropped_lines_ = 0;  // a table's header, and what stood above it
    SkippedLines above_header_;
    std::unique_ptr<ByteSource> picker_;
    Findings findings_;
    Rules rules_;
    std::string carried_;  // the beginning of a tour that the last block had no room for
    std::uint64_t offset_ = 0;
};

}  // namespace

std::unique_ptr<TourSource> open_text(ByteSource& bytes, Clues clues) {
    return std::make_unique<TextSource>(bytes, std::move(clues));
}

}  // namespace ktour::reading
