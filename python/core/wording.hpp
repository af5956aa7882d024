#pragma once

#include <string>
#include <string_view>

namespace ktour::python {

/// A message of the library, with the options and calls that it has in backquotes spelled as Python has them.
std::string for_python(std::string_view message);

}  // namespace ktour::python
