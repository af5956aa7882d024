// The one stored form of a job's state. A checkpoint is a record; so is a shard's result, with nothing pending.
// docs/clusters.md describes the fields.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ktour/count.hpp"

namespace ktour {

struct Record {
    static constexpr unsigned format_version = 1;
    /// Far above what a record needs at 4,096 threads.
    static constexpr std::size_t max_bytes = std::size_t{256} << 20;

    /// What the record is about. Two records can be added, or one resumed, only if this is equal.
    struct Job {
        std::string verb;  ///< `count` or `list`.
        Question question;
        Breakdown by = Breakdown::none;
        Engine engine = Engine::search;
        /// The version of the plan and of the engine's split, which give `pending` and `shard` their meaning.
        std::string split;
        /// For a listing: the format, notation and limit, in words.
        std::string output;

        friend bool operator==(const Job&, const Job&) = default;
    };

    Job job;
    std::optional<Shard> shard;
    bool finished = false;
    /// The work still to do. Each piece is a term of the plan, followed by a prefix or by the number of a part.
    std::vector<std::vector<std::uint32_t>> pending;

    /// For a count: the total so far and the table so far, each times `divisor`. Only the sum over all the work of all
    /// shards is divisible, and a part of it may be negative.
    Count total;
    std::vector<TableEntry> table;
    Count divisor = 1;

    /// For a listing: the writer's state, as JSON text.
    std::string writer;

    /// What the work done so far took.
    double seconds = 0;
    std::uint64_t tasks = 0;
    std::uint64_t nodes = 0;
};

/// One line of JSON, with its checksum.
std::string record_to_text(const Record& record);

/// Throws Error, naming `source`, if the text is no record, is damaged, or has a later format version.
Record record_from_text(std::string_view text, std::string_view source);

[[noreturn]] void refuse_checksum(std::string_view source);

std::string_view engine_name(Engine engine);
std::string_view breakdown_name(Breakdown by);

/// The finished records of all the shards of one count, added up. Throws Error if the sums are not divisible, which
/// no complete set of sound records can cause.
CountResult add_records(const std::vector<Record>& records);

}  // namespace ktour
