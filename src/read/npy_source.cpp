// People save tours as rows of indices, as grids and as pairs, one tour or many. Written out as text, an array is one
// of the layouts that the survey knows, so only our own kind of array has a path of its own.
#include <algorithm>
#include <cstring>

#include "base/fail.hpp"
#include "base/words.hpp"
#include "read/limits.hpp"
#include "read/line_decoder.hpp"
#include "read/npy_array.hpp"
#include "read/survey.hpp"
#include "read/tour_source.hpp"

namespace ktour::reading {
namespace {

class NpySource : public TourSource {
public:
    NpySource(ByteSource& bytes, Clues clues)
        : clues_(std::move(clues)),
          array_(bytes, clues_.name),
          values_(&bytes),
          findings_(examine()),
          rules_(findings_.question) {}

    const Rules& rules() const override { return rules_; }
    std::string assumptions() const override { return findings_.assumptions; }

    std::optional<std::uint64_t> total() const override {
        return is_one_tour_an_item() ? std::optional(array_.items) : std::nullopt;
    }

    void want(std::uint64_t begin, std::uint64_t) override { wanted_ = is_one_tour_an_item() ? begin : 0; }

    bool read(RawBlock& raw) override {
        do {
            raw.bytes.clear();
            if (items_read_ == array_.items) {
                if (values_->peek(1).empty()) return false;
                refuse("{} goes on after the {} rows that its NumPy header announces; save the array again",
                       clues_.name, array_.items);
            }
            const bool is_piecemeal = is_one_tour_an_item();
            const std::uint64_t count =
                std::min(array_.items - items_read_, is_piecemeal ? items_in(block_bytes) : array_.items);
            if (values_->read(raw.bytes, checked_bytes(count, max_tour_bytes)) < count * array_.item_bytes)
                refuse_cut();
            if (is_piecemeal) raw.place = {items_read_, count};
            items_read_ += count;
        } while (items_read_ <= wanted_);
        return true;
    }

    void decode(ReadBlock& block) const override {
        if (!decode_plain(block)) decode_text(array_.as_text(block.raw.bytes), findings_.reading, rules_, block);
        for (BadTour& bad : block.bad) bad.line = 0;
    }

private:
    std::uint64_t items_in(std::size_t bytes) const { return std::max<std::uint64_t>(bytes / array_.item_bytes, 1); }

    /// The size of items that must be held all at once.
    std::size_t checked_bytes(std::uint64_t items, std::size_t limit) const {
        if (items > items_in(limit)) {
            refuse(
                "{} would have to be read whole, and is larger than the limit of {} for that; save it as tours by "
                "steps, through numpy.ascontiguousarray",
                clues_.name, describe_bytes(static_cast<double>(limit)));
        }
        return items * array_.item_bytes;
    }

    [[noreturn]] void refuse_cut() const {
        refuse("{} is cut short: its NumPy header announces {} rows; copy it or make it again", clues_.name,
               array_.items);
    }

    Findings examine() {
        if (array_.fortran_order) {
            const std::size_t size = checked_bytes(array_.items, max_document_bytes);
            const std::string_view stored = values_->peek(size + 1);
            if (stored.size() < size) refuse_cut();
            reordered_ = array_.in_c_order(stored.substr(0, size)).append(stored.substr(size));
            values_ = &reordered_source_.emplace(reordered_);
        }
        clues_.suggests_indices = array_.shape.size() < 3;
        clues_.every_line = false;
        constexpr std::size_t first_sample_bytes = block_bytes / 16;  // a value takes several bytes as text
        for (std::uint64_t items = items_in(first_sample_bytes);; items *= 4) {
            items = std::min(items, array_.items);
            const std::string_view values = values_->peek(checked_bytes(items, max_tour_bytes));
            if (values.size() < items * array_.item_bytes) refuse_cut();
            if (auto findings = survey({array_.as_text(values), items == array_.items}, clues_)) {
                findings->reading.every_line = findings->reading.grouping == Grouping::line && array_.shape.size() < 3;
                return std::move(*findings);
            }
        }
    }

    bool is_one_tour_an_item() const {
        const Reading& reading = findings_.reading;
        if (array_.shape.size() < 3) return reading.grouping == Grouping::line;
        return reading.grouping == Grouping::paragraph && reading.header_lines == 0 && !reading.column_labels &&
               (reading.form != Form::grid || array_.shape[1] == rules_.board.rows());
    }

    /// True if the block is rows of indices that are all valid tours.
    bool decode_plain(ReadBlock& block) const {
        const Reading& reading = findings_.reading;
        const std::size_t length = rules_.board.size();
        if (array_.kind == 'f' || array_.big_endian || reading.form != Form::indices || reading.base != 0 ||
            reading.grouping != Grouping::line || reading.left_labels || array_.shape.back() != length) {
            return false;
        }
        Checker checker(rules_);
        std::vector<Square> tour(length);
        const bool is_signed = array_.kind == 'i';
        const auto take_all = [&]<class Value>(Value) {
            for (std::string_view rest = block.raw.bytes; !rest.empty(); rest.remove_prefix(length * sizeof(Value))) {
                Value all_bits = 0;
                for (std::size_t step = 0; step < length; ++step) {
                    Value value = 0;
                    std::memcpy(&value, rest.data() + step * sizeof(Value), sizeof(Value));
                    all_bits |= value;
                    tour[step] = static_cast<Square>(value);
                }
                const bool has_negative = is_signed && static_cast<std::make_signed_t<Value>>(all_bits) < 0;
                if (has_negative || all_bits != static_cast<Square>(all_bits) || !checker.is_valid(tour)) {
                    block.valid.truncate(0);
                    return false;
                }
                block.valid.push_back(tour);
            }
            return true;
        };
        switch (array_.value_bytes) {
            case 1: return take_all(std::uint8_t{});
            case 2: return take_all(std::uint16_t{});
            case 4: return take_all(std::uint32_t{});
            default: return take_all(std::uint64_t{});
        }
    }

    Clues clues_;
    NpyArray array_;
    ByteSource* values_;
    std::string reordered_;
    std::optional<MemorySource> reordered_source_;
    Findings findings_;
    Rules rules_;
    std::uint64_t items_read_ = 0;
    std::uint64_t wanted_ = 0;
};

}  // namespace

bool looks_like_npy(std::string_view start) { return start.starts_with("\x93NUMPY"); }

std::unique_ptr<TourSource> open_npy(ByteSource& bytes, Clues clues) {
    return std::make_unique<NpySource>(bytes, std::move(clues));
}

}  // namespace ktour::reading
