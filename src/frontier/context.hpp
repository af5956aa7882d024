// The frontier engine's tables are as large as the memory allows, and a count must neither pass the user's limit nor
// give up while there is room. So every table is paid for from a Budget, which throws OutOfRoom, and the caller then
// tries again with less. This file divides a run's memory into such budgets, and hands threads and memory to the
// kernel.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "system/run/budget.hpp"
#include "system/run/run.hpp"

namespace ktour::frontier {

/// What the process needs beside the tables: its code, the workers' stacks and small buffers, and the graph with its
/// order and steps. The figures are round ones, set by trial.
std::uint64_t overhead(unsigned threads, std::size_t vertices);
/// What is left of a memory for tables.
std::uint64_t room_in(std::uint64_t memory, unsigned threads, std::size_t vertices);
inline std::uint64_t room(const Run& run, std::size_t vertices) {
    return room_in(run.memory(), run.threads(), vertices);
}

/// Throws Error unless the run's memory has room for a graph's order and steps, before they are made.
void check_room(const Run& run, std::size_t vertices);

/// Nobody knows how many states a pattern has until they are added up. So each worker appends its lists to tables of
/// its own, with no lock, and all are freed together.
class Arena {
public:
    Arena() = default;
    Arena(Budget& budget, unsigned workers) : budget_(&budget), shares_(workers) {}

    /// Room for a worker's next list. It takes `size` words at most, and keep() says how many it did.
    std::uint64_t* reserve(unsigned worker, std::size_t size) {
        WorkerShare& share = shares_[worker];
        if (share.free.size() < size) grow(share, size);
        return share.free.data();
    }
    std::span<const std::uint64_t> keep(unsigned worker, std::size_t size) {
        WorkerShare& share = shares_[worker];
        share.words += size;
        return std::exchange(share.free, share.free.subspan(size)).first(size);
    }
    /// A copy of whole words.
    std::span<const std::byte> keep(unsigned worker, std::span<const std::byte> bytes) {
        const std::size_t words = bytes.size() / sizeof(std::uint64_t);
        std::ranges::copy(bytes, reinterpret_cast<std::byte*>(reserve(worker, words)));
        return std::as_bytes(keep(worker, words));
    }

    std::size_t words() const;
    /// Frees all lists, but keeps each worker's last table for the next ones.
    void clear();

private:
    struct alignas(64) WorkerShare {
        std::vector<Table<std::uint64_t>> tables;
        std::span<std::uint64_t> free;
        std::size_t words = 0;
    };

    [[gnu::noinline]] void grow(WorkerShare& share, std::size_t size);

    Budget* budget_ = nullptr;
    std::vector<WorkerShare> shares_;
};

/// A std::vector of plain values that is paid for.
template <class Value>
class GrowingTable {
public:
    std::span<Value> values() const { return table_.first(size_); }
    void clear(std::size_t kept = 0) { size_ = kept; }
    /// A new last value, to be assigned to.
    Value& append(Budget& budget) {
        if (size_ == table_.size()) [[unlikely]]
            grow(budget);
        return table_[size_++];
    }

private:
    [[gnu::noinline]] void grow(Budget& budget) {
        Table<Value> larger(budget, 2 * size_ + 16, Fill::anything);
        std::ranges::copy(table_, larger.begin());
        table_ = std::move(larger);
    }

    Table<Value> table_;
    std::size_t size_ = 0;
};

struct Loops;
const Loops* fastest_loops();

/// Choices that change how states are stored and added, but never a count. The tests sweep them, and the defaults are
/// by judgement. Other densities were no quicker on closed 8x8, and the room for a piece was tried on a part of 9x10.
struct Tuning {
    const Loops* loops = fastest_loops();
    /// Counts are stored as if they had at least so many bits.
    unsigned least_bits = 0;
    /// A tile is dense if that takes at most this share of the bytes that it would take otherwise.
    std::size_t dense_percent = 150;
    /// An array of sums is scanned whole if a state is added for at least one in so many of its ranks.
    std::size_t sparsest_scan = 8;
    /// A front is cut into pieces if it has over so many bytes for each thread, and that repeats no work.
    std::uint64_t piece_bytes = 32 << 20;
    /// It is also cut if the free memory is less than so many times its size. More is safer, since the front is kept
    /// while its pieces grow and are cut again.
    std::uint64_t room_per_piece = 2;
    /// Its pieces may then repeat each other's work. One such cut costs little, but cuts within cuts can cost any
    /// multiple of the time. This is how deep they may go on the first side.
    unsigned repeating_cuts = 1;
};

struct Context {
    static constexpr std::size_t tasks_per_thread = 64;
    static constexpr std::size_t least_indices_per_task = 512;

    /// Calls `body` for each of `count` tasks, in parallel, with the number of the worker. Unlike Run::for_each, it
    /// leaves the run fit for use after OutOfRoom, and costs nothing for a single task.
    void for_each(std::size_t count, const std::function<void(std::size_t task, unsigned worker)>& body) const;

    /// Calls `body` for each index below `count`, in parallel, where one call is too little for a task.
    template <class Body>
    void for_each_index(std::size_t count, const Body& body) const {
        const std::size_t tasks = tasks_for(count, least_indices_per_task);
        for_each(tasks, [&](std::size_t task, unsigned) {
            for (std::size_t at = count * task / tasks; at < count * (task + 1) / tasks; ++at) body(at);
        });
    }

    /// How many workers so many tasks may be given to, for sizing an array by worker.
    unsigned workers(std::size_t tasks) const { return tasks == 1 || run.threads() == 1 ? 1 : run.threads(); }

    /// Into how many tasks to cut `work`, so that every thread has many but none is less than `least`.
    std::size_t tasks_for(std::size_t work, std::size_t least) const;

    Run& run;
    Budget& budget;
    Tuning tuning = {};
};

/// A context that has all the room of a run to itself.
struct Workspace {
    Workspace(Run& run, std::size_t vertices, const Tuning& tuning = {})
        : budget(room(run, vertices)), context{run, budget, tuning} {}

    Budget budget;
    Context context;
};

/// Piece `index` of `count` even pieces.
template <class Value>
std::span<Value> piece_of(std::span<Value> whole, std::size_t index, std::size_t count) {
    const std::size_t first = whole.size() * index / count;
    return whole.subspan(first, whole.size() * (index + 1) / count - first);
}

/// Throws the Error that says that the run's memory is too small.
[[noreturn]] void refuse_for_memory(const Run& run);

}  // namespace ktour::frontier
