#pragma once

#include <string>
#include <vector>

namespace ktour {

/// Curves on logarithmic axes, beside a dashed line from their first x on, along which y is in proportion to x.
struct ScalingPlot {
    struct Point {
        double x = 0;
        double y = 0;
        std::string tooltip;
    };
    struct Curve {
        std::string legend;
        /// By rising x, which are the same for all curves. The first y is 1.
        std::vector<Point> points = {};
    };

    std::string title, subtitle, x_label, y_label;
    std::vector<Curve> curves = {};
};

std::string svg_plot(const ScalingPlot& plot);

}  // namespace ktour
