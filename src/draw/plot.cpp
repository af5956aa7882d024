#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "benchmark/report.hpp"
#include "formats/record.hpp"

namespace ktour::benchmarking {
namespace {

// The picture's size, and the edges of the plotting area within it.
constexpr int plot_width = 640;
constexpr int plot_height = 460;
constexpr double plot_left = 70;
constexpr double plot_right = 610;
constexpr double plot_top = 70;
constexpr double plot_bottom = 400;

/// Told apart by the colour-blind too.
constexpr std::array<std::string_view, 2> series_colours = {"#0072b2", "#d55e00"};

/// A logarithmic axis between two powers of two.
class Axis {
public:
    Axis(double least, double most, double from, double to)
        : low_(static_cast<int>(std::floor(std::log2(least)))),
          high_(std::max(static_cast<int>(std::ceil(std::log2(most))), low_ + 1)),
          from_(from),
          to_(to) {}

    double place(double value) const { return from_ + (to_ - from_) * (std::log2(value) - low_) / (high_ - low_); }

    std::vector<double> ticks() const {
        std::vector<double> values;
        for (int power = low_; power <= high_; ++power) values.push_back(std::ldexp(1, power));
        return values;
    }

private:
    int low_;
    int high_;
    double from_;
    double to_;
};

std::string plot_label(double x, double y, std::string_view attributes, std::string_view words) {
    std::string escaped;
    for (const char letter : words) {
        escaped += letter == '<' ? "&lt;" : letter == '&' ? "&amp;" : std::string(1, letter);
    }
    return fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", x, y, attributes, escaped);
}

std::string plot_line(double x1, double y1, double x2, double y2, std::string_view attributes) {
    return fmt::format("<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' {}/>\n", x1, y1, x2, y2, attributes);
}

std::string plot_grid(const Axis& across, const Axis& up) {
    std::string svg;
    for (const double tick : across.ticks()) {
        svg += plot_line(across.place(tick), plot_top, across.place(tick), plot_bottom, "stroke='#ddd'");
        svg += plot_label(across.place(tick), plot_bottom + 20, "text-anchor='middle'", fmt::format("{:g}", tick));
    }
    for (const double tick : up.ticks()) {
        svg += plot_line(plot_left, up.place(tick), plot_right, up.place(tick), "stroke='#ddd'");
        svg += plot_label(plot_left - 8, up.place(tick) + 4, "text-anchor='end'", fmt::format("{:g}", tick));
    }
    return svg;
}

std::string plot_curve(const Series& series, const Axis& across, const Axis& up, std::string_view colour) {
    std::string points;
    std::string dots;
    for (const Row& row : series.rows) {
        const double x = across.place(row.threads);
        const double y = up.place(row.speed_up);
        points += fmt::format("{:.1f},{:.1f} ", x, y);
        dots += fmt::format(
            "<circle cx='{:.1f}' cy='{:.1f}' r='4' fill='{}'><title>{} threads: {:.3f} s</title></circle>\n", x, y,
            colour, row.threads, row.seconds);
    }
    return fmt::format("<polyline points='{}' fill='none' stroke='{}' stroke-width='2'/>\n{}", points, colour, dots);
}

}  // namespace

std::string report_svg(const Report& report) {
    const double fewest = report.series.front().rows.front().threads;
    const double most = report.series.front().rows.back().threads;
    std::vector<double> speed_ups = {most / fewest};
    for (const Series& series : report.series) {
        for (const Row& row : series.rows) speed_ups.push_back(row.speed_up);
    }
    const Axis across(fewest, most, plot_left, plot_right);
    const Axis up(std::ranges::min(speed_ups), std::ranges::max(speed_ups), plot_bottom, plot_top);

    std::string svg = fmt::format(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
        "font-family='sans-serif' font-size='13'>\n<rect width='{0}' height='{1}' fill='white'/>\n",
        plot_width, plot_height);
    svg += plot_label(plot_left, 28, "font-size='16' font-weight='bold'", report.machine.cpu);
    svg += plot_label(plot_left, 50, "fill='#555'",
                      fmt::format("ktour {}, preset {} (version {}), {} kernel, {} usable threads", version(),
                                  report.preset, workloads_version, report.kernel, report.machine.usable_threads));
    svg += plot_grid(across, up);
    svg += plot_label((plot_left + plot_right) / 2, plot_bottom + 44, "text-anchor='middle'", "threads");
    svg += plot_label(-(plot_top + plot_bottom) / 2, 22, "text-anchor='middle' transform='rotate(-90)'",
                      fmt::format("speed-up over {:g} thread{}", fewest, fewest > 1 ? "s" : ""));
    svg += plot_line(across.place(fewest), up.place(1), across.place(most), up.place(most / fewest),
                     "stroke='#777' stroke-dasharray='5 4'");

    double legend = plot_top + 20;
    for (std::size_t index = 0; index < report.series.size(); ++index, legend += 18) {
        const Series& series = report.series[index];
        const std::string_view colour = series_colours[index % series_colours.size()];
        svg += plot_curve(series, across, up, colour);
        svg += plot_label(
            plot_left + 10, legend, fmt::format("fill='{}'", colour),
            fmt::format("{}: at best {:.3e} tours/s", engine_name(series.workload.engine), series.best().rate));
    }
    return svg + plot_label(plot_left + 10, legend, "fill='#777'", "dashed: ideal") + "</svg>\n";
}

}  // namespace ktour::benchmarking
