#include "ktour/list.hpp"

#include <functional>
#include <nlohmann/json.hpp>

#include "base/fail.hpp"
#include "base/refusal.hpp"
#include "base/words.hpp"
#include "files/output_file.hpp"
#include "jobs/count.hpp"
#include "ledger/checkpoint.hpp"
#include "plan/listing.hpp"
#include "run/limits.hpp"
#include "run/shard.hpp"
#include "stream/tour_writer.hpp"

namespace ktour {
namespace {

void check_list_options(const Output& output, const ListOptions& options) {
    if (options.shard) check_shard(*options.shard);
    if (options.shard && options.limit) refuse("`limit` and `shard` do not go together; give only one");
    if ((options.shard || options.checkpoint) && is_direct_output(output.path)) {
        refuse("{} needs a regular file to write to; name one with `output`",
               options.shard ? "`shard`" : "`checkpoint`");
    }
    if (!options.checkpoint) return;
    for (const std::string& path : {output.path, manifest_path(output.path), OutputFile::part_path(output.path)}) {
        check_names_differ(*options.checkpoint, path);
    }
}

/// The time and the file for a listing of `tours` tours.
Estimate listing_estimate(const Question& question, const Output& output, const ListOptions& options,
                          const plan::Listing::Forecast& forecast, const Run& run) {
    // Encoding, compressing, hashing and writing, measured on 6x6.
    constexpr double seconds_per_plain_byte = 1.5e-9;
    constexpr double gzip_slowdown = 8;
    constexpr double writer_bytes_per_thread = 16 << 20;

    const double share = options.shard ? 1.0 / options.shard->count : 1.0;
    const double tours = forecast.tours * share;
    const Encoding encoding = encoding_of(output);
    const Encoding plain{encoding.format == Format::tours ? Format::npy : encoding.format, Compression::none,
                         encoding.notation};
    const double writing = predicted_bytes(question.board, plain, tours, true) * seconds_per_plain_byte *
                           (encoding.compression == Compression::gzip ? gzip_slowdown : 1);
    return {.tours = tours,
            .seconds = Seconds((forecast.seconds * share + writing) / run.threads()),
            .memory_bytes =
                std::min(forecast.bytes + writer_bytes_per_thread * run.threads(), static_cast<double>(run.memory())),
            .output_bytes = predicted_bytes(question.board, encoding, tours, true),
            .threads = run.threads()};
}

/// The count's estimate of the tours takes longer than the search's, and is the better one.
Estimate careful_estimate(const Question& question, const Output& output, const ListOptions& options,
                          plan::Listing::Forecast forecast, Run& run) {
    const auto tours = estimate_count(question, {}, run).tours;
    if (tours) forecast.tours = options.limit ? std::min(*tours, static_cast<double>(*options.limit)) : *tours;
    Estimate estimate = listing_estimate(question, output, options, forecast, run);
    if (!tours && forecast.tours == 0) estimate.tours = estimate.output_bytes = std::nullopt;
    return estimate;
}

/// Refuses a listing to a file that fails by the quick forecast and then by the `careful` one, with the latter's
/// figures.
void check_listing_feasible(const Estimate& quick, const std::function<Estimate()>& careful, const Output& output,
                            const Run& run) {
    const auto check = [&](const Estimate& estimate) {
        constexpr std::string_view remedy =
            "take the first tours with `limit=N`, random ones with `sample()`, or their number with `count()`";
        check_disk(run, output.path, estimate.output_bytes.value_or(0), remedy);
        check_time(run, estimate.seconds.count(), remedy);
    };
    if (!refusal_of([&] { check(quick); }).empty()) check(careful());
}

/// The number of tours, for a header that comes before them in a pipe.
std::uint64_t tours_ahead(const Rules& rules, const ListOptions& options, Run& run) {
    if (options.limit) return plan::Listing(rules, run, options.limit).count_all();
    const auto total = count(rules.question(), {}, run).count.to_uint64();
    if (!total) refuse("an npy header cannot hold this many tours; add `limit=N`");
    return *total;
}

/// All that decides a listing's bytes, besides the question.
std::string output_in_words(const Output& output, const ListOptions& options) {
    const Encoding encoding = encoding_of(output);
    return fmt::format("format {}, notation {}, compression {}, limit {}", format_name(encoding.format),
                       notation_words[static_cast<std::size_t>(encoding.notation)],
                       compression_words[static_cast<std::size_t>(encoding.compression)],
                       options.limit ? std::to_string(*options.limit) : "none");
}

}  // namespace

ListResult list(const Question& question, const Output& output, const ListOptions& options) {
    check_list_options(output, options);
    const Rules rules(question);
    Run run(options.run);
    Checkpointer checkpointer(run, options.checkpoint);
    const std::optional<Record>& found = checkpointer.found();
    plan::Listing listing(rules, run, options.limit, options.prefix_depth.value_or(0));
    const Record fresh{
        {"list", rules.question(), Breakdown::none, Engine::search, listing.split(), output_in_words(output, options)},
        options.shard};
    checkpointer.check_found(fresh);
    const Record start = found.value_or(fresh);

    if (!found && !is_direct_output(output.path)) {
        const plan::Listing::Forecast forecast = listing.forecast();
        check_listing_feasible(
            listing_estimate(question, output, options, forecast, run),
            [&] { return careful_estimate(question, output, options, forecast, run); }, output, run);
    }
    if (found && !found->finished)
        run.notice(fmt::format("Resuming after {} of work.", describe_seconds(found->seconds)));

    Writing writing{question,
                    output,
                    {.command = "list", .limit = options.limit, .shard = options.shard},
                    {},
                    checkpointer.is_on()};
    if (options.shard) writing.origin.shard_version = plan::list_shard_version;
    if (TourWriter::needs_total(output)) writing.total = tours_ahead(rules, options, run);
    TourWriter writer = found ? TourWriter(run, writing, nlohmann::json::parse(found->writer, nullptr, false))
                              : TourWriter(run, writing);

    bool sealed = start.finished;
    const auto snapshot = [&] {
        Record record = start;
        record.finished = sealed;
        record.pending = listing.pending();
        record.writer = writer.save().dump();
        record.seconds += run.elapsed().count();
        return record;
    };
    const auto advance = [&](Seconds until) {
        if (!listing.advance(until)) return false;
        writer.seal();
        return sealed = true;
    };
    if (!sealed) {
        listing.begin(writer, options.shard, found ? std::optional(found->pending) : std::nullopt, writer.tours());
        checkpointer.drive(advance, snapshot);
        if (checkpointer.is_on()) checkpointer.save(snapshot());
    }
    const Written written = writer.finish();
    return {written.tours, written.bytes, run.threads(), Seconds(start.seconds) + run.elapsed()};
}

Estimate estimate_list(const Question& question, const Output& output, const ListOptions& options) {
    if (options.checkpoint) refuse("`estimate_list()` and `checkpoint` do not go together; give only one");
    check_list_options(output, options);
    Run run(without_notices(options.run));
    const plan::Listing::Forecast forecast = plan::Listing(Rules(question), run, options.limit).forecast();
    Estimate estimate = careful_estimate(question, output, options, forecast, run);
    if (is_direct_output(output.path)) return estimate;
    estimate.refusal = refusal_of([&] {
        check_listing_feasible(
            listing_estimate(question, output, options, forecast, run), [&] { return estimate; }, output, run);
    });
    return estimate;
}

}  // namespace ktour
