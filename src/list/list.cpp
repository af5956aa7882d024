// The verb `list`: refuses a job that cannot finish, and then joins a Listing, which finds the tours, to the writer.
//
// One file needs its tours in order, so all workers share one search. Many files need only to know where each begins,
// which counting tells, so each worker lists and writes a file of its own.
//
// The calls of ktour/visit.hpp are here too. They are the same search, or the reader, with a sink that gives the tours
// to the caller's own function.
#include "list/list.hpp"

#include "count/choice.hpp"
#include "count/count.hpp"
#include "read/tour_reader.hpp"
#include "records/checkpointed_writer.hpp"
#include "system/run/resources.hpp"
#include "write/memory_sinks.hpp"

namespace ktour {
namespace {

/// Numbers the tours that are left after a skip. Whole subtrees are counted by any engine, and the rest by the index.
listing::TourIndex index_after(std::uint64_t skip, listing::Listing& listing, Run& run) {
    listing::TourIndex index = listing.index();
    if (skip == 0) return index;
    std::uint64_t skipped = index.skip_subtrees(skip, [&](const counting::CountSum& sum, double /*guess*/) {
        std::optional<Count> found;
        refusal_of([&] {
            const auto method = counting::fresh_method(sum, {}, {}, run);
            counting::check_feasible(*method, run, {});
            found = counting::total_by(*method, sum, run);
        });
        return found;
    });
    skipped += index.skip(skip - skipped);
    if (index.survey(1) == 0) refuse("`skip={}` leaves no tour, as there are {}; skip fewer", skip, skipped);
    return index;
}

/// The number of tours, for a header that comes before them in a pipe.
std::uint64_t tours_ahead(const Question& question, const ListOptions& options, listing::TourIndex& index, Run& run) {
    if (options.limit) return index.survey(*options.limit);
    const auto total = (count(question, {}, run).count - options.skip).to_uint64();
    if (!total) refuse("an npy header cannot hold this many tours; add `limit=N`");
    return *total;
}

/// Many files: counts the list, so that each worker can go straight to the first tour of a file.
writing::Written list_by_file(listing::Listing& listing, records::CheckpointedWriter& writer,
                              const writing::Writing& writing, const ListOptions& options, Run& run) {
    writer.open(writing);
    listing::TourIndex index = index_after(options.skip, listing, run);
    // One tour more than the most files hold shows that there are too many.
    const std::uint64_t tours_per_file = *writing.output.tours_per_file;
    const std::uint64_t too_many = std::min(tours_per_file, UINT64_MAX / writing::most_files) * writing::most_files + 1;
    const std::uint64_t total = index.survey(std::min(too_many, options.limit.value_or(too_many)),
                                             options.shard ? std::nullopt : std::optional(tours_per_file));
    const writing::TourSpan own = writing::tours_of_shard(total, tours_per_file, options.shard);
    if (options.shard && own.count > 0) {
        index.skip(own.first);
        index.survey(own.count, tours_per_file);
    }
    return writer.write_files(total, [&](unsigned worker, writing::TourSpan tours, TourSink& sink) {
        index.deliver(worker, tours.first - own.first, tours.count, sink);
    });
}

/// One file or pipe: all workers search one tree, and the scheduler hands their tours over in order.
writing::Written list_in_order(listing::Listing& listing, records::CheckpointedWriter& writer, writing::Writing writing,
                               const ListOptions& options, Run& run) {
    std::optional<counting::Pending> pending;
    if (const bool needs_total = writing::TourWriter::needs_total(writing.output); writer.found()) {
        pending = writer.found()->pending;
    } else if (options.skip > 0 || needs_total) {
        for (const std::string& path : writing::split_paths(writing.output))
            check_output_name(path, writing.output.overwrite);
        listing::TourIndex index = index_after(options.skip, listing, run);
        pending = search::stored_form(index.prefixes());
        if (needs_total) writing.total = tours_ahead(writing.question, options, index, run);
    }
    writing::TourWriter& sink = writer.open(writing, listing.split());
    listing.begin(sink, options.shard, pending, sink.tours());
    return writer.write_stream([&](Seconds until) { return listing.advance(until); },
                               [&] { return listing.pending(); });
}

}  // namespace

void listing::ListJob::check_options() const {
    if (options.shard) check_shard(*options.shard);
    if (is_by_file() && options.prefix_depth) refuse("each of many files is one task, so leave out `prefix_depth`");
    if (!is_by_file() && options.shard && (options.limit || options.skip > 0)) {
        refuse("`{}` and `shard` do not go together; give only one{}", options.limit ? "limit" : "skip",
               output.path == "-" || !output.splits.empty() ? "" : ", or add `tours_per_file`");
    }
}

ListResult listing::list(const ListJob& job) {
    const auto& [question, output, options, run] = job;
    job.check_options();
    if ((options.shard || options.checkpoint) && is_direct_output(output.path))
        refuse("`{}` needs a regular file to write to; name one with `output`", options.shard ? "shard" : "checkpoint");
    records::CheckpointedWriter writer(run, options.checkpoint);
    Listing listing(Rules(question), run, options.limit, options.prefix_depth.value_or(0));
    if (!writer.found()) check_cost(job, listing);

    writing::Writing writing{question, output, {.command = "list", .limit = options.limit, .shard = options.shard}};
    if (options.skip > 0) writing.origin.skip = options.skip;
    if (options.shard) writing.origin.shard_version = list_shard_version;
    const writing::Written written = job.is_by_file() ? list_by_file(listing, writer, writing, options, run)
                                                      : list_in_order(listing, writer, writing, options, run);
    return {written.tours, written.bytes, run.threads(), writer.earlier_time() + run.elapsed(), written.splits};
}

ListResult list(const Question& question, const Output& output, const ListOptions& options) {
    Run run(options.run);
    return listing::list({question, output, options, run});
}

std::uint64_t list_batches(const Question& question, std::size_t batch_size,
                           const std::function<void(TourArray)>& visit, const ListOptions& options) {
    if (options.checkpoint) refuse("`checkpoint` is for tours that go to a file; drop it");
    Run run(options.run);
    listing::ListJob{question, {}, options, run}.check_options();
    writing::ArraySink sink(run, question.board, batch_size, visit);
    listing::Listing listing(Rules(question), run, options.limit, options.prefix_depth.value_or(0));
    std::optional<counting::Pending> pending;
    if (options.skip > 0) pending = search::stored_form(index_after(options.skip, listing, run).prefixes());
    const std::uint64_t tours = listing.deliver_all(sink, options.shard, pending);
    sink.hand_over();
    return tours;
}

std::uint64_t for_each_tour(const Question& question, const std::function<TourVisitor()>& make_visitor,
                            const RunOptions& options) {
    Run run(options);
    return listing::Listing(Rules(question), run).visit(make_visitor);
}

std::uint64_t for_each_batch(const Question& question, std::size_t batch_size,
                             const std::function<void(TourArray)>& visit, const RunOptions& options) {
    return list_batches(question, batch_size, visit, {.run = options});
}

std::uint64_t read_batches(const Input& input, std::size_t batch_size, const std::function<void(TourArray)>& visit,
                           const ReadOptions& options) {
    Run run(options.run);
    reading::TourReader reader(input, reading::settings_for(run, {.skip = options.skip, .limit = options.limit}));
    writing::ArraySink sink(run, reader.rules().board, batch_size, visit);
    if (const auto* manifest = reader.manifest(); options.on_splits && manifest != nullptr && manifest->origin.shares)
        options.on_splits(writing::parse_splits(*manifest->origin.shares));
    if (options.on_question) options.on_question(reader.rules().question());
    reading::read_into(run, reader, sink);
    sink.hand_over();
    return sink.deal_all().front();
}

}  // namespace ktour
