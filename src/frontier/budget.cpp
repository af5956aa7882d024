#include "frontier/budget.hpp"

#include <atomic>
#include <bit>
#include <cstring>

#include "base/fail.hpp"
#include "base/words.hpp"

namespace ktour::frontier {
namespace {

constexpr std::size_t small_bytes = 32 << 10;
constexpr std::size_t huge_page_bytes = 2 << 20;
constexpr std::size_t largest_shelf_bytes = 4 * huge_page_bytes;

}  // namespace

std::uint64_t Budget::overhead(unsigned threads, std::size_t vertices) {
    constexpr std::uint64_t program = 14 << 20;
    constexpr std::uint64_t per_thread = 1 << 20;
    constexpr std::uint64_t per_vertex = 3 << 10;
    return program + per_thread * threads + per_vertex * vertices;
}

std::uint64_t Budget::room(const Run& run, std::size_t vertices) {
    return run.memory() - std::min(run.memory(), overhead(run.threads(), vertices));
}

Budget::Lease Budget::lease(std::size_t bytes, Fill fill) {
    // Four sizes to a doubling waste little, and let a block serve again.
    const std::size_t grain = bytes <= small_bytes ? 1 : std::min(std::bit_floor(bytes) / 4, huge_page_bytes);
    const std::size_t size = (bytes + grain - 1) / grain * grain;
    Lease block(reuse_or_pay(size).release(), GiveBack{this});
    if (block->data != nullptr) {
        if (fill == Fill::zeros) std::memset(block->data, 0, bytes);
    } else if (size <= small_bytes) {
        block->small.resize(size);
        block->data = block->small.data();
    } else {
        block->large = Pages(size);
        block->data = block->large.as<std::byte>().data();
    }
    return block;
}

std::unique_ptr<Budget::Block> Budget::reuse_or_pay(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    if (const auto kept = spares_.find(bytes); kept != spares_.end() && !kept->second.empty()) {
        auto block = std::move(kept->second.back());
        kept->second.pop_back();
        return block;
    }
    while (used_ + bytes > limit_) {
        if (spares_.empty()) throw OutOfRoom();
        used_ -= spares_.begin()->first * spares_.begin()->second.size();
        spares_.erase(spares_.begin());
    }
    used_ += bytes;
    return std::make_unique<Block>(Block{bytes});
}

void Budget::give_back(std::unique_ptr<Block> block) {
    const std::scoped_lock lock(mutex_);
    if (block->bytes > small_bytes && block->bytes <= largest_shelf_bytes) {
        spares_[block->bytes].push_back(std::move(block));
    } else {
        used_ -= block->bytes;
    }
}

std::span<const std::uint64_t> Shelves::keep(unsigned worker, std::span<const std::uint64_t> words) {
    Shelf& shelf = shelves_[worker];
    if (shelf.free.size() < words.size()) {
        // Tables grow with the shelf, so that little of it is empty, and come in whole huge pages when they can.
        constexpr std::size_t least = 512;
        constexpr std::size_t most = largest_shelf_bytes / sizeof(std::uint64_t);
        const std::size_t size = std::clamp(std::bit_floor(shelf.words / 2), least, most);
        shelf.free = shelf.tables.emplace_back(*budget_, std::max(size, words.size()), Fill::anything);
    }
    const auto kept = shelf.free.first(words.size());
    std::ranges::copy(words, kept.begin());
    shelf.free = shelf.free.subspan(words.size());
    shelf.words += words.size();
    return kept;
}

std::size_t Shelves::words() const {
    std::size_t total = 0;
    for (const Shelf& shelf : shelves_) total += shelf.words;
    return total;
}

void Workshop::for_each(std::size_t count, const std::function<void(std::size_t, unsigned)>& body) const {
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

std::size_t Workshop::tasks_for(std::size_t work, std::size_t least) const {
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
