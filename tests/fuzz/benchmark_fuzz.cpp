// A benchmark's results. Whatever is read is also compared, and shown in every format.
#include <algorithm>

#include "benchmark/comparison.hpp"
#include "benchmark/result_file.hpp"
#include "harness.hpp"

void ktour::fuzz::try_input(std::string_view bytes) {
    using namespace benchmarking;
    const Report report = result_from_text(bytes, "the input");
    const std::string text = result_to_text(report);
    require(result_to_text(result_from_text(text, "the input")) == text, "a result changed on its way back");

    const BenchResult shown = render(compare({{"a", report}, {"b", report}}));
    const auto is_control = [](unsigned char sign) { return sign < ' ' && sign != '\n'; };
    require(std::ranges::none_of(shown.text + shown.csv + shown.svg, is_control), "a control character is shown");
}
