#include "frontier/context.hpp"

#include <atomic>
#include <bit>

#include "base/fail.hpp"
#include "base/words.hpp"
#include "run/resources.hpp"

namespace ktour::frontier {

std::uint64_t overhead(unsigned threads, std::size_t vertices) {
    constexpr std::uint64_t buffers_per_thread = 1 << 20;
    constexpr std::uint64_t per_vertex = 3 << 10;
    return base_memory(threads) + buffers_per_thread * threads + per_vertex * vertices;
}

std::uint64_t room(const Run& run, std::size_t vertices) {
    return run.memory() - std::min(run.memory(), overhead(run.threads(), vertices));
}

std::span<const std::uint64_t> Arena::keep(unsigned worker, std::span<const std::uint64_t> words) {
    Shelf& shelf = shelves_[worker];
    if (shelf.free.size() < words.size()) {
        // Tables grow with the shelf, so that little of it is empty, and come in whole huge pages when they can.
        constexpr std::size_t least = 512;
        constexpr std::size_t most = Budget::largest_spare / sizeof(std::uint64_t);
        const std::size_t size = std::clamp(std::bit_floor(shelf.words / 2), least, most);
        shelf.free = shelf.tables.emplace_back(*budget_, std::max(size, words.size()), Fill::anything);
    }
    const auto kept = shelf.free.first(words.size());
    std::ranges::copy(words, kept.begin());
    shelf.free = shelf.free.subspan(words.size());
    shelf.words += words.size();
    return kept;
}

std::size_t Arena::words() const {
    std::size_t total = 0;
    for (const Shelf& shelf : shelves_) total += shelf.words;
    return total;
}

void Context::for_each(std::size_t count, const std::function<void(std::size_t, unsigned)>& body) const {
    if (count == 1) {
        run.throw_if_stopping();
        return body(0, 0);
    }
    std::atomic<bool> out_of_room = false;
    run.for_each(count, [&](std::size_t task) {
        try {
            if (!out_of_room) body(task, Run::worker());
        } catch (const OutOfRoom&) {
            out_of_room = true;
        }
    });
    if (out_of_room) throw OutOfRoom();
}

std::size_t Context::tasks_for(std::size_t work, std::size_t least) const {
    // However few the threads, tasks stay short enough to stop soon.
    constexpr std::size_t longest = 32;
    return std::max(
        {std::min(work / least, tasks_per_thread * run.threads()), work / (least * longest), std::size_t{1}});
}

void refuse_for_memory(const Run& run) {
    refuse(
        "the frontier engine's tables do not fit in {}, even in passes; raise `memory`, or ask about a smaller board",
        describe_bytes(static_cast<double>(run.memory())));
}

}  // namespace ktour::frontier
