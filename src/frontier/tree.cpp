#include "frontier/tree.hpp"

#include <algorithm>
#include <mutex>

#include "frontier/kernel/edge_uses.hpp"
#include "frontier/kernel/meetings.hpp"
#include "frontier/splitting.hpp"

namespace ktour::frontier {

/// One call's way through the tree.
class Tree::Descent {
public:
    Descent(Tree& tree, std::set<Part>& pending, const Listener& listener)
        : tree_(tree), pending_(pending), listener_(listener) {}

    /// Begins with as many lanes as parts of `most_states` have room for, and halves them whenever one is too small.
    void count(double most_states) {
        const auto bytes = static_cast<double>(tree_.lane_bytes_);
        const double fitting = bytes / bytes_per_part_state;
        auto lanes = static_cast<std::size_t>(std::clamp<double>(fitting / most_states, 1, run_.threads()));
        for (; !pending_.empty(); lanes = (lanes + 1) / 2) attempt(lanes, most_states);
    }

private:
    struct TreeNode {
        Part part;
        /// None before the first step.
        Fronts fronts;
        /// That of its next try.
        Tuning tuning;
        /// All that is pending of it, rising.
        std::vector<Part> pieces = {};
    };

    /// Leaves parts pending if they needed more memory than a lane has.
    void attempt(std::size_t lanes, double most_states) {
        // The nodes that the last attempt left hold tables of its lanes.
        stack_.assign(1, {.tuning = tree_.tuning_});
        idle_.clear();
        // What the lanes have given up for rank maps is gone.
        if (!tree_.lanes_.empty()) tree_.lane_bytes_ = 0;
        for (const Lane& lane : tree_.lanes_) tree_.lane_bytes_ += lane.budget.limit();
        if (tree_.lanes_.size() != lanes) tree_.lanes_ = std::vector<Lane>(lanes);
        for (Lane& lane : tree_.lanes_) {
            lane.budget.set_limit(tree_.lane_bytes_ / lanes);
            idle_.push_back(&lane);
        }
        most_states_ = most_states;
        is_cramped_ = false;
        run_.run_tasks([&](const Run::Spawn& spawn) {
            spawn_ = &spawn;
            const std::scoped_lock lock(mutex_);
            fill_lanes(0);
        });
        run_.throw_if_stopping();
    }

    /// Under the lock. Starts an idle lane for each waiting node, but for `taken` nodes that the caller will take
    /// itself.
    void fill_lanes(std::size_t taken) {
        for (; taken + starting_ < stack_.size() && !idle_.empty(); idle_.pop_back()) {
            ++starting_;
            (*spawn_)([this, lane = idle_.back()] { work(*lane); });
        }
    }

    void work(Lane& lane) {
        std::unique_lock lock(mutex_);
        for (--starting_; !stack_.empty() && !is_cramped_ && !run_.stopping(); lock.lock()) {
            TreeNode node = std::move(stack_.back());
            stack_.pop_back();
            // Where all that is pending of a part lies in one piece of it, the rest need not be swept.
            node.pieces.assign(pending_.lower_bound(node.part), pending_.lower_bound(node.part + '3'));
            const Part& first = node.pieces.front();
            node.part.assign(first.begin(), std::ranges::mismatch(first, node.pieces.back()).in1);
            const double most_states = most_states_;
            const bool is_leaf = is_small(node);
            lock.unlock();
            visit(std::move(node), is_leaf, most_states, lane);
        }
        idle_.push_back(&lane);
    }

    /// Under the lock. Whether to count a node's pieces together, so that they share all the states that they can.
    bool is_small(const TreeNode& node) const {
        // The degree diagram is built for the whole node, even if a shard has only a few pieces of it. But that is a
        // twentieth of a large part's time, and deep pieces that are counted apart each repeat nearly all the work.
        constexpr double most_unused = 10;
        if (node.part.size() == halves_.width()) return true;
        if (node.pieces.front() != node.part && listener_.on_uses) return false;
        return size_of(node, &SizedPart::states) <= most_states_ &&
               split_.states_of(node.part) <= most_unused * most_states_;
    }

    void visit(TreeNode node, bool is_leaf, double most_states, Lane& lane) {
        const Context context{run_, lane.budget, node.tuning};
        std::optional<EdgeUses> count;
        try {
            if (node.fronts.empty()) node.fronts = first_fronts(context, 2);
            if (is_leaf) count = count_leaf(context, node, lane);
        } catch (const OutOfRoom&) {
            if (is_leaf && !gives_way(node, lane)) return;
        }
        // A backward sweep needs the states of every step, so there the parts share none.
        if (!count && !listener_.on_uses) sweep_shared(context, node, most_states);

        const std::scoped_lock lock(mutex_);
        if (!count) return branch(node);
        for (const Part& piece : node.pieces) pending_.erase(piece);
        done_ += size_of(node, &SizedPart::work);
        if (listener_.on_count) listener_.on_count(count->cycles * tree_.directions_ / halves_.times_counted());
        if (listener_.on_uses) listener_.on_uses(*count);
        report(lane, 0);
    }

    double size_of(const TreeNode& node, std::uint64_t SizedPart::*measure) const {
        double size = 0;
        for (const Part& piece : node.pieces) size += split_.size_of(piece, measure);
        return size;
    }

