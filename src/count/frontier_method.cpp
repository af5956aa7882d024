// The frontier engine at work on a sum. Every count runs by a plan: one that it makes for itself, or one from a file or
// a record. The terms are taken one after another. One that has parts goes to the tree, which finishes part after part;
// any other is counted whole, and stashes its sweeps for the checkpoint.
#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "count/planning.hpp"
#include "count/scores/scores.hpp"
#include "frontier/engine.hpp"
#include "frontier/tree.hpp"
#include "records/checkpoint.hpp"

namespace ktour::counting {
namespace {

class FrontierMethod final : public Method {
public:
    /// Without a plan, it makes one when it first needs it.
    FrontierMethod(const CountSum& sum, Run& run, const MethodOptions& options, std::shared_ptr<records::Plan> plan)
        : sum_(sum), run_(run), options_(options), plan_(std::move(plan)), cost_(plan_ ? cost_of(*plan_) : Cost{}) {}

    Engine engine() const override { return Engine::frontier; }

    std::shared_ptr<const records::Plan> plan() override {
        if (!plan_) plan_ = std::make_shared<records::Plan>(plan_sum(sum_, run_, planning_options(), cost_));
        return plan_;
    }

    Cost cost() override {
        // Each thread would like a part of its own.
        const unsigned side_by_side =
            std::ranges::any_of(plan()->terms, &records::PlannedTerm::has_parts) && !sum_.is_scored() ? run_.threads()
                                                                                                      : 1;
        Cost cost = cost_;
        cost.bytes += (side_by_side - 1) * std::max(cost.bytes - static_cast<double>(frontier::overhead(1, 0)), 0.0);
        return cost;
    }

    double wall_seconds() override {
        // With k times too little memory, parts repeat each other, and the work grows about as the square root of k.
        const double shortage = std::max(cost_of(*plan()).bytes / static_cast<double>(run_.memory()), 1.0);
        return cost_.seconds * std::sqrt(shortage) / run_.threads();
    }

    double share_of(Shard shard) override {
        return plan()->terms.empty() ? Method::share_of(shard)
                                     : plan_->seconds_of(plan_->parts_of(shard)) / plan_->seconds();
    }

    std::optional<double> estimate_total() override {
        // A table has many terms of about one size, so a few of them stand for all.
        constexpr std::size_t most_sampled = 4;
        const std::size_t largest = sum_.terms.all().front().problem.size();
        double all_factors = 0;
        double sampled_factors = 0;
        double total = 0;
        std::size_t sampled = 0;
        for (const Term& term : sum_.terms.all()) {
            const auto factor = static_cast<double>(factor_in_total(term.factors));
            if (factor == 0 || term.problem.size() < largest) continue;  // symmetric tours are too rare to matter
            all_factors += std::max(factor, 0.0);
            if (sampled++ >= most_sampled) continue;
            run_.throw_if_stopping();
            const auto answer = frontier::estimate_answer(term.problem);
            if (!answer) return std::nullopt;
            sampled_factors += std::max(factor, 0.0);
            total += factor * *answer;
        }
        return total > 0 ? std::optional(total * all_factors / sampled_factors) : std::nullopt;
    }

    void describe(records::Record& blank) override {
        const records::Plan& own = *plan();
        const bool is_strip = !own.terms.empty() && own.terms[0].split && own.terms[0].split->order.is_strip();
        if (options_.shards > 1U && is_strip && own.seconds_of(records::TermPart{0}) > own.seconds() / 2)
            run_.notice("A long strip cannot be divided, so one shard does most of the work.");
        if (blank.job.split.empty()) blank.job.split = records::split_of(own);
        blank.job.plan = plan_;
        blank.pending = blank.covers = records::stored_form(own.parts_of(blank.shard.value_or(Shard{})));
    }

    void begin(std::optional<Shard> shard, const std::optional<Pending>& pending) override {
        for (const records::TermPart& piece :
             pending ? records::stored_parts(*plan(), *pending) : plan()->parts_of(shard.value_or(Shard{}))) {
            pending_[piece.term].insert(piece.part);
            seconds_in_all_ += plan_->seconds_of(piece);
        }
    }

    void advance(Seconds, std::vector<Count>& columns) override {
        auto& [index, parts] = *pending_.begin();
        records::PlannedTerm& term = plan_->terms[index];
        double seconds = 0;
        for (const frontier::Part& part : parts) seconds += plan_->seconds_of(records::TermPart{index, part});
        const double term_seconds = plan_->seconds_of(records::TermPart{index});
        const auto add = [&](const Count& answer) { add_to_columns(columns, term.factors, answer); };
        const auto report = [&](double share) {
            if (seconds_in_all_ > 0) run_.set_progress((seconds_done_ + share * term_seconds) / seconds_in_all_);
        };

        if (sum_.is_scored()) {
            take_census(index, parts, add, report);
        } else if (term.has_parts()) {
            const auto report_and_save = [&](double share) {
                report(share);
                if (options_.checkpointer != nullptr) options_.checkpointer->save_if_due();
            };
            frontier::Tree(*term.graph, *term.split, run_)
                .count(parts, {add, report_and_save}, most_states(*term.split, term_seconds));
        } else {
            add(count_whole(term, report));
        }
        seconds_done_ += seconds;
        pending_.erase(pending_.begin());
    }

    bool done() const override {
        return std::ranges::all_of(pending_, [](const auto& entry) { return entry.second.empty(); });
    }

    Pending pending() const override {
        std::vector<records::TermPart> parts;
        for (const auto& [term, own] : pending_) {
            for (const frontier::Part& part : own) parts.push_back({term, part});
        }
        return records::stored_form(parts);
    }

