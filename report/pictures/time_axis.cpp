#include "report/pictures/time_axis.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tryst {

TimeAxis::TimeAxis(std::span<const TitledSequence> charts) {
  for (const TitledSequence& chart : charts) count_lines(chart.sequence);
  const double height_to_scale = std::min(240.0, 40 * static_cast<double>(moments_.size()));
  const double seconds = (moments_.rbegin()->first - moments_.begin()->first).seconds();

  moments_.begin()->second.is_labelled = true;
  for (auto at = std::next(moments_.begin()); at != moments_.end(); ++at) {
    const auto& [earlier_time, earlier] = *std::prev(at);
    auto& [time, moment] = *at;
    const double to_scale = height_to_scale * (time - earlier_time).seconds() / seconds;
    // A moment with no text, such as an arrival, needs only enough room to slant an arrow.
    const double least = moment.lines > 0 && earlier.lines > 0 ? line_height : 0.75 * line_height;
    moment.top = earlier.bottom() + std::max(least, to_scale);
    moment.is_labelled = moment.lines > 0 || to_scale >= line_height;
  }
  for (auto at = std::next(moments_.begin()); at != moments_.end(); ++at) {
    Moment& earlier = std::prev(at)->second;
    if (earlier.lines == 0 && at->second.top - earlier.top < line_height)
      earlier.is_labelled = false;
  }
}

void TimeAxis::count_lines(const Sequence& chart) {
  moments_[chart.window.from];
  moments_[std::max(chart.window.from, chart.window.until)];
  std::map<std::pair<Time, std::size_t>, int> lines;
  for (const Sequence::Event& event : chart.events) {
    int& most = moments_[event.time].lines;
    most = std::max(most, ++lines[{event.time, event.column}]);
    if (event.kind == Sequence::Event::Kind::arrow && event.flight->arrival < chart.window.until) {
      moments_[event.flight->arrival];
    }
  }
}

double TimeAxis::top_of(Time time) const {
  const auto later = moments_.lower_bound(time);
  if (later == moments_.end()) return height();
  if (later->first == time || later == moments_.begin()) return later->second.top;
  const auto& [earlier_time, earlier] = *std::prev(later);
  const double part = (time - earlier_time).seconds() / (later->first - earlier_time).seconds();
  return earlier.bottom() + part * (later->second.top - earlier.bottom());
}

double TimeAxis::bottom_of(Time time) const {
  const auto moment = moments_.find(time);
  return moment == moments_.end() ? top_of(time) : moment->second.bottom();
}

}  // namespace tryst
