#include "ktour/sample.hpp"

#include <atomic>
#include <filesystem>
#include <memory>
#include <random>

#include "base/fail.hpp"
#include "base/refusal.hpp"
#include "base/words.hpp"
#include "files/output_file.hpp"
#include "formats/encoding.hpp"
#include "jobs/count.hpp"
#include "ledger/folder_checkpoint.hpp"
#include "run/limits.hpp"
#include "run/resources.hpp"
#include "run/shard.hpp"
#include "run/workers.hpp"
#include "sample/source.hpp"
#include "sample/splits.hpp"
#include "stream/open_output.hpp"
#include "stream/tour_set.hpp"

namespace ktour {
namespace sampling {
namespace {

/// Rises if a shard's range of the sample changes.
constexpr std::uint32_t shard_rule_version = 1;
/// Each batch pulls the diagram's moves through the cache once, so a large table is best drawn from in large batches.
constexpr std::uint64_t table_bytes_an_attempt = 4 << 10;
constexpr std::uint64_t least_attempts_in_a_batch = 1 << 12;
constexpr std::uint64_t most_attempts_in_a_batch = 1 << 18;
/// What a thread holds for each square of a batch, while it draws and in its slots.
constexpr std::uint64_t batch_bytes_a_square = 24;
constexpr std::size_t most_tours_in_a_trial = 8192;
constexpr std::size_t slots_a_thread = 2;
constexpr std::size_t keys_fetched_ahead = 16;
/// What a TourSet's table takes for a tour beside its key, at most, while it grows.
constexpr double bytes_beside_key = 32;
/// With --unique, the tours are counted unless they seem to be this many times the sample. An estimate from even the
/// fewest accepted attempts is too high by that much less than once in ten million questions.
constexpr double safe_plenty = 16;

/// Below 2^53, so that it survives a JSON reader that knows only doubles.
std::uint64_t fresh_seed() {
    std::random_device device;
    return (std::uint64_t{device()} << 32 | device()) >> 11;
}

class Job {
public:
    Job(const Question& question, std::uint64_t size, const SampleOptions& options,
        std::optional<std::uint64_t> tours_per_file = {})
        : options_(options),
          rules_(rules_to_sample(question)),
          split_rule_(rules_.board, options.splits),
          run_(options.run),
          seed_(options.seed ? *options.seed : fresh_seed()),
          size_(size) {
        if (options.checkpoint && !(tours_per_file && options.seed && is_plain()))
            refuse(
                "a sample's `checkpoint` needs `tours_per_file` and `seed`, and goes with neither `unique` nor "
                "`splits`");
        if (!options.shard) return;
        check_shard(*options.shard);
        if (!options.seed) refuse("the shards of a sample must share a seed; add `seed`");
        if (options.unique) refuse("`unique` does not go with `shard`, since a shard cannot see the others' tours");
        if (tours_per_file && !options.splits.empty()) {
            refuse(
                "a shard cannot number the files of `splits`, since it cannot see the others' tours; give "
                "`tours_per_file` to `merge()` instead");
        }
        const auto cut = [&](std::uint64_t at) {
            return static_cast<std::uint64_t>(__uint128_t{size} * at / options.shard->count);
        };
        const TourSpan own = tours_per_file ? tours_of_shard(size, *tours_per_file, options.shard)
                                            : TourSpan{cut(options.shard->index),
                                                       cut(options.shard->index + 1) - cut(options.shard->index)};
        first_ = own.first;
        size_ = own.count;
    }

    Run& run() { return run_; }
    std::uint64_t seed() const { return seed_; }
    /// The tours of this shard.
    std::uint64_t size() const { return size_; }
    std::size_t splits() const { return split_rule_.size(); }

    /// Whether a tour's place in the output depends on no other tour.
    bool is_plain() const { return !options_.unique && options_.splits.empty(); }
    unsigned workers() const { return workers_; }

    /// Builds the source, and times one batch of it.
    Estimate prepare() {
        source_.emplace(rules_, run_);
        const Seconds set_up = run_.elapsed();
        const std::size_t trial = source_->draw(seed_, 0, std::min(batch_size(), most_tours_in_a_trial)).size();
        const double batches = static_cast<double>(size_) / static_cast<double>(trial);
        return {.tours = source_->estimated_tours(),
                .seconds = set_up + (run_.elapsed() - set_up) * batches / run_.threads(),
                .memory_bytes = static_cast<double>(source_->bytes()) + bytes_for_unique(),
                .engine = source_->is_listed() ? Engine::search : Engine::frontier,
                .threads = run_.threads()};
    }

