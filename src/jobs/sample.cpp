#include "ktour/sample.hpp"

#include <atomic>
#include <memory>
#include <random>

#include "base/fail.hpp"
#include "base/refusal.hpp"
#include "base/words.hpp"
#include "files/output_file.hpp"
#include "formats/encoding.hpp"
#include "jobs/count.hpp"
#include "run/limits.hpp"
#include "run/resources.hpp"
#include "run/shard.hpp"
#include "run/workers.hpp"
#include "sample/source.hpp"
#include "sample/splits.hpp"
#include "stream/tour_set.hpp"
#include "stream/tour_writer.hpp"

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
    Job(const Question& question, std::uint64_t size, const SampleOptions& options)
        : options_(options),
          rules_(rules_to_sample(question)),
          split_rule_(rules_.board, options.splits),
          run_(options.run),
          seed_(options.seed ? *options.seed : fresh_seed()),
          size_(size) {
        if (!options.shard) return;
        check_shard(*options.shard);
        if (!options.seed) refuse("the shards of a sample must share a seed; add `seed`");
        if (options.unique) refuse("`unique` does not go with `shard`, since a shard cannot see the others' tours");
        const auto cut = [&](std::uint64_t at) {
            return static_cast<std::uint64_t>(__uint128_t{size} * at / options.shard->count);
        };
        first_ = cut(options.shard->index);
        size_ = cut(options.shard->index + 1) - first_;
    }

    Run& run() { return run_; }
    std::uint64_t seed() const { return seed_; }
    /// The tours of this shard.
    std::uint64_t size() const { return size_; }
    std::size_t splits() const { return split_rule_.size(); }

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
            const Slot& slot = slots[index];
            std::vector<TourBatch> parts(splits(), TourBatch(rules_.board));
            std::uint64_t total = given;
            for (std::size_t at = 0; at < slot.count && total < size_; ++at) {
                if (options_.unique && seen.insert(key_at(slot, at), total)) continue;
                parts[slot.splits[at]].append(slot.batch, at, 1);
                ++total;
            }
            given = total;
            for (std::size_t split = 0; split < splits(); ++split) {
                result.tours[split] += parts[split].size();
                sinks[split]->append(std::move(parts[split]));
            }
            run_.set_progress(static_cast<double>(total) / static_cast<double>(size_));
        };
        run_.pipeline(slots.size(), {read, transform, write});
        return result;
    }

private:
    struct Slot {
        std::uint64_t first = 0;
        std::size_t count = 0;
        TourBatch batch;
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
        slot.batch = source_->draw(seed_, slot.first, slot.count);
        if (options_.unique) keys_.make(slot.batch, slot.keys);
        slot.splits.assign(slot.count, 0);
        if (splits() == 1) return;
        std::vector<Square> tour;
        for (std::size_t at = 0; at < slot.count; ++at) {
            slot.batch.get(at, tour);
            slot.splits[at] = split_rule_.split_of(tour);
        }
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
    if (output.path == "-") refuse("{}; add -o FILE", why);
    if (is_direct_output(output.path))
        refuse("{}, but {} is no regular file; give -o the name of one", why, quote(output.path));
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
    all.writers = static_cast<unsigned>(options.splits.size());
    std::vector<Writing> parts;
    for (const Split& split : options.splits) {
        Writing& part = parts.emplace_back(all);
        part.origin.split = split.name;
        part.output.path.insert(ending_position(output.path), "-" + split.name);
    }
    return parts;
}

double output_bytes(const Job& job, const Board& board, const Output& output) {
    return predicted_bytes(board, encoding_of(output), static_cast<double>(job.size()), false);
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
    sampling::Job job(question, size, options);
    std::vector<std::unique_ptr<TourWriter>> writers;
    std::vector<std::string> paths;
    for (Writing& writing : sampling::writings(question, size, output, options, job)) {
        if (writing.output.path != "-") paths.push_back(writing.output.path);
        writers.push_back(std::make_unique<TourWriter>(job.run(), std::move(writing)));
    }
    check_disk(job.run(), output.path, sampling::output_bytes(job, question.board, output), "lower `size`");
    job.start();
    SampleResult result = job.deliver(writers);
    for (const auto& writer : writers) writer->seal();
    for (const auto& writer : writers) writer->finish();
    result.paths = std::move(paths);
    result.seconds = job.run().elapsed();
    return result;
}

Estimate estimate_sample(const Question& question, std::uint64_t size, const Output& output,
                         const SampleOptions& options) {
    SampleOptions quiet = options;
    quiet.run = without_notices(options.run);
    sampling::Job job(question, size, quiet);
    const double bytes = sampling::output_bytes(job, question.board, output);
    Estimate estimate = job.prepare();
    estimate.refusal = refusal_of([&] {
        check_disk(job.run(), output.path, bytes, "lower `size`");
        job.check_limits(estimate);
    });
    estimate.memory_bytes += job.working_bytes();
    estimate.output_bytes = bytes;
    return estimate;
}

}  // namespace ktour
