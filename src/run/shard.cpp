// A shard's place, as typed or as a launcher gives it through the environment.
#include "run/shard.hpp"

#include <array>
#include <cstdlib>

#include "base/fail.hpp"
#include "base/words.hpp"

namespace ktour {
namespace {

std::optional<std::uint64_t> launcher_number(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr ? parse_digits(value) : std::nullopt;
}

Shard shard_of(std::uint64_t index, std::uint64_t count) {
    if (count < 1 || count > Shard::max_count) refuse("the number of shards must be from 1 to {}", Shard::max_count);
    if (index >= count) refuse("there is no shard {} of {}; shards run from 0 to {}", index, count, count - 1);
    return {static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(count)};
}

/// The size of a Slurm array with no gaps. A rerun of some ids must not pass for a smaller split.
std::uint64_t full_array_size() {
    const auto least = launcher_number("SLURM_ARRAY_TASK_MIN");
    const auto most = launcher_number("SLURM_ARRAY_TASK_MAX");
    const auto size = launcher_number("SLURM_ARRAY_TASK_COUNT");
    if (!least || !most || !size || *least > 1 || *size < 2 || *most - *least + 1 != *size) {
        refuse("`shard=auto` needs a full Slurm array such as 0-15 or 1-16; give the number of shards as auto/N");
    }
    return *size;
}

Shard shard_from_launcher(std::optional<std::uint64_t> count) {
    if (const auto id = launcher_number("SLURM_ARRAY_TASK_ID")) {
        const Shard first = shard_of(0, count ? *count : full_array_size());
        return shard_of(*id % first.count, first.count);
    }
    // MPI goes first, since the ranks of an mpirun inside a Slurm job all inherit one SLURM_PROCID.
    constexpr std::array<std::array<const char*, 2>, 3> launchers = {{
        {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
        {"PMI_RANK", "PMI_SIZE"},
        {"SLURM_PROCID", "SLURM_NTASKS"},
    }};
    for (const auto& [rank_variable, size_variable] : launchers) {
        const auto rank = launcher_number(rank_variable);
        if (!rank) continue;
        if (!count) count = launcher_number(size_variable);
        if (!count) refuse("`shard=auto` found no {}; give the number of shards as auto/N", size_variable);
        return shard_of(*rank, *count);
    }
    refuse("`shard=auto` found no Slurm array, srun or mpirun; start it under one, or give I/N such as 0/16");
}

}  // namespace

void check_shard(Shard shard) { shard_of(shard.index, shard.count); }

Shard Shard::parse(std::string_view text) {
    if (text == "auto") return shard_from_launcher(std::nullopt);
    const auto sides = split(text, "/");
    const auto place = parse_digits(sides.front());
    const auto shards = parse_digits(sides.back());
    if (sides.size() != 2 || !shards || (!place && sides.front() != "auto")) {
        refuse("{} is not a shard; give I/N such as 0/16, auto/N or auto", quote(text));
    }
    return place ? shard_of(*place, *shards) : shard_from_launcher(shards);
}

}  // namespace ktour
