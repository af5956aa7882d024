#include "ktour/visit.hpp"

#include <algorithm>
#include <deque>
#include <mutex>

#include "base/fail.hpp"
#include "plan/listing.hpp"

namespace ktour {
namespace {

/// Queues the batches, and has whichever worker comes by show one to its own visitor.
class VisitingSink final : public TourSink {
public:
    VisitingSink(const Run& run, const std::function<TourVisitor()>& make_visitor)
        : run_(run), make_visitor_(make_visitor), visitors_(run.threads()) {}

    void append(TourBatch batch) override {
        const std::scoped_lock lock(mutex_);
        batches_.push_back(std::move(batch));
    }

    void work() override {
        std::vector<Square> tour;
        for (std::unique_lock lock(mutex_); !batches_.empty(); lock.lock()) {
            const TourBatch batch = std::move(batches_.front());
            batches_.pop_front();
            TourVisitor& visitor = visitors_[Run::worker()];
            if (!visitor) visitor = make_visitor_();
            lock.unlock();
            Run::isolate([&] {
                for (std::size_t index = 0, size = batch.size(); index < size; ++index) {
                    run_.throw_if_stopping();
                    batch.get(index, tour);
                    visitor(tour);
                }
            });
        }
    }

private:
    const Run& run_;
    const std::function<TourVisitor()>& make_visitor_;
    std::vector<TourVisitor> visitors_;
    std::mutex mutex_;
    std::deque<TourBatch> batches_;
};

/// Cuts the tours, as they come in order, into arrays of one size.
class ArraySink final : public TourSink {
public:
    ArraySink(const Run& run, const Board& board, std::size_t size, const std::function<void(TourArray)>& visit)
        : run_(run), size_(size), visit_(visit), held_(board) {}

    void append(TourBatch batch) override {
        for (std::size_t first = 0, count = 0; first < batch.size(); first += count) {
            count = std::min(batch.size() - first, size_ - held_.size());
            held_.append(batch, first, count);
            if (held_.size() == size_) hand_over();
        }
    }
    void work() override {}

    void hand_over() {
        if (held_.empty()) return;
        run_.throw_if_stopping();
        TourArray array{held_.size(), held_.length()};
        held_.with_cells([&](auto& cells) { array.squares = std::exchange(cells, {}); });
        Run::isolate([&] { visit_(std::move(array)); });
    }

private:
    const Run& run_;
    std::size_t size_;
    const std::function<void(TourArray)>& visit_;
    TourBatch held_;
};

}  // namespace

std::uint64_t for_each_tour(const Question& question, const std::function<TourVisitor()>& make_visitor,
                            const RunOptions& options) {
    Run run(options);
    VisitingSink sink(run, make_visitor);
    return plan::Listing(Rules(question), run).deliver_all(sink);
}

std::uint64_t for_each_batch(const Question& question, std::size_t batch_size,
                             const std::function<void(TourArray)>& visit, const RunOptions& options) {
    if (batch_size == 0) refuse("a batch needs a tour; give a `batch_size` of 1 or more");
    Run run(options);
    ArraySink sink(run, question.board, batch_size, visit);
    const std::uint64_t tours = plan::Listing(Rules(question), run).deliver_all(sink);
    sink.hand_over();
    return tours;
}

}  // namespace ktour
