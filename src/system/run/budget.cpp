#include "system/run/budget.hpp"

#include <sys/mman.h>
#include <bit>
#include <cstring>
#include <new>

namespace ktour {
namespace {

/// Blocks up to this size come from malloc. It is 8 pages, by judgement: a mapping costs two system calls.
constexpr std::size_t small_bytes = 32 << 10;
constexpr std::size_t huge_page_bytes = 2 << 20;

}  // namespace

Budget::Lease Budget::lease(std::size_t bytes, Fill fill) {
    // Sizes are rounded up, to 64, 80, 96, 112, 128, 160 KiB and so on, so that a freed block often fits a later
    // request.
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

std::unique_ptr<Budget::Allocation> Budget::reuse_or_pay(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    const auto leased = [&](std::unique_ptr<Allocation> block) {
        peak_ = std::max(peak_.load(), leased_ += block->bytes);
        return block;
    };
    // A spare may be larger than the request by an eighth for each eighth of the budget that is free. That halves the
    // fresh pages of all of 8x8.
    const std::uint64_t eighths = (limit() - std::min(limit(), used_)) / (limit() / 8 + 1);
    if (const auto kept = spares_.lower_bound(bytes);
        kept != spares_.end() && kept->first <= bytes + bytes / 8 * eighths)
        return leased(std::move(spares_.extract(kept).mapped()));
    // Spares of sizes that no longer occur must not pile up: they raised the peak of all of 8x8 from 2 to 2.6 GiB.
    const std::uint64_t most = std::max(peak_.load(), leased_ + bytes);
    drop_spares_over(std::max(std::min(limit(), most + most / 8), bytes) - bytes);
    if (used_ + bytes > limit_) throw OutOfRoom();
    used_ += bytes;
    return leased(std::make_unique<Allocation>(Allocation{bytes}));
}

void Budget::drop_spares_over(std::uint64_t bytes) {
    for (; !spares_.empty() && used_ > bytes; spares_.erase(std::prev(spares_.end()))) used_ -= spares_.rbegin()->first;
}

void Budget::give_up(std::uint64_t bytes) {
    const std::scoped_lock lock(mutex_);
    drop_spares_over(limit_ -= std::min(bytes, limit()));
}

void Budget::give_back(std::unique_ptr<Allocation> block) {
    const std::scoped_lock lock(mutex_);
    const std::size_t bytes = block->bytes;
    leased_ -= bytes;
    if (bytes > small_bytes) {
        spares_.emplace(bytes, std::move(block));
    } else {
        used_ -= bytes;
    }
}

Pages::Pages(std::size_t bytes) {
    if (bytes == 0) return;
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr): the system's macro
    memory_ = {memory, Unmap{bytes}};
    madvise(memory, bytes, MADV_HUGEPAGE);  // only a hint, so a failure does not matter
}

void Pages::Unmap::operator()(void* memory) const { munmap(memory, bytes); }

}  // namespace ktour
