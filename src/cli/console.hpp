#pragma once

#include <mutex>
#include <string>
#include <string_view>

#include "cli/arguments.hpp"
#include "cli/signals.hpp"
#include "ktour/options.hpp"

namespace ktour::cli {

/// Writes data to standard output. Throws Error if that fails, or if the program is stopped while it has to wait.
void print(std::string_view text);
/// For each piece of a text that takes long to make.
void print_unless_stopped(std::string_view text);
/// Where print() would throw, this drops the text.
void write_error_stream(std::string_view text);

/// A command's standard error: notices, the closing line and the progress bar, as --quiet and --progress ask.
class Console {
public:
    explicit Console(const Arguments& arguments);
    ~Console();
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;

    /// The options of run_options(), wired to this console and to the stop signals.
    RunOptions run(const Arguments& arguments);
    /// For a command that reads --threads in its own way.
    RunOptions run_without_threads(const Arguments& arguments);

    /// One line, unless --quiet.
    void say(std::string_view line);
    /// Takes the bar off the terminal. Call it before printing data.
    void clear_bar();
    /// For data that streams to a terminal, where a bar would tear it.
    void hide_bar_if_printing();

private:
    void draw(const Progress& progress);
    void erase();

    bool quiet_;
    bool on_terminal_;
    bool wants_bar_;
    std::mutex mutex_;  // guards what follows
    bool bar_drawn_ = false;
    Seconds next_draw_;
};

}  // namespace ktour::cli
