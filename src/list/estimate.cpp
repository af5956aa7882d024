// What a listing will cost, for `--estimate` and to refuse a job that cannot finish.
//
// A tour takes from 50 ns to several microseconds to find, by the board, its step numbers and its symmetries, and from
// one byte to hundreds to store. No model knows that. So a model only sorts out the jobs that are plainly short or
// plainly hopeless. Any other is tried: its first tours are listed and encoded, and the rest should cost the same.
#include <algorithm>
#include <cmath>

#include "count/count.hpp"
#include "list/list.hpp"
#include "system/run/limits.hpp"

namespace ktour {
namespace listing {
namespace {

/// Throws Error if a listing should not be started. The reader of a pipe can stop it at any time.
void check_estimate(const Estimate& estimate, const ListJob& job) {
    constexpr std::string_view remedy =
        "take the first tours with `limit=N`, random ones with `sample()`, or their number with `count()`";
    constexpr double margin_for_error = 3;  // a forecast may be this far off, as check_disk() also allows
    if (is_direct_output(job.output.path)) return;
    check_disk(job.run, job.output.path, estimate.output_bytes.value_or(0), remedy);
    if (const auto size = job.output.tours_per_file)
        writing::check_number_of_files(estimate.tours.value_or(0) / job.share() / margin_for_error, *size);
    check_time(job.run, estimate.seconds.count(), remedy);
}

/// By the model, if the question has `all` tours; 0 stands for an unknown number.
Estimate modelled(const ListJob& job, const Listing::Forecast& forecast, double all) {
    // Round figures: for a tour where the walks met none, for encoding and writing, and for a few blocks in flight.
    constexpr double seconds_a_rare_tour = 1e-6;
    constexpr double seconds_a_byte = 1.5e-9;
    constexpr double writer_bytes_a_thread = 16 << 20;
    const double limit = job.options.limit ? static_cast<double>(*job.options.limit) : HUGE_VAL;
    const double wanted = std::clamp(all - static_cast<double>(job.options.skip), 0.0, limit) * job.share();
    const double bytes = writing::predicted_bytes(job.question.board, writing::encoding_of(job.output), wanted, true);
    double seconds = wanted * (forecast.tours > 0 ? forecast.seconds / forecast.tours : seconds_a_rare_tour);
    if (all == 0) seconds = std::min(forecast.seconds, limit * seconds_a_rare_tour) * job.share();
    const unsigned threads = job.run.threads();
    return {.tours = all > 0 ? std::optional(wanted) : std::nullopt,
            .seconds = Seconds((seconds + bytes * seconds_a_byte) / threads),
            .memory_bytes =
                std::min(forecast.bytes + writer_bytes_a_thread * threads, static_cast<double>(job.run.memory())),
            .output_bytes = all > 0 ? std::optional(bytes) : std::nullopt,
            .threads = threads};
}

/// Puts what a trial shows in the place of the model's figures.
void try_out(const ListJob& job, Listing& listing, Estimate& estimate) {
    // Hashing a byte and handing it to the system, on 6x6 as text. Only one thread does that at a time.
    constexpr double seconds_a_written_byte = 1e-9;
    constexpr Seconds encoding_time{0.05};
    const writing::BlockEncoder encoder(job.question, writing::encoding_of(job.output));
    const Listing::Trial trial =
        listing.try_out(job.is_by_file() ? std::nullopt : job.options.shard, encoder.block_tours());
    // Where no tour came, all that is known is that the job outlasts the trial. It is taken to be half over.
    estimate.seconds = std::max(estimate.seconds, Seconds(2 * trial.seconds));
    if (!trial.is_whole && trial.seconds_a_tour == 0) return;
    if (trial.is_whole && job.options.skip == 0) estimate.tours = trial.tours * (job.is_by_file() ? job.share() : 1);
    if (!estimate.tours && job.options.limit) estimate.tours = static_cast<double>(*job.options.limit) * job.share();
    if (!estimate.tours) return;

    writing::TourBlock block;
    block.add(std::make_shared<TourBatch>(trial.sample), 0, trial.sample.size());
    auto workspace = encoder.workspace();
    double encoded = 0;
    double bytes = 0;
    const Seconds began = job.run.elapsed();
    for (; block.size() > 0 && job.run.elapsed() < began + encoding_time; encoded += static_cast<double>(block.size()))
        bytes += static_cast<double>(encoder.encode(block, workspace).size());
    const double times = *estimate.tours / std::max(encoded, 1.0);
    estimate.output_bytes = bytes * times;
    const Seconds writing_time{bytes * times * seconds_a_written_byte};
    const Seconds finding{trial.seconds + std::max(*estimate.tours - trial.tours, 0.0) * trial.seconds_a_tour};
    const Seconds storing = (job.run.elapsed() - began) * times + writing_time;
    estimate.seconds = std::max(finding + storing / estimate.threads, writing_time);
}

Estimate careful_estimate(const ListJob& job, Listing& listing, const Listing::Forecast& forecast) {
    // No error would mend these: 30 years, or a petabyte.
    constexpr Seconds hopeless_time{1e9};
    constexpr double hopeless_bytes = 1e15;
    Estimate estimate = modelled(job, forecast, estimate_tours(job.question, job.run).value_or(forecast.tours));
    if (!estimate.tours || (estimate.seconds < hopeless_time && estimate.output_bytes < hopeless_bytes))
        try_out(job, listing, estimate);
    return estimate;
}

/// The time to find the first tour after a skip, and those of many files. It takes the way that the listing would, but
/// only plans each count, and goes on by the guess of its answer.
double seconds_to_number(const ListJob& job, Listing& listing, double tours) {
    constexpr Seconds planning_time{2};
    Run& run = job.run;
    const Seconds began = run.elapsed();
    double seconds = 0;
    double rate = 0;  // of the last count: its time over the square root of its tours, which changes little
    const auto pretend = [&](const counting::CountSum& sum, double guess) -> std::optional<Count> {
        const Seconds asked = run.elapsed();
        const std::string refusal = asked > began + planning_time ? "" : refusal_of([&] {
            const auto method = counting::fresh_method(sum, {}, {}, run);
            counting::check_feasible(*method, run, {});
            const double predicted = method->wall_seconds();
            rate = (predicted + (run.elapsed() - asked).count()) / std::sqrt(guess + 1);
        });
        if (!refusal.empty()) return std::nullopt;
        seconds += rate * std::sqrt(guess + 1);
        return Count(static_cast<std::uint64_t>(std::min(guess, 0x1.fp63)));
    };
    TourIndex index = listing.index();
    const std::uint64_t left = job.options.skip - index.skip_subtrees(job.options.skip, pretend);
    const double surveyed = static_cast<double>(left) + (job.is_by_file() ? tours / job.share() : 0);
    return seconds + index.seconds_to_survey(static_cast<std::uint64_t>(std::min(surveyed, 0x1.fp63)));
}

}  // namespace

void check_cost(const ListJob& job, Listing& listing) {
    // The trial then adds a few hundredths to the job, and one that the model takes for shorter is hardly a minute
    // long.
    constexpr Seconds worth_a_trial{20};
    if (is_direct_output(job.output.path)) return;
    const Listing::Forecast forecast = listing.forecast();
    const Estimate rough = modelled(job, forecast, forecast.tours);
    if (rough.seconds < worth_a_trial && refusal_of([&] { check_estimate(rough, job); }).empty()) return;
    check_estimate(careful_estimate(job, listing, forecast), job);
}

}  // namespace listing

Estimate estimate_list(const Question& question, const Output& output, const ListOptions& options) {
    if (options.checkpoint) refuse("`estimate_list()` and `checkpoint` do not go together; give only one");
    Run run(without_notices(options.run));
    const listing::ListJob job{question, output, options, run};
    job.check_options();
    listing::Listing listing(Rules(question), run, options.limit);
    const Seconds preparation = run.elapsed();
    Estimate estimate = listing::careful_estimate(job, listing, listing.forecast());
    estimate.refusal = refusal_of([&] { listing::check_estimate(estimate, job); });
    estimate.seconds += preparation;
    if (estimate.refusal.empty() && listing.has_found_tours() && (options.skip > 0 || job.is_by_file())) {
        const double seconds = listing::seconds_to_number(job, listing, estimate.tours.value_or(0));
        estimate.seconds += Seconds(seconds);
        estimate.refusal = refusal_of([&] { check_time(run, seconds, listing::skip_remedy); });
    }
    return estimate;
}

}  // namespace ktour