    frontier::ValueCounts values() const override { return values_; }

private:
    /// The parts share one census, and their early steps if they are taken together. With a checkpoint they are taken
    /// one by one, since a stop loses those in hand.
    void take_census(std::uint32_t index, std::set<frontier::Part>& parts, const std::function<void(const Count&)>& add,
                     const std::function<void(double)>& report) {
        const records::PlannedTerm& term = plan_->terms[index];
        const Rules rules = scored_rules(sum_);
        const Graph graph = cycle_graph(sum_.terms.all()[term.source].problem).value();
        const frontier::Order order =
            term.split ? term.split->order : frontier::choose_order(graph, run_, plan_->variant);
        frontier::Census census(graph, order, rules, Aim::count, place_of_table(sum_, rules), run_);
        for (double done = 0; !parts.empty();) {
            const auto end = options_.checkpointer != nullptr ? std::next(parts.begin()) : parts.end();
            const std::vector<frontier::Part> taken(parts.begin(), end);
            double share = 0;
            for (const frontier::Part& part : taken)
                share +=
                    plan_->seconds_of(records::TermPart{index, part}) / plan_->seconds_of(records::TermPart{index});
            const auto on_pass = [&](const frontier::ValueCounts&, double own) {
                report(done + own * share);
                return true;
            };
            for (const auto& [value, tours] : census.survey(taken, on_pass)) {
                add(tours);
                if (sum_.by == Breakdown::values) values_[value] += tours * factor_in_total(term.factors);
            }
            parts.erase(parts.begin(), end);
            done += share;
            if (options_.checkpointer != nullptr) options_.checkpointer->save_if_due();
        }
    }

    PlanningOptions planning_options() const {
        // More shards than this divide the parts among them. A check has no use for symmetry, which it is to check.
        constexpr std::uint32_t most_planned_shards = 4096;
        const std::uint32_t least_parts = std::min(options_.shards.value_or(1), most_planned_shards);
        PlanningOptions how{{options_.variant, options_.variant == 0, least_parts}, options_.may_split};
        // Two parts should fit side by side. But shards must agree on their plan, whatever their machines.
        const std::uint64_t room = frontier::room_in(run_.memory(), 1, sum_.question.board.size());
        if (!options_.shards)
            how.split.part_bytes = std::min(how.split.part_bytes, room / std::min(run_.threads(), 2U));
        return how;
    }

    /// A term that the plan has left without its order gets one for as long as it is in hand, so that a checkpoint can
    /// store it with the stash.
    Count count_whole(records::PlannedTerm& term, const std::function<void(double)>& on_progress) {
        const bool has_order = term.split.has_value();
        if (!has_order) {
            term.graph = cycle_graph(sum_.terms.all()[term.source].problem);
            term.split = frontier::whole_plan(term.graph.value(), run_, plan_->variant);
        }
        Stash* stash = options_.checkpointer != nullptr ? options_.checkpointer->stash() : nullptr;
        Count answer = frontier::count_whole(*term.graph, *term.split, run_, on_progress, stash);
        if (!has_order) term.drop_order();
        return answer;
    }

    /// A stop loses the parts in hand, so they should not outlast the checkpoint's interval. But short ones that are
    /// much smaller than planned would cost more than a stop does. By judgement, the limit is a quarter, or 10 s.
    double most_states(const frontier::GraphPlan& split, double term_seconds) const {
        const double seconds_per_state = term_seconds / std::max(split.states_of({}), 1.0);
        constexpr double cheap_share = 0.25;
        constexpr double short_seconds = 10;
        const auto planned = static_cast<double>(split.part_states);
        if (options_.checkpointer == nullptr) return planned;
        const double least = std::min(planned * cheap_share, short_seconds / seconds_per_state);
        return std::clamp(options_.checkpointer->interval().count() / seconds_per_state, least, planned);
    }

    const CountSum& sum_;
    Run& run_;
    MethodOptions options_;
    std::shared_ptr<records::Plan> plan_;
    Cost cost_;
    /// By term.
    std::map<std::uint32_t, std::set<frontier::Part>> pending_;
    frontier::ValueCounts values_;
    // Predicted seconds, for the progress bar.
    double seconds_in_all_ = 0;
    double seconds_done_ = 0;
};

}  // namespace

std::optional<std::string> frontier_obstacle(const CountSum& sum) {
    if (sum.must_visit) return "it does not follow scores on the folded boards that classes and symmetric tours need";
    for (const Term& term : sum.terms.all()) {
        if (!term.problem.symmetries.empty())
            return "it does not fold a board by turns other than halves and quarters, nor a cycle with step numbers";
        if (auto obstacle = frontier::obstacle(term.problem)) return obstacle;
    }
    return std::nullopt;
}

std::unique_ptr<Method> frontier_method(const CountSum& sum, Run& run, const MethodOptions& options) {
    if (auto method = options.is_unsaved && !sum.is_scored() ? sweep_back_method(sum, run, options) : nullptr)
        return method;
    return std::make_unique<FrontierMethod>(sum, run, options, nullptr);
}

std::unique_ptr<Method> frontier_method_for(records::Plan plan, const CountSum& sum, Run& run,
                                            const MethodOptions& options) {
    if (frontier_obstacle(sum) || !match_terms(plan, sum, run)) return nullptr;
    return std::make_unique<FrontierMethod>(sum, run, options, std::make_shared<records::Plan>(std::move(plan)));
}

}  // namespace ktour::counting
