#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "board/rules.hpp"
#include "files/byte_source.hpp"
#include "formats/archive_reader.hpp"
#include "read/clues.hpp"
#include "read/tour_reader.hpp"

namespace ktour::reading {

/// The part of a TourReader that knows the format.
class TourSource {
public:
    virtual ~TourSource() = default;

    virtual const Rules& rules() const = 0;
    /// A sentence that names what was assumed, or nothing.
    virtual std::string assumptions() const { return {}; }
    /// The number of tours, if the format states it.
    virtual std::optional<std::uint64_t> total() const { return std::nullopt; }

    /// About the most memory that a block takes while it is decoded.
    virtual std::uint64_t block_memory() const {
        // Of a large tour, that is its text, its tokens, its squares and the checker's notes.
        constexpr std::uint64_t bytes_a_square = 64;
        constexpr std::uint64_t small_tours_bytes = 2 << 20;
        return small_tours_bytes + bytes_a_square * rules().board.frame_size();
    }

    /// Lets the source leave out tours before `begin` and from `end` on, where that saves time.
    virtual void want(std::uint64_t /*begin*/, std::uint64_t /*end*/) {}
    /// Sets the block's `raw`, or returns false at the end.
    virtual bool read(RawBlock& raw) = 0;
    /// Fills in the rest of a block that has been emptied.
    virtual void decode(ReadBlock& block) const = 0;
};

// The bytes must outlive the source.

std::unique_ptr<TourSource> open_text(ByteSource& bytes, Clues clues);

bool looks_like_npy(std::string_view start);
std::unique_ptr<TourSource> open_npy(ByteSource& bytes, Clues clues);

std::unique_ptr<TourSource> open_archive(std::unique_ptr<ArchiveReader> archive, const Question& question);

}  // namespace ktour::reading
