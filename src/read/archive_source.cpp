#include <algorithm>

#include "board/check.hpp"
#include "read/tour_source.hpp"

namespace ktour::reading {
namespace {

class ArchiveTours : public TourSource {
public:
    ArchiveTours(std::unique_ptr<ArchiveReader> archive, Given given)
        : TourSource(std::move(given)), archive_(std::move(archive)) {
        rules_.emplace(given_.question_on(archive_->question().board));
    }

    std::optional<std::uint64_t> total() const override { return archive_->total(); }

    std::uint64_t block_memory() const override {
        const std::size_t square_bytes = TourBatch(rules().board).square_bytes();
        constexpr std::uint64_t scratch_bytes_a_square = 24;  // of the decoder and the checker
        return archive_->block_memory(square_bytes) + scratch_bytes_a_square * rules().board.frame_size();
    }

    void want(std::uint64_t begin, std::uint64_t end) override {
        archive_->skip_to(begin);
        begin_ = begin;
        end_ = end;
    }

    bool read(RawBlock& raw) override {
        auto stored = archive_->next();
        if (stored) raw = {std::move(stored->frame), stored->offset, RawBlock::Place{stored->first, stored->tours}};
        return stored.has_value();
    }

    /// The code can only spell legal tours, but a verdict should not rest on the decoder alone, and the question may
    /// ask for more.
    void decode(ReadBlock& block) const override {
        RawBlock& raw = block.raw;
        const ArchiveBlock stored{raw.place->first, raw.place->tours, raw.offset, std::move(raw.bytes)};
        const std::uint64_t first = std::clamp(begin_, stored.first, stored.first + stored.tours);
        raw.place = {first, std::clamp(end_, first, stored.first + stored.tours) - first};
        TourBatch tours = archive_->decode(stored, {first - stored.first, raw.place->tours});
        Checker checker(rules());
        std::vector<Square> tour;
        const auto keep_until = [&](std::size_t end) {
            if (end > block.size()) block.valid.append(tours, block.size(), end - block.size());
        };
        tours.with_cells([&](const auto& cells) {
            for (std::size_t at = 0; at * tours.length() < cells.size(); ++at) {
                if (checker.is_valid(std::span(cells).subspan(at * tours.length(), tours.length()))) continue;
                keep_until(at);
                tours.get(at, tour);
                block.apart.push_back({at, 0, checker.check(tour)});
            }
        });
        if (block.apart.empty()) {
            block.valid = std::move(tours);
        } else {
            keep_until(tours.size());
        }
    }

private:
    std::unique_ptr<ArchiveReader> archive_;
    std::uint64_t begin_ = 0;
    std::uint64_t end_ = 0;
};

}  // namespace

std::unique_ptr<TourSource> open_archive(std::unique_ptr<ArchiveReader> archive, Given given) {
    return std::make_unique<ArchiveTours>(std::move(archive), std::move(given));
}

}  // namespace ktour::reading