    EdgeUses count_leaf(const Context& context, const TreeNode& node, Lane& lane) {
        if (halves_.is_void(node.part)) return {};
        const auto on_step = [&, work = size_of(node, &SizedPart::work)](double share) {
            const std::scoped_lock lock(mutex_);
            report(lane, share * work);
        };
        if (listener_.on_uses) return edge_uses_in(context, halves_, node.part, on_step);
        // One sweep serves twin sides, as long as no digit tells them apart.
        Fronts fronts = node.fronts;
        if (node.part.empty() && halves_.twin()) fronts.pop_back();
        Meetings meetings(context, halves_, node.part, fronts);
        meetings.keep_only(context, node.pieces);
        if (meetings.patterns().empty()) return {};
        // A diagram that leaves the states no room would have them swept in crumbs. The children's are smaller.
        if (node.part.size() < halves_.width() && context.budget.leased() > context.budget.limit() / 4 * 3)
            throw OutOfRoom();
        if (fronts.size() == 2) return {std::move(meetings).count_in_pieces(context, fronts, on_step)};
        return {meetings.count(context, meetings.patterns(), fronts, on_step)};
    }

    /// Takes the steps that the node's children have in common. Its fronts are kept while the children run, so they
    /// must stay well below a child's size; the shares were chosen by trial.
    void sweep_shared(const Context& context, TreeNode& node, double most_states) const try {
        constexpr double largest_shared_front = 0.1;
        for (unsigned side = 0; side < node.fronts.size(); ++side) {
            auto& front = node.fronts[side];
            while (front->steps < halves_.settled(side, node.part.size()) &&
                   static_cast<double>(front->bytes()) < largest_shared_front * most_states * bytes_per_part_state &&
                   context.budget.leased() < context.budget.limit() / 4) {
                front = std::make_shared<const Front>(next_front(context, halves_, side, *front, node.part));
            }
        }
    } catch (const OutOfRoom&) {
        // The children begin from as far as it got.
    }

    /// Under the lock.
    void branch(const TreeNode& node) {
        auto children = children_of(node.part);
        if (pending_.erase(node.part) > 0) pending_.insert(children.begin(), children.end());
        std::ranges::reverse(children);
        for (const Part& child : children) {
            const auto within = pending_.lower_bound(child);
            if (within != pending_.end() && within->starts_with(child))
                stack_.push_back({child, node.fronts, tree_.tuning_});
        }
        fill_lanes(1);
    }

    /// The prediction was too low for this part. Smaller parts repeat each other's work and larger lanes do not, so a
    /// part is split only once it has had all of the memory. Returns whether it is to be split now.
    bool gives_way(const TreeNode& node, Lane& lane) {
        constexpr std::uint64_t most_room_per_piece = 32;
        const std::scoped_lock lock(mutex_);
        const bool had_begun = std::exchange(lane.progress, 0) > 0;
        is_cramped_ = tree_.lanes_.size() > 1;
        if (is_cramped_) return false;
        const bool has_children = node.part.size() < halves_.width();
        // If it was not the diagram that failed, there is a choice. Where children would repeat much, the same node is
        // tried again, with its sweeps cut into more pieces.
        if ((had_begun || !has_children) && !listener_.on_uses && node.tuning.room_per_piece < most_room_per_piece) {
            if (has_children && splits_cheaply(tree_.graph_, split_.order, node.part)) return true;
            Tuning tuning = node.tuning;
            tuning.room_per_piece *= 2;
            tuning.repeating_cuts = slot_count;
            stack_.push_back({node.part, node.fronts, tuning});
            return false;
        }
        if (!has_children) refuse_for_memory(run_);
        // Others of its size are likely to fail too.
        most_states_ = std::min(most_states_, std::max(size_of(node, &SizedPart::states), most_states_ / 2) * 0.75);
        return true;
    }

    /// Under the lock.
    void report(Lane& lane, double progress) {
        lane.progress = progress;
        double done = done_;
        for (const Lane& each : tree_.lanes_) done += each.progress;
        if (listener_.on_progress) listener_.on_progress(done / all_work_);
    }

    Tree& tree_;
    const Halves& halves_ = tree_.halves_;
    const GraphPlan& split_ = tree_.split_;
    Run& run_ = tree_.run_;
    const Run::Spawn* spawn_ = nullptr;
    double all_work_ = std::max(split_.work_of({}), 1.0);

    std::mutex mutex_;  // guards what follows
    std::set<Part>& pending_;
    const Listener& listener_;
    double done_ = 0;
    std::vector<TreeNode> stack_;
    std::vector<Lane*> idle_;
    /// Lanes that have been given a task, which has not begun yet.
    std::size_t starting_ = 0;
    double most_states_ = 0;
    bool is_cramped_ = false;
};

Tree::Tree(const Graph& graph, const GraphPlan& split, Run& run, const Tuning& tuning)
    : graph_(graph),
      split_(split),
      run_(run),
      halves_(graph, split.order, 2),
      directions_(graph.directions),
      tuning_(tuning),
      lane_bytes_(room(run, graph.size())) {}

void Tree::check_memory(const GraphPlan& split, std::uint64_t room, const Run& run) {
    // With less, even the smallest parts would mostly fail, and only after many minutes of trying. By judgement.
    constexpr double least_bytes = 8 << 20;
    constexpr double least_share = 1.0 / 16;
    if (static_cast<double>(room) < std::min(least_bytes, split.states_of({}) * bytes_per_part_state * least_share))
        refuse_for_memory(run);
}

void Tree::count(std::set<Part>& pending, const Listener& listener, double most_states) {
    check_memory(split_, lane_bytes_, run_);
    Descent(*this, pending, listener).count(most_states);
}

std::uint64_t Tree::peak_bytes() const {
    std::uint64_t most = 0;
    for (const Lane& lane : lanes_) most = std::max(most, lane.budget.peak());
    return most;
}

}  // namespace ktour::frontier
