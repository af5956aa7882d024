// What stops the program: signals and --time-limit.
#pragma once

#include <optional>

#include "ktour/options.hpp"

namespace ktour::cli {

/// Makes a closed pipe and a file size limit into failed writes, so that we can clean up after them.
void ignore_write_signals();

/// From now on SIGINT, SIGTERM, SIGHUP and SIGUSR1 ask it to stop. A second SIGINT ends the process at once.
void catch_stop_signals();

/// Starts the clock. Call it before any thread starts.
void limit_time(std::optional<Seconds> limit);

/// Options under which a call heeds those signals and that limit.
RunOptions stop_options();

/// Throws Error once either says to stop. For the program's own work and waits, during a call or outside one.
void throw_if_stopped();

/// The first signal that asked to stop, or 0.
int caught_signal();

}  // namespace ktour::cli
