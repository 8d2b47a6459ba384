#include <iterator>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/inputs/trace_report.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

std::string_view word_for(auto choice, std::initializer_list<std::string_view> words) {
  return std::data(words)[static_cast<std::size_t>(choice)];
}

/// `wildcard` is what -1 means here.
std::string rank_or_tag(std::int32_t value, const char* wildcard = "any") {
  return value == no_peer ? "none" : value == any_source ? wildcard : std::to_string(value);
}

std::string outcome_text(const trace::Result& result) {
  if (result.outcome != trace::Result::Outcome::matched) {
    return std::string(word_for(result.outcome, {"", "", ":cancelled", ":freed"}));
  }
  return fmt::format(":from={},tag={},bytes={}", result.source, result.tag, result.bytes.count());
}

/// A line of words of the form NAME=VALUE.
class EventLine {
 public:
  EventLine(std::string& text, const trace::Event& event) : text_(text), event_(event) {}

  void write() {
    text_ += word_for(event_.kind, {"local", "unmodelled", "send", "receive", "probe", "polls",
                                    "complete", "collective", "create", "declare", "access",
                                    "synchronise", "end", "region", "device"});
    if (event_.comm != 0) put("comm", event_.comm);
    arguments();
    if (event_.posts_request()) put("request", event_.request);
    if (event_.result.outcome != trace::Result::Outcome::unknown)
      text_ += " got" + outcome_text(event_.result);
    if (event_.is_unfinished) text_ += " unfinished";
    if (event_.thread != 0) put("thread", event_.thread);
    if (event_.compute > Time()) put("compute_ns", event_.compute / 1_ns);
    if (event_.interrupted > Time()) put("interrupted_ns", event_.interrupted / 1_ns);
    if (event_.duration > Time()) put("duration_ns", event_.duration / 1_ns);
    text_ += '\n';
  }

 private:
  void put(std::string_view name, const auto& value) {
    fmt::format_to(std::back_inserter(text_), " {}={}", name, value);
  }

  void put_sizes(std::string_view name, const std::vector<Bytes>& sizes) {
    std::vector<std::int64_t> counts(sizes.size());
    std::ranges::transform(sizes, counts.begin(), &Bytes::count);
    if (!sizes.empty()) put(name, fmt::format("{}", fmt::join(counts, ",")));
  }

  void data() {
    if (event_.sizes.empty() && event_.bytes != trace::unknown_size)
      put("bytes", event_.bytes.count());
    if (event_.element > 1_B) put("element", event_.element.count());
    if (event_.is_strided) text_ += " noncontiguous";
    text_ += word_for(event_.path, {"", " buffer=gpu", " library=nccl"});
  }

  void envelope() {
    put(event_.kind == trace::Event::Kind::send ? "to" : "from", rank_or_tag(event_.peer));
    put("tag", rank_or_tag(event_.tag));
  }

  void creation() {
    const trace::Creation& made = event_.creation;
    put(made.is_window ? "window" : "new", made.number);
    put("size", made.size);
    if (made.size > 0) put("rank", made.rank);
    if (!event_.members.empty()) put("members", fmt::format("{}", fmt::join(event_.members, ",")));
  }

  void arguments() {
    switch (event_.kind) {
      case trace::Event::Kind::send:
      case trace::Event::Kind::receive:
        envelope();
        data();
        text_ += word_for(event_.mode, {"", " synchronous", " buffered", " ready"});
        break;
      case trace::Event::Kind::probe:
        envelope();
        break;
      case trace::Event::Kind::polls:
        put("count", event_.polls.count);
        put("spin_ns", event_.polls.spin / 1_ns);
        put("work_ns", event_.polls.work / 1_ns);
        break;
      case trace::Event::Kind::complete:
        for (const auto& [request, result] : event_.completions) {
          put("request", std::to_string(request) + outcome_text(result));
        }
        break;
      case trace::Event::Kind::collective:
        put("kind", name_of(event_.collective));
        if (has_root(event_.collective)) put("root", event_.peer);
        data();
        put_sizes("sizes", event_.sizes);
        put_sizes("receive_sizes", event_.receive_sizes);
        if (!event_.algorithm.empty()) put("algorithm", event_.algorithm);
        if (event_.radix != 0) put("k", event_.radix);
        if (event_.segment != 0_B) put("segment", event_.segment.count());
        break;
      case trace::Event::Kind::create:
      case trace::Event::Kind::declare:
        creation();
        break;
      case trace::Event::Kind::access:
        put("kind", word_for(event_.access, {"put", "get", "accumulate"}));
        put("target", rank_or_tag(event_.peer));
        data();
        break;
      case trace::Event::Kind::synchronise:
        put("kind", word_for(event_.synchronisation, {"fence", "lock_shared", "lock_exclusive",
                                                      "unlock", "flush", "free"}));
        put("target", rank_or_tag(event_.peer, "all"));
        break;
      case trace::Event::Kind::region:
        put(event_.opens ? "opens" : "closes", shell_word(event_.region));
        break;
      case trace::Event::Kind::device:
        put("work_ns", event_.device_work / 1_ns);
        break;
      default:
        break;
    }
  }

  std::string& text_;
  const trace::Event& event_;
};

}  // namespace

void dump_rank(const trace::RankSurvey& rank, const std::function<void(std::string_view)>& write) {
  constexpr std::size_t block_size = 1 << 16;
  trace::RankReader reader(rank.file);
  std::string text;
  for (trace::Event event; reader.next(event);) {
    fmt::format_to(std::back_inserter(text), "{} {} {}{} ", rank.header.rank, reader.position(),
                   event.continues ? "+" : "", event.function);
    EventLine(text, event).write();
    if (text.size() >= block_size) write(std::exchange(text, {}));
  }
  if (!rank.cut.empty())
    text += fmt::format("# rank {} is cut short: {}\n", rank.header.rank, rank.cut);
  write(text);
}

}  // namespace tryst
