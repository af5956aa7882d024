#include "run/resources.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/info.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <vector>

#include "ktour/error.hpp"

namespace ktour {
namespace {

/// The positive numbers that `text` begins with. Control groups write "no limit" as `max` or -1, which give none.
std::vector<std::uint64_t> leading_numbers(const std::string& text) {
    std::istringstream stream(text);
    std::vector<std::uint64_t> numbers;
    for (std::int64_t number = 0; stream >> number && number > 0;) numbers.push_back(number);
    return numbers;
}

void lower_to(std::uint64_t& limit, const std::string& text, std::uint64_t unit = 1) {
    const auto numbers = leading_numbers(text);
    if (!numbers.empty() && numbers.front() <= limit / unit) limit = numbers.front() * unit;
}

/// The folders of this process's control group and of its ancestors, whose limits all apply, in both versions.
std::vector<std::string> control_group_folders(const Host& host, const std::string& controller) {
    std::vector<std::string> folders;
    std::istringstream lines(host.read_file("/proc/self/cgroup"));
    for (std::string id, controllers, path;
         std::getline(lines, id, ':') && std::getline(lines, controllers, ':') && std::getline(lines, path);) {
        const bool version_two = controllers.empty();
        if (!version_two && ("," + controllers + ",").find("," + controller + ",") == std::string::npos) continue;
        const std::string root = version_two ? "/sys/fs/cgroup" : "/sys/fs/cgroup/" + controller;
        for (; path.size() > 1 && path.front() == '/'; path.erase(path.rfind('/'))) folders.push_back(root + path);
        folders.push_back(root);
    }
    return folders;
}

/// How many tasks of this `srun` step share the node's allocation.
std::uint64_t slurm_tasks_on_node(const Host& host) {
    const auto tasks = leading_numbers(host.read_variable("SLURM_STEP_TASKS_PER_NODE"));
    return tasks.empty() ? 1 : tasks.front();
}

}  // namespace

Host Host::current() {
    Host host;
    host.cores = static_cast<unsigned>(tbb::info::default_concurrency());
    host.physical_memory = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
        host.address_space = limit.rlim_cur;
    }
    host.read_file = [](const std::string& path) {
        std::ostringstream content;
        content << std::ifstream(path).rdbuf();
        return content.str();
    };
    host.read_variable = [](const std::string& name) {
        const char* value = std::getenv(name.c_str());
        return std::string(value != nullptr ? value : "");
    };
    return host;
}

unsigned available_threads(const Host& host) {
    std::uint64_t threads = host.cores;
    for (const std::string& folder : control_group_folders(host, "cpu")) {
        const std::string version_one =
            host.read_file(folder + "/cpu.cfs_quota_us") + " " + host.read_file(folder + "/cpu.cfs_period_us");
        for (const std::string& text : {host.read_file(folder + "/cpu.max"), version_one}) {
            const auto quota = leading_numbers(text);  // microseconds of CPU, in a period of so many
            if (quota.size() == 2) threads = std::min(threads, (quota[0] + quota[1] - 1) / quota[1]);
        }
    }
    lower_to(threads, host.read_variable("SLURM_CPUS_PER_TASK"));
    if (const auto cpus = leading_numbers(host.read_variable("SLURM_CPUS_ON_NODE")); !cpus.empty()) {
        threads = std::min(threads, cpus.front() / slurm_tasks_on_node(host));
    }
    return static_cast<unsigned>(std::max<std::uint64_t>(threads, 1));
}

std::uint64_t default_memory(const Host& host) {
    constexpr std::uint64_t kibibyte = 1024;
    constexpr std::uint64_t mebibyte = 1024 * kibibyte;
    std::uint64_t bytes = host.physical_memory;

    const std::string label = "MemAvailable:";
    const std::string meminfo = host.read_file("/proc/meminfo");
    if (const std::size_t at = meminfo.find(label); at != std::string::npos) {
        lower_to(bytes, meminfo.substr(at + label.size()), kibibyte);
    }
    for (const std::string& folder : control_group_folders(host, "memory")) {
        lower_to(bytes, host.read_file(folder + "/memory.max"));
        lower_to(bytes, host.read_file(folder + "/memory.limit_in_bytes"));
    }
    lower_to(bytes, host.read_variable("SLURM_MEM_PER_NODE"), mebibyte / slurm_tasks_on_node(host));
    lower_to(bytes, host.read_variable("SLURM_MEM_PER_CPU"), mebibyte * available_threads(host));

    bytes = bytes / 5 * 4;
    return host.address_space ? std::min(bytes, *host.address_space / 2) : bytes;
}

std::uint64_t spare_memory(std::uint64_t memory, unsigned threads) {
    if (memory >= base_memory(threads)) return memory - base_memory(threads);
    throw Error(Error::Kind::bad_input, fmt::format("`memory` is less than the program itself needs; give at least {}M",
                                                    (base_memory(threads) >> 20) + 1));
}

}  // namespace ktour
