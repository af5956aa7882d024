// What this process may use. TBB follows the affinity mask, but knows nothing of a container's or Slurm's limits.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace ktour {

/// Where the limits are read from. Tests describe other machines with it.
struct Host {
    /// The machine that we run on.
    static Host current();

    unsigned cores = 1;  ///< In the affinity mask.
    std::uint64_t physical_memory = 0;
    std::optional<std::uint64_t> address_space;  ///< `ulimit -v`
    /// The content of a file under /proc or /sys, or the value of an environment variable; empty if there is none.
    std::function<std::string(const std::string& path)> read_file;
    std::function<std::string(const std::string& name)> read_variable;
};

/// The least of the cores in the affinity mask, the control group's CPU quota rounded up, and Slurm's allocation.
unsigned available_threads(const Host& host = Host::current());

/// Four fifths of the least of the machine's available memory, the control group's limit and Slurm's allocation; and
/// at most half the address space, of which thread stacks and malloc's arenas reserve much.
std::uint64_t default_memory(const Host& host = Host::current());

/// What the program, its libraries and its threads take before any table is made.
constexpr std::uint64_t base_memory(unsigned threads) {
    return (std::uint64_t{12} << 20) + (std::uint64_t{threads} << 17);
}

/// The same with the buffers, the checksum and the compressor of a job that reads or writes tours.
constexpr std::uint64_t base_memory_with_files(unsigned threads) {
    return base_memory(threads) + (std::uint64_t{4} << 20);
}

/// What is left of `memory` for tables. Throws Error if it is less than the base.
std::uint64_t spare_memory(std::uint64_t memory, unsigned threads);

}  // namespace ktour