    /// What a prepared run takes beside its tables.
    double working_bytes() const {
        return static_cast<double>(base_memory_with_files(run_.threads()) +
                                   batch_bytes_a_square * rules_.board.size() * batch_size() * workers_);
    }

    /// Builds the source, and refuses a sample that could not be finished.
    void start() {
        const Estimate estimate = prepare();
        if (options_.unique && source_->estimated_tours() < safe_plenty * static_cast<double>(size_))
            check_enough_tours();
        check_limits(estimate);
    }

    void check_limits(const Estimate& estimate) const {
        if (options_.unique && estimate.memory_bytes > static_cast<double>(run_.memory())) {
            refuse(
                "to remember {} tours for `unique` takes about {} in all, but the limit is {}; raise `memory`, or "
                "lower `size`",
                with_commas(std::to_string(size_)), describe_bytes(estimate.memory_bytes),
                describe_bytes(static_cast<double>(run_.memory())));
        }
        check_time(run_, estimate.seconds.count(), "lower `size`");
    }

    /// Gives the sink these tours of a plain sample. Any number of threads may call it.
    void deliver(TourSpan tours, TourSink& sink) const {
        for (std::uint64_t given = 0; given < tours.count; sink.work()) {
            run_.throw_if_stopping();
            const std::size_t count = std::min<std::uint64_t>(batch_size(), tours.count - given);
            sink.append(source_->draw(seed_, tours.first + given, count));
            given += count;
        }
    }

    /// Gives each split's tours to its sink, in order.
    template <class Sink>
    SampleResult deliver(const std::vector<std::unique_ptr<Sink>>& sinks) {
        TourSet seen(keys_.key_bytes(), spare_memory());
        SampleResult result{.seed = seed_, .tours = std::vector<std::uint64_t>(splits()), .threads = run_.threads()};
        std::vector<Slot> slots(slots_a_thread * workers_);
        std::uint64_t drawn = 0;
        std::atomic<std::uint64_t> given = 0;

        // With --unique, the sample is what is left of the endless sequence of draws when repeats are struck out.
        const auto read = [&](std::size_t slot) {
            slots[slot].first = first_ + drawn;
            slots[slot].count = options_.unique ? batch_size() : std::min<std::uint64_t>(batch_size(), size_ - drawn);
            drawn += slots[slot].count;
            return slots[slot].count > 0 && given < size_;
        };
        const auto transform = [&](std::size_t slot) {
            for (const auto& sink : sinks) sink->work();
            fill(slots[slot]);
        };
        const auto write = [&](std::size_t index) {
            Slot& slot = slots[index];
            if (options_.unique) strike_repeats(slot, seen, given);
            std::uint64_t total = given;
            for (std::size_t split = 0; split < splits(); ++split) {
                total += slot.parts[split].size();
                result.tours[split] += slot.parts[split].size();
                sinks[split]->append(std::move(slot.parts[split]));
            }
            given = total;
            run_.set_progress(static_cast<double>(total) / static_cast<double>(size_));
        };
        run_.pipeline(slots.size(), {read, transform, write});
        return result;
    }

private:
    struct Slot {
        std::uint64_t first = 0;
        std::size_t count = 0;
        /// The tours, dealt out to their splits already, so that taking them in order copies none.
        std::vector<TourBatch> parts;
        // In the order drawn.
        std::string keys;
        std::vector<std::size_t> splits;
    };

    double bytes_for_unique() const {
        return options_.unique
                   ? (static_cast<double>(keys_.key_bytes()) + bytes_beside_key) * static_cast<double>(size_)
                   : 0;
    }

    std::string_view key_at(const Slot& slot, std::size_t at) const {
        return std::string_view(slot.keys).substr(at * keys_.key_bytes(), keys_.key_bytes());
    }

