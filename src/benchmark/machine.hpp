#pragma once

#include <cstdint>
#include <string>

#include "run/resources.hpp"

namespace ktour::benchmarking {

/// What a benchmark ran on. A number that the system does not tell is 0.
struct Machine {
    std::string cpu;
    unsigned sockets = 0;
    unsigned numa_nodes = 0;
    unsigned cores = 0;
    /// More than `cores` under SMT.
    unsigned hardware_threads = 0;
    /// Those that affinity, a CPU quota and Slurm leave to this process.
    unsigned usable_threads = 0;
    std::uint64_t memory = 0;
};

Machine describe_machine(const Host& host = Host::current());

}  // namespace ktour::benchmarking
