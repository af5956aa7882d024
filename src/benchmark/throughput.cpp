#include "benchmark/throughput.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <atomic>
#include <mutex>

#include "benchmark/session.hpp"

namespace ktour::benchmarking {
namespace {

class Throughput {
public:
    Throughput(const UnitWorkload& workload, unsigned threads, Pinning pin, Seconds length, const Run& clock)
        : workload_(workload), length_(length), clock_(clock), run_({.threads = threads, .pin = pin}) {}

    Timing measure() {
        run_.for_each(run_.threads(), [&](std::size_t) { work(); });
        clock_.throw_if_stopping();
        const double seconds_on_one_thread = timed_.count() / static_cast<double>(units_);
        const bool is_search = workload_.subject.name == "search";
        return {seconds_on_one_thread / timers_, watch_.share(run_.threads()), is_search ? work_ : 0, units_};
    }

private:
    bool is_fully_loaded() const {
        // TBB does not promise a thread for every task, so those that have not begun are not awaited for ever.
        constexpr Seconds patience{5};
        return begun_ == run_.threads() || watch_.elapsed() > patience;
    }

    bool is_over() {
        if (!is_over_ && untimed_ == 0 && watch_.elapsed() >= length_) is_over_ = true;
        return is_over_ || run_.stopping() || clock_.stopping();
    }

    void work() {
        ++untimed_;
        ++begun_;
        if (is_over()) return;
        const Worker worker = workload_.make_worker();
        const std::function<bool()> ask = [&] { return is_over(); };
        auto warm_up = checked(worker(ask));
        while (warm_up && !is_fully_loaded()) warm_up = checked(worker(ask));
        const Seconds first = watch_.elapsed();
        Seconds last = first;
        std::uint64_t units = 0;
        while (warm_up && checked(worker(ask)) && !is_over()) {
            last = watch_.elapsed();
            if (units++ == 0) --untimed_;
        }
        if (units == 0) return;
        const std::scoped_lock lock(mutex_);
        ++timers_;
        timed_ += last - first;
        units_ += units;
        work_ = warm_up->work;
    }

    std::optional<Outcome> checked(std::optional<Outcome> outcome) const {
        if (!outcome || outcome->answer == workload_.answer) return outcome;
        fail_for_wrong_answer(fmt::format("after {:.1f} s, a unit of the {} workload gave {} on CPU {}, in place of {}",
                                          clock_.elapsed().count(), workload_.subject.name, outcome->answer,
                                          sched_getcpu(), workload_.answer));
    }

    const UnitWorkload& workload_;
    const Seconds length_;
    const Run& clock_;
    Run run_;
    const IdleMeter watch_{clock_};
    std::atomic<unsigned> begun_ = 0;
    /// The threads that have begun, and have yet to time a unit.
    std::atomic<unsigned> untimed_ = 0;
    std::atomic<bool> is_over_ = false;

    std::mutex mutex_;  // guards what follows
    /// The threads that have timed units, and the sum of their times.
    unsigned timers_ = 0;
    Seconds timed_{};
    std::uint64_t units_ = 0;
    std::uint64_t work_ = 0;
};

}  // namespace

Timing measure_throughput(const UnitWorkload& workload, unsigned threads, Pinning pin, Seconds length,
                          const Run& clock) {
    return Throughput(workload, threads, pin, length, clock).measure();
}

}  // namespace ktour::benchmarking