    /// It has no bearing on which tours are drawn.
    std::size_t batch_size() const {
        const auto attempts =
            std::clamp(source_->bytes() / table_bytes_an_attempt, least_attempts_in_a_batch, most_attempts_in_a_batch);
        const auto efficient = static_cast<std::uint64_t>(static_cast<double>(attempts) / source_->attempts_a_tour());
        const std::uint64_t affordable = spare_memory() / 4 / workers_ / (batch_bytes_a_square * rules_.board.size());
        return std::max<std::uint64_t>(std::min({efficient, affordable, size_ / workers_}), 1);
    }

    std::uint64_t spare_memory() const { return run_.memory() - std::min(run_.memory(), source_->bytes()); }

    void check_enough_tours() {
        const Count tours = source_->is_listed() ? Count(static_cast<std::uint64_t>(source_->estimated_tours()))
                                                 : count(rules_.question(), {}, run_).count;
        if (tours >= size_) return;
        throw Error(
            Error::Kind::answer_is_no,
            fmt::format(
                "there are only {} different tours, fewer than the {} asked for; lower `size`, or drop `unique`",
                with_commas(tours.to_string()), with_commas(std::to_string(size_))));
    }

    void fill(Slot& slot) const {
        TourBatch batch = source_->draw(seed_, slot.first, slot.count);
        if (options_.unique) keys_.make(batch, slot.keys);
        slot.splits.assign(slot.count, 0);
        slot.parts.assign(splits(), TourBatch(rules_.board));
        if (splits() == 1) return std::swap(slot.parts.front(), batch);
        std::vector<Square> tour;
        for (std::size_t at = 0; at < slot.count; ++at) {
            batch.get(at, tour);
            slot.splits[at] = split_rule_.split_of(tour);
            slot.parts[slot.splits[at]].append(batch, at, 1);
        }
    }

    /// Leaves the tours that are new, as far as the sample has room after `total`. Only those after a repeat move.
    void strike_repeats(Slot& slot, TourSet& seen, std::uint64_t total) const {
        const std::size_t length = rules_.board.size();
        std::vector<std::size_t> met(splits());
        std::vector<std::size_t> kept(splits());
        for (std::size_t at = 0; at < slot.count && total < size_; ++at) {
            if (at + keys_fetched_ahead < slot.count) seen.prefetch(key_at(slot, at + keys_fetched_ahead));
            const std::size_t split = slot.splits[at];
            const std::size_t from = met[split]++;
            if (seen.insert(key_at(slot, at), total)) continue;
            ++total;
            if (const std::size_t to = kept[split]++; to != from)
                slot.parts[split].with_cells(
                    [&](auto& cells) { std::copy_n(&cells[from * length], length, &cells[to * length]); });
        }
        for (std::size_t split = 0; split < splits(); ++split) slot.parts[split].truncate(kept[split]);
    }

    const SampleOptions& options_;
    Rules rules_;
    SplitRule split_rule_;
    TourKeys keys_{rules_};
    Run run_;
    unsigned workers_ = ordered_workers(run_);
    std::uint64_t seed_;
    std::uint64_t first_ = 0;
    std::uint64_t size_;
    std::optional<Source> source_;
};

class VisitingSink final : public TourSink {
public:
    VisitingSink(const SampleVisitor& visit, std::size_t split) : visit_(visit), split_(split) {}

