#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "report/pictures/label_space.hpp"
#include "report/pictures/markup.hpp"
#include "report/pictures/packet_terms.hpp"
#include "report/pictures/palette.hpp"
#include "report/pictures/sequence.hpp"
#include "report/pictures/time_axis.hpp"
#include "report/run/explanation.hpp"

namespace tryst {
namespace {

constexpr std::string_view svg_style = R"(<style>
text{font:12px 'Helvetica Neue',Arial,sans-serif;fill:#1f2937;dominant-baseline:central}
rect{shape-rendering:crispEdges}.ground{fill:#fff}
.halo{paint-order:stroke;stroke:#fff;stroke-width:4px;stroke-linejoin:round}
.title{font-size:15px;font-weight:600}.rank{font-size:13px;font-weight:600}
.faint{fill:#667085;font-size:11px}.wait{fill:#667085;font-style:italic}
.stuck{fill:#d8434f;font-weight:600}.rule{stroke:#eef0f4}.life{stroke:#c5cbd6}
.arrow{stroke:#1f2937;stroke-width:1.2}.head{fill:#1f2937}.data{stroke-width:2.6}
.unread{stroke:#d8434f;stroke-width:2;stroke-dasharray:2 3}
@media(prefers-color-scheme:dark){text,.head{fill:#e5e9f0}.ground{fill:#11161d}
.halo{stroke:#11161d}.faint,.wait{fill:#98a2b3}.stuck{fill:#f0707a}.rule{stroke:#1d242e}
.life{stroke:#3a4453}.arrow{stroke:#e5e9f0}}
</style>
)";

constexpr double svg_margin = 16;
constexpr double axis_width = 62;
constexpr double chart_top = 84;
constexpr double bar_width = 12;
/// Below the last event, for what goes on for ever.
constexpr double deadlock_room = 44;

/// An estimate, since the viewer chooses the font.
double text_width(std::string_view text, double font_size = 12) {
  return 0.53 * font_size * static_cast<double>(text.size());
}

std::string svg_text(double x, double y, std::string_view classes, std::string_view anchor,
                     std::string_view text) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" class=\"{}\" text-anchor=\"{}\">{}</text>\n",
                     x, y, classes, anchor, escape_markup(text));
}

std::string svg_line(double x1, double y1, double x2, double y2, std::string_view classes) {
  return fmt::format("<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" class=\"{}\"/>\n", x1, y1, x2, y2,
                     classes);
}

std::string svg_frame(double x, double y, double angle) {
  return fmt::format("translate({:.1f} {:.1f}) rotate({:.1f})", x, y,
                     angle * 180 / std::numbers::pi);
}

std::string svg_bar(double x, double y, double height, Reason reason) {
  return fmt::format(
      "<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{}\" height=\"{:.1f}\" fill=\"{}\"/>\n", x, y,
      bar_width, height, style_of(reason).colour);
}

/// One chart. The first rank's labels are on its left, and the others' on their right.
class SvgChart {
 public:
  SvgChart(const TitledSequence& titled, const TimeAxis& axis, double left)
      : title_(titled.title), chart_(titled.sequence), axis_(axis), left_(left) {
    std::vector<double> label_room(chart_.ranks.size(), 40);
    double arrow_room = 180;
    for (const Sequence::Event& event : chart_.events) {
      double& room = event.kind == Kind::arrow ? arrow_room : label_room[event.column];
      room = std::max(room, text_width(event.text) + (event.kind == Kind::arrow ? 70 : 20));
    }
    xs_.push_back(left + label_room.front());
    for (std::size_t column = 1; column < label_room.size(); ++column) {
      xs_.push_back(xs_.back() +
                    std::max(arrow_room, column > 1 ? label_room[column - 1] + 20 : 0));
    }
    right_ = std::max(xs_.back() + label_room.back(), left + text_width(title_, 15.5));
  }

  double right() const { return right_; }

  std::string draw() && {
    shapes_ = svg_text((left_ + right_) / 2, 26, "title", "middle", title_);
    for (std::size_t column = 0; column < xs_.size(); ++column) shapes_ += lifeline(column);

    // Arrows come last, since their labels can move out of the others' way.
    std::vector<std::pair<const Sequence::Event*, double>> arrows;
    std::map<std::pair<Time, std::size_t>, int> lines;
    for (const Sequence::Event& event : chart_.events) {
      const double y =
          top_of(event.time) + TimeAxis::line_height * lines[{event.time, event.column}]++;
      if (event.kind == Kind::arrow) {
        arrows.emplace_back(&event, y);
      } else {
        add_label(event, event.kind == Kind::stuck ? y + deadlock_room - TimeAxis::line_height : y);
      }
    }
    for (const auto& [event, y] : arrows) add_arrow(*event, y);
    return shapes_ + labels_;
  }

 private:
  using Kind = Sequence::Event::Kind;

  double top_of(Time time) const {
    return chart_top +
           (time > chart_.window.until ? axis_.bottom_of(chart_.window.until) : axis_.top_of(time));
  }

  double bottom() const { return top_of(Time::max()) + (chart_.run->result ? 0 : deadlock_room); }

  std::string lifeline(std::size_t column) const {
    const double x = xs_[column];
    std::string svg = svg_text(x, chart_top - 24, "rank", "middle",
                               fmt::format("rank {}", chart_.ranks[column])) +
                      svg_line(x, chart_top - 10, x, bottom() + 8, "life");
    for (const Timeline::Span& span : chart_.spans[column]) {
      const double top = top_of(span.start);
      const double height = top_of(span.end) - top;
      if (height > 0) svg += svg_bar(x - bar_width / 2, top, height, span.reason);
    }
    return svg;
  }

  void add_label(const Sequence::Event& event, double y) {
    const char* classes = event.kind == Kind::stuck  ? "halo stuck"
                          : event.kind == Kind::call ? "halo"
                                                     : "halo wait";
    const bool is_left = event.column == 0;
    const double x = xs_[event.column] + (is_left ? -bar_width : bar_width);
    labels_ += svg_text(x, y, classes, is_left ? "end" : "start", event.text);
    if (!is_left) space_.take({x, y, 0, text_width(event.text)});
  }

  void add_arrow(const Sequence::Event& event, double y1) {
    const Timeline::Flight& flight = *event.flight;
    const double side = event.to_column > event.column ? 1 : -1;
    const double x1 = xs_[event.column] + side * bar_width / 2;
    const double x2 = xs_[event.to_column] - side * bar_width / 2;
    const double y2 = std::max(y1, top_of(flight.arrival));
    const double angle = std::atan2(y2 - y1, x2 - x1);

    shapes_ += fmt::format(
        "<g><title>{}</title>{}<path d=\"M0 0l-10 4v-8z\" class=\"head\" transform=\"{}\"/></g>\n",
        escape_markup(event.text),
        svg_line(x1, y1, x2 - 7 * std::cos(angle), y2 - 7 * std::sin(angle),
                 flight.is_data ? "arrow data" : "arrow"),
        svg_frame(x2, y2, angle));
    const double taken =
        flight.matched == Time::max() ? bottom() : top_of(std::max(flight.end, flight.matched));
    if (taken > y2 + 8) shapes_ += svg_line(x2 - side * 4, y2 + 4, x2 - side * 4, taken, "unread");
    add_arrow_label(event.text, {x1, y1, angle, std::hypot(x2 - x1, y2 - y1)});
  }

  /// At the first free place from the tail, above the arrow or else below. In a crowd there may be
  /// none, and the text is then only the arrow's tip.
  void add_arrow_label(const std::string& text, const LabelSpace::Label& arrow) {
    constexpr double step = 12;
    const double along_x = std::cos(arrow.angle);
    const double along_y = std::sin(arrow.angle);
    const bool goes_right = along_x > 0;
    const double width = text_width(text);
    for (const double above : {goes_right ? 9 : -9, goes_right ? -9 : 9}) {
      for (int steps = 1; (steps + 1) * step + width < arrow.length; ++steps) {
        const double along = steps * step + 6 * along_y;
        const LabelSpace::Label label{arrow.x + along * along_x + above * along_y,
                                      arrow.y + along * along_y - above * along_x, arrow.angle,
                                      width};
        if (!space_.is_free(label)) continue;
        space_.take(label);
        labels_ += fmt::format(
            "<g transform=\"{}\">{}</g>\n",
            svg_frame(label.x, label.y, goes_right ? arrow.angle : arrow.angle - std::numbers::pi),
            svg_text(0, 0, "halo", goes_right ? "start" : "end", text));
        return;
      }
    }
  }

  std::string_view title_;
  const Sequence& chart_;
  const TimeAxis& axis_;
  double left_;
  double right_ = 0;
  std::vector<double> xs_;
  std::string shapes_;
  std::string labels_;
  LabelSpace space_;
};

std::string axis_svg(const TimeAxis& axis, double right) {
  std::string svg;
  std::string previous;
  for (const auto& [time, moment] : axis.moments()) {
    if (!moment.is_labelled || std::exchange(previous, to_string(time)) == to_string(time))
      continue;
    const double y = chart_top + moment.top;
    svg += svg_line(svg_margin + axis_width - 4, y, right, y, "rule") +
           svg_text(svg_margin + axis_width - 10, y, "faint", "end", to_string(time));
  }
  return svg;
}

/// The key and the notes. It moves `y` below them.
std::string legend_svg(std::span<const TitledSequence> charts, double right, double& y) {
  std::set<Reason> reasons;
  std::vector<std::string> terms;
  std::set<std::string> notes{"Time runs down, and is stretched where events are close."};
  for (const auto& [title, chart] : charts) {
    for (const auto& column : chart.spans) {
      for (const Timeline::Span& span : column) {
        if (span.start < chart.window.until) reasons.insert(span.reason);
      }
    }
    for (const std::string& term : terms_in(chart)) {
      if (std::ranges::count(terms, term) == 0) terms.push_back(term);
    }
    if (!chart.omission.empty()) notes.insert(chart.omission);
  }

  std::string svg;
  double x = svg_margin;
  const auto make_room = [&](double width) {
    if (x + width <= right) return;
    x = svg_margin;
    y += TimeAxis::line_height + 2;
  };
  const auto add_entry = [&](const std::string& text, auto swatch) {
    const double width = bar_width + 22 + text_width(text, 11);
    make_room(width);
    svg += swatch() + svg_text(x + bar_width + 5, y, "faint", "start", text);
    x += width;
  };
  for (const Reason reason : reasons) {
    add_entry(label_of(reason), [&] { return svg_bar(x, y - bar_width / 2, bar_width, reason); });
  }
  add_entry("arrived, but unread or unmatched",
            [&] { return svg_line(x + 8, y - 6, x + 8, y + 7, "unread"); });
  x = right;
  for (const std::string& term : terms) {
    const double width = 14 + text_width(term, 11);
    make_room(width);
    svg += svg_text(x, y, "faint", "start", term);
    x += width;
  }
  for (const std::string& note : notes) {
    svg += svg_text(svg_margin, y += TimeAxis::line_height + 2, "faint", "start", note);
  }
  return svg;
}

}  // namespace

std::string sequence_svg(std::span<const TitledSequence> charts) {
  const TimeAxis axis(charts);
  std::string body;
  double left = svg_margin + axis_width;
  double right = 0;
  double y = chart_top + axis.height();
  for (const TitledSequence& titled : charts) {
    SvgChart chart(titled, axis, left);
    left = chart.right() + 2 * svg_margin;
    right = std::max({right, chart.right(), text_width(titled.sequence.omission, 11)});
    if (!titled.sequence.run->result) y = chart_top + axis.height() + deadlock_room;
    body += std::move(chart).draw();
  }
  y += 36;
  body += legend_svg(charts, right, y);
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{0:.0f}\" height=\"{1:.0f}\" "
      "viewBox=\"0 0 {0:.0f} {1:.0f}\">\n<title>{2}</title>\n{3}"
      "<rect class=\"ground\" fill=\"#fff\" width=\"100%\" height=\"100%\" "
      "rx=\"8\"/>\n{4}{5}</svg>\n",
      right + svg_margin, y + svg_margin + 4, escape_markup(charts.front().title), svg_style,
      axis_svg(axis, right), body);
}

}  // namespace tryst
