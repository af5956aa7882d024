#include "draw/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>

namespace ktour {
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

std::string xml_text(const std::string& words) {
    return boost::replace_all_copy(boost::replace_all_copy(words, "&", "&amp;"), "<", "&lt;");
}

std::string plot_label(double x, double y, std::string_view attributes, const std::string& words) {
    return fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", x, y, attributes, xml_text(words));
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

std::string plot_curve(const ScalingPlot::Curve& curve, const Axis& across, const Axis& up, std::string_view colour) {
    std::string points;
    std::string dots;
    for (const auto& point : curve.points) {
        const double x = across.place(point.x);
        const double y = up.place(point.y);
        points += fmt::format("{:.1f},{:.1f} ", x, y);
        dots += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='4' fill='{}'><title>{}</title></circle>\n", x, y,
                            colour, xml_text(point.tooltip));
    }
    return fmt::format("<polyline points='{}' fill='none' stroke='{}' stroke-width='2'/>\n{}", points, colour, dots);
}

}  // namespace

std::string svg_plot(const ScalingPlot& plot) {
    const double fewest = plot.curves.front().points.front().x;
    const double most = plot.curves.front().points.back().x;
    std::vector<double> heights = {most / fewest};
    for (const auto& curve : plot.curves) {
        for (const auto& point : curve.points) heights.push_back(point.y);
    }
    const Axis across(fewest, most, plot_left, plot_right);
    const Axis up(std::ranges::min(heights), std::ranges::max(heights), plot_bottom, plot_top);

    std::string svg = fmt::format(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
        "font-family='sans-serif' font-size='13'>\n<rect width='{0}' height='{1}' fill='white'/>\n",
        plot_width, plot_height);
    svg += plot_label(plot_left, 28, "font-size='16' font-weight='bold'", plot.title);
    svg += plot_label(plot_left, 50, "fill='#555'", plot.subtitle);
    svg += plot_grid(across, up);
    svg += plot_label((plot_left + plot_right) / 2, plot_bottom + 44, "text-anchor='middle'", plot.x_label);
    svg += plot_label(-(plot_top + plot_bottom) / 2, 22, "text-anchor='middle' transform='rotate(-90)'", plot.y_label);
    svg += plot_line(across.place(fewest), up.place(1), across.place(most), up.place(most / fewest),
                     "stroke='#777' stroke-dasharray='5 4'");

    double legend = plot_top + 20;
    for (std::size_t index = 0; index < plot.curves.size(); ++index, legend += 18) {
        const std::string_view colour = series_colours[index % series_colours.size()];
        svg += plot_curve(plot.curves[index], across, up, colour);
        svg += plot_label(plot_left + 10, legend, fmt::format("fill='{}'", colour), plot.curves[index].legend);
    }
    return svg + plot_label(plot_left + 10, legend, "fill='#777'", "dashed: ideal") + "</svg>\n";
}

}  // namespace ktour
