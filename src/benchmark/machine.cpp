#include "benchmark/machine.hpp"

#include <fmt/format.h>

#include <set>
#include <vector>

#include "base/words.hpp"

namespace ktour::benchmarking {
namespace {

/// The numbers in one of Linux's lists, such as `0-3,8`.
std::vector<unsigned> listed_numbers(const std::string& list) {
    std::vector<unsigned> numbers;
    for (const std::string_view range : split(trim(list), ",")) {
        const auto ends = split(range, "-");
        const auto first = parse_digits(ends.front());
        const auto last = parse_digits(ends.back());
        if (!first || !last) continue;
        for (std::uint64_t number = *first; number <= *last; ++number) numbers.push_back(static_cast<unsigned>(number));
    }
    return numbers;
}

/// The first processor's value for a field of /proc/cpuinfo.
std::string cpu_field(const std::string& cpuinfo, std::string_view field) {
    for (const std::string_view line : split(cpuinfo, "\n")) {
        const std::size_t colon = line.find(':');
        if (colon != std::string_view::npos && trim(line.substr(0, colon)) == field) {
            return std::string(trim(line.substr(colon + 1)));
        }
    }
    return {};
}

std::string cpu_name(const std::string& cpuinfo) {
    if (std::string name = cpu_field(cpuinfo, "model name"); !name.empty()) return name;
    const std::string part = cpu_field(cpuinfo, "CPU part");  // Arm processors give only numbers
    return part.empty() ? "unknown"
                        : fmt::format("Arm implementer {} part {}", cpu_field(cpuinfo, "CPU implementer"), part);
}

}  // namespace

Machine describe_machine(const Host& host) {
    const std::vector<unsigned> online = listed_numbers(host.read_file("/sys/devices/system/cpu/online"));
    std::set<std::string> sockets;
    std::set<std::string> cores;
    for (const unsigned cpu : online) {
        const std::string topology = fmt::format("/sys/devices/system/cpu/cpu{}/topology/", cpu);
        sockets.insert(host.read_file(topology + "physical_package_id"));
        cores.insert(host.read_file(topology + "thread_siblings_list"));
    }
    sockets.erase("");
    cores.erase("");
    return {cpu_name(host.read_file("/proc/cpuinfo")),
            static_cast<unsigned>(sockets.size()),
            static_cast<unsigned>(listed_numbers(host.read_file("/sys/devices/system/node/online")).size()),
            static_cast<unsigned>(cores.size()),
            static_cast<unsigned>(online.size()),
            available_threads(host),
            host.physical_memory};
}

}  // namespace ktour::benchmarking
