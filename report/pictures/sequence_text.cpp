#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/pictures/packet_terms.hpp"
#include "report/pictures/sequence.hpp"

namespace tryst {
namespace {

constexpr std::size_t time_column_width = 10;

/// What became of a packet, where its arrow cannot show it.
std::string fate_of(const Timeline::Flight& flight) {
  std::string text = "arrives " + to_string(flight.arrival);
  if (flight.end > flight.arrival) text += ", unread until " + to_string(flight.end);
  if (flight.matched == Time::max()) return text + ", never matched";
  if (flight.is_unexpected()) text += ", unexpected until " + to_string(flight.matched);
  return text;
}

class TextChart {
 public:
  explicit TextChart(const Sequence& chart) : chart_(chart), has_ended_(chart.ranks.size()) {
    constexpr std::size_t page_width = 104;
    constexpr std::size_t narrowest = 13;
    std::size_t longest = 0;
    for (const Sequence::Event& event : chart.events) {
      longest = std::max(longest, event.text.size() + (event.kind == Kind::arrow ? 7 : 4));
    }
    pitch_ = std::max(narrowest, std::min(longest, page_width / chart.ranks.size()));
  }

  std::string draw() && {
    for (std::size_t column = 0; column < chart_.ranks.size(); ++column) {
      write(column * pitch_, fmt::format("rank {}", chart_.ranks[column]));
    }
    end_row("time");
    for (const Sequence::Event& event : chart_.events) add(event);
    flush();
    text_ +=
        fmt::format("\n{:{}}  █ computes   ┃ works in MPI   ┊ waits, for the reason beside it\n",
                    "", time_column_width);
    if (const std::vector<std::string> terms = terms_in(chart_); !terms.empty()) {
      text_ += fmt::format("{:{}}  {}\n", "", time_column_width, fmt::join(terms, "   "));
    }
    if (chart_.omission.empty()) return text_;
    return text_ + fmt::format("{:{}}  {}\n", "", time_column_width, chart_.omission);
  }

 private:
  using Kind = Sequence::Event::Kind;

  void add(const Sequence::Event& event) {
    const std::size_t at = event.column * pitch_;
    if (event.time != time_ || event.kind == Kind::arrow || at < used_) flush();
    if (cells_.empty()) start_row(event.time);
    if (event.kind == Kind::arrow) {
      draw_arrow(event);
      flush();
      return;
    }
    if (event.kind == Kind::finish || event.kind == Kind::stuck) {
      cells_[at] = event.kind == Kind::finish ? "┴" : "╳";
      has_ended_[event.column] = true;
    }
    used_ = write(at + 2, event.text) + 1;
  }

  void draw_arrow(const Sequence::Event& event) {
    const bool goes_right = event.to_column > event.column;
    const std::size_t left = std::min(event.column, event.to_column) * pitch_;
    const std::size_t right = std::max(event.column, event.to_column) * pitch_;
    for (std::size_t at = left + 1; at < right; ++at) cells_[at] = "─";
    cells_[goes_right ? right - 1 : left + 1] = goes_right ? "▶" : "◀";

    const std::string label = " " + event.text + " ";
    const bool fits = label.size() + 4 <= right - left;
    if (fits) write(goes_right ? left + 2 : right - 1 - label.size(), label);
    write(cells_.size() + 1, (fits ? "" : event.text + " ") + fate_of(*event.flight));
  }

  void start_row(Time time) {
    is_new_time_ = time != time_;
    time_ = time;
    cells_.assign((chart_.ranks.size() - 1) * pitch_ + 1, " ");
    for (std::size_t column = 0; column < chart_.ranks.size(); ++column) {
      cells_[column * pitch_] = lifeline(column);
    }
  }

  const char* lifeline(std::size_t column) const {
    if (has_ended_[column]) return " ";
    const std::vector<Timeline::Span>& spans = chart_.spans[column];
    const auto span = std::ranges::upper_bound(spans, time_, {}, &Timeline::Span::end);
    if (span == spans.end() || span->start > time_ || is_waiting(span->reason)) return "┊";
    return span->reason == Reason::compute ? "█" : "┃";
  }

  /// Gives the position after the text.
  std::size_t write(std::size_t at, std::string_view text) {
    cells_.resize(std::max(cells_.size(), at + text.size()), " ");
    for (const char c : text) cells_[at++] = c;
    return at;
  }

  void flush() {
    if (!cells_.empty()) end_row(is_new_time_ ? to_string(time_) : "");
  }

  void end_row(std::string_view time) {
    std::string row = fmt::format("{:>{}}  {}", time, time_column_width, fmt::join(cells_, ""));
    text_ += row.erase(row.find_last_not_of(' ') + 1) + "\n";
    cells_.clear();
    used_ = 0;
  }

  const Sequence& chart_;
  /// From one rank's line to the next.
  std::size_t pitch_ = 0;
  std::vector<bool> has_ended_;
  std::string text_;

  /// The row being made, with a cell for each character, and where its last label ends.
  std::vector<std::string> cells_;
  std::size_t used_ = 0;
  Time time_ = Time::max();
  bool is_new_time_ = false;
};

}  // namespace

std::string sequence_text(const Sequence& sequence) { return TextChart(sequence).draw(); }

}  // namespace tryst