    void append(TourBatch batch) override {
        std::vector<Square> tour;
        for (std::size_t at = 0; at < batch.size(); ++at) {
            batch.get(at, tour);
            visit_(tour, split_);
        }
    }
    void work() override {}

private:
    const SampleVisitor& visit_;
    std::size_t split_;
};

void require_file(const Output& output, std::string_view why) {
    if (output.path == "-") refuse("{}; add `output=FILE`", why);
    if (is_direct_output(path_on_same_disk(output)))
        refuse("{}, but {} is no regular file; give `output` the name of one", why, quote(output.path));
}

/// One for each split, or one for all.
std::vector<Writing> writings(const Question& question, std::uint64_t size, const Output& output,
                              const SampleOptions& options, const Job& job) {
    Writing all{question,
                output,
                {.command = "sample",
                 .seed = job.seed(),
                 .sampler_version = sampler_version,
                 .sample_size = size,
                 .unique = options.unique}};
    if (options.shard) {
        require_file(output, "a shard's tours need a file, for its manifest");
        all.origin.shard = options.shard;
        all.origin.shard_version = shard_rule_version;
    }
    if (options.splits.empty()) {
        all.total = job.size();
        return {all};
    }
    require_file(output, "`splits` writes a file for each split");
    all.origin.shares = splits_text(options.splits);
    all.is_one_of_splits = true;
    all.writers = static_cast<unsigned>(options.splits.size());
    std::vector<Writing> parts;
    for (const Split& split : options.splits) {
        Writing& part = parts.emplace_back(all);
        part.origin.split = split.name;
        part.output.path = path_of_split(output.path, split.name);
    }
    return parts;
}

double output_bytes(const Job& job, const Board& board, const Output& output) {
    return predicted_bytes(board, encoding_of(output), static_cast<double>(job.size()), false);
}

void check_output(Job& job, std::uint64_t size, const Board& board, const Output& output) {
    check_disk(job.run(), path_on_same_disk(output), output_bytes(job, board, output), "lower `size`");
    if (output.tours_per_file)
        check_number_of_files(static_cast<double>(size) / static_cast<double>(job.splits()), *output.tours_per_file);
}

SampleResult write_by_file(Job& job, std::uint64_t size, const Writing& writing,
                           const std::optional<Checkpoint>& checkpoint) {
    CheckpointedFolder folder(job.run(), writing, checkpoint);
    folder.open();
    job.start();
    const Written written =
        folder.write(size, [&](unsigned /*worker*/, TourSpan tours, TourSink& sink) { job.deliver(tours, sink); });
    return {
        .seed = job.seed(), .tours = {written.tours}, .seconds = folder.earlier_time(), .threads = job.run().threads()};
}

SampleResult write_in_order(Job& job, const std::vector<Writing>& writings, const Output& output) {
    const auto folder_of = [](const Output& named) { return std::filesystem::path(named.path).parent_path(); };
    for (const Writing& writing : writings) {
        if (folder_of(writing.output) != folder_of(output)) make_folder_of(writing.output.path);
    }
    const auto outputs = open_outputs(job.run(), writings);
    job.start();
    SampleResult result = job.deliver(outputs);
    for (const auto& split : outputs) split->seal();
    for (const auto& split : outputs) split->finish();
    return result;
}

}  // namespace
}  // namespace sampling

SampleResult sample(const Question& question, std::uint64_t size, const SampleVisitor& visit,
                    const SampleOptions& options) {
    sampling::Job job(question, size, options);
    job.start();
    std::vector<std::unique_ptr<TourSink>> sinks;
    for (std::size_t split = 0; split < job.splits(); ++split)
        sinks.push_back(std::make_unique<sampling::VisitingSink>(visit, split));
    SampleResult result = job.deliver(sinks);
    result.seconds = job.run().elapsed();
    return result;
}

SampleResult sample(const Question& question, std::uint64_t size, const Output& output, const SampleOptions& options) {
    const bool is_many = is_many_files(output);
    sampling::Job job(question, size, options, output.tours_per_file);
    const std::vector<Writing> writings = sampling::writings(question, size, output, options, job);
    sampling::check_output(job, size, question.board, output);
    // With fewer files than workers, they had better share each file.
    const bool is_by_file = is_many && job.is_plain() &&
                            (options.shard || options.checkpoint || size / *output.tours_per_file >= job.workers());
    SampleResult result = is_by_file ? sampling::write_by_file(job, size, writings.front(), options.checkpoint)
                                     : sampling::write_in_order(job, writings, output);
    for (const Writing& writing : writings) {
        if (writing.output.path != "-") result.paths.push_back(writing.output.path);
    }
    result.seconds += job.run().elapsed();
    return result;
}

Estimate estimate_sample(const Question& question, std::uint64_t size, const Output& output,
                         const SampleOptions& options) {
    SampleOptions quiet = options;
    quiet.run = without_notices(options.run);
    if (options.checkpoint) refuse("`estimate_sample()` and `checkpoint` do not go together; give only one");
    sampling::Job job(question, size, quiet, is_many_files(output) ? output.tours_per_file : std::nullopt);
    const double bytes = sampling::output_bytes(job, question.board, output);
    Estimate estimate = job.prepare();
    estimate.refusal = refusal_of([&] {
        sampling::check_output(job, size, question.board, output);
        job.check_limits(estimate);
    });
    estimate.memory_bytes += job.working_bytes();
    estimate.output_bytes = bytes;
    return estimate;
}

}  // namespace ktour
