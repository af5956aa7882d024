#include "run/budget.hpp"

#include <bit>
#include <cstring>

namespace ktour {
namespace {

constexpr std::size_t small_bytes = 32 << 10;
constexpr std::size_t huge_page_bytes = 2 << 20;

}  // namespace

Budget::Lease Budget::lease(std::size_t bytes, Fill fill) {
    // Four sizes to a doubling waste little, and let a block serve again.
    const std::size_t grain = bytes <= small_bytes ? 1 : std::min(std::bit_floor(bytes) / 4, huge_page_bytes);
    const std::size_t size = (bytes + grain - 1) / grain * grain;
    Lease block(reuse_or_pay(size).release(), GiveBack{this});
    peak_ = std::max(peak_.load(), leased_ += size);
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
    leased_ -= block->bytes;
    if (block->bytes > small_bytes && block->bytes <= largest_spare) {
        spares_[block->bytes].push_back(std::move(block));
    } else {
        used_ -= block->bytes;
    }
}

}  // namespace ktour
