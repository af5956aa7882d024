#include "wording.hpp"

#include <map>

namespace ktour::python {
namespace {

std::string respelled(const std::string& term) {
    const std::map<std::string_view, std::string_view> irregular = {
        {"Board::remove()", "remove"},
        {"equivalence=undirected", "undirected=True"},
        {"equivalence=up_to_symmetry", "up_to_symmetry=True"},
        {"form", "from_"},
        {"hole_chars", "hole"},
        {"kind=closed", "closed=True"},
        {"size", "n"},
        {"use_manifest=false", "no_manifest=True"}};
    if (const auto found = irregular.find(term); found != irregular.end()) return std::string(found->second);

    const std::size_t equals = term.find('=');
    if (equals == std::string::npos) return term;
    const std::string value = term.substr(equals + 1);
    const bool is_word = value.find_first_not_of("abcdefghijklmnopqrstuvwxyz-") == std::string::npos;
    return respelled(term.substr(0, equals)) + (is_word ? "='" + value + "'" : "=" + value);
}

}  // namespace

std::string for_python(std::string_view message) {
    std::string result;
    for (;;) {
        const std::size_t open = message.find('`');
        const std::size_t close = message.find('`', open + 1);
        if (close == std::string_view::npos) return result.append(message);
        result.append(message.substr(0, open + 1));
        result += respelled(std::string(message.substr(open + 1, close - open - 1))) + '`';
        message.remove_prefix(close + 1);
    }
}

}  // namespace ktour::python
