// Whatever the bytes, a parser may only return or throw an Error whose message is safe to print. Each target adds
// what must hold when it returns.
#pragma once

#include <string_view>

#include "ktour/input.hpp"

namespace ktour::fuzz {

/// Each target defines this.
void try_input(std::string_view bytes);

/// Aborts unless the condition holds.
void require(bool holds, std::string_view what);

/// Aborts unless the text is a message that is safe to print.
void require_printable(std::string_view text);

/// Removes the first byte, with which the fuzzer chooses options.
unsigned take_choice(std::string_view& bytes);

/// Reads the bytes as tours, and checks again each tour that is called valid.
void read_and_check(std::string_view bytes, const Input& input);

}  // namespace ktour::fuzz
