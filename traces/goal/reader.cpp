#include "traces/goal/reader.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "sim/text.hpp"
#include "traces/goal/rank_graph.hpp"
#include "traces/goal/scanner.hpp"
#include "traces/goal/tags.hpp"

namespace tryst {
namespace goal {
namespace {

class Reader {
 public:
  explicit Reader(const std::filesystem::path& file) : text_(file), graph_(file) {}

  Workload read(const Limits& limits) {
    read_rank_count(limits);
    while (text_.find_token()) read_rank();
    check_complete();
    Workload workload = workload_of_stages(text_.file(), std::move(ranks_));
    if (steps_with_nic_ > 0) {
      workload.warnings.push_back(fmt::format(
          "{}: \"nic\" is ignored on {}: a rank sends through the NIC of its place on the node.",
          to_string(first_nic_), counted(steps_with_nic_, "step")));
    }
    return workload;
  }

 private:
  static constexpr std::int64_t any_number = 999'999'999'999'999'999;

  void read_rank_count(const Limits& limits) {
    if (!text_.find_token())
      throw InputError({text_.file()}, "it is empty; GOAL starts with num_ranks");
    if (!text_.take("num_ranks")) text_.expected("num_ranks");
    counted_at_ = text_.where();
    const std::int64_t count = text_.number("a number of ranks", any_number);
    located(counted_at_, [&] { check_rank_count(count, limits); });
    ranks_.resize(count);
    first_lines_.resize(count);
  }

  void read_rank() {
    const std::int64_t line = text_.line();
    if (!text_.take("rank")) text_.expected("rank");
    const Rank rank = read_rank_number();
    if (const std::int64_t earlier = std::exchange(first_lines_[rank], line)) {
      throw InputError(text_.where(),
                       fmt::format("rank {} is already given on line {}", rank, earlier));
    }
    const auto find_token = [&] {
      if (text_.find_token()) return;
      throw InputError({text_.file(), line},
                       fmt::format("the file ends before the }} of rank {}", rank));
    };
    find_token();
    if (!text_.take('{')) text_.expected("{");
    for (find_token(); !text_.take('}'); find_token()) {
      read_statement();
      if (!text_.at('\n') && !text_.at('}')) text_.expected("the end of the line");
    }
    ranks_[rank] = graph_.finish(rank);
  }

  void read_statement() {
    const std::string_view word = text_.word();
    const char next = Scanner::after(word);
    // A keyword is followed by its number, and a label by a colon or a word.
    if (word.empty() || next == '-' || (next >= '0' && next <= '9')) {
      read_step(RankGraph::no_label);
      return;
    }
    const Labels::Key label = graph_.key_of(word);
    text_.skip(word);
    if (text_.take(':')) {
      read_step(label);
    } else {
      read_dependency(label);
    }
  }

  void read_dependency(Labels::Key after) {
    const bool on_start = text_.take("irequires");
    if (!on_start && !text_.take("requires")) text_.expected("a colon, requires or irequires");
    const std::string_view before = text_.word();
    if (before.empty()) text_.expected("a label");
    graph_.add_dependency(graph_.key_of(before), after, on_start, text_.line());
    text_.skip(before);
  }

  void read_step(Labels::Key label) {
    Step& step = graph_.add_step(label, text_.line());
    if (text_.take("send")) {
      read_message(step, Step::Kind::send, "to");
    } else if (text_.take("recv")) {
      read_message(step, Step::Kind::recv, "from");
    } else if (text_.take("calc")) {
      step.duration = 1_ns * text_.number("a time in nanoseconds", Time::max() / 1_ns);
    } else {
      text_.expected("send, recv or calc");
    }
    while (!text_.at('\n') && read_option(step)) {
    }
  }

  void read_message(Step& step, Step::Kind kind, std::string_view preposition) {
    step.kind = kind;
    step.bytes = Bytes(text_.number("a size", any_number));
    if (!text_.take("b")) text_.expected("b after the size");
    if (!text_.take(preposition)) text_.expected(preposition);
    step.peer = takes_wildcard(step) ? any_source : read_rank_number();
  }

  bool read_option(Step& step) {
    constexpr std::int64_t last_unit = 255;
    if (step.kind != Step::Kind::compute && text_.take("tag")) {
      step.tag = takes_wildcard(step) ? any_tag : read_tag();
    } else if (text_.take("cpu")) {
      step.cpu = static_cast<std::uint16_t>(text_.number("a CPU number", last_unit));
    } else if (text_.take("nic")) {
      if (text_.number("a NIC number", last_unit) > 0 && steps_with_nic_++ == 0)
        first_nic_ = text_.where();
    } else {
      return false;
    }
    return true;
  }

  Tag read_tag() {
    return tags_.tag_for(static_cast<std::uint32_t>(text_.number("a tag", UINT32_MAX - 1)));
  }

  /// LogGOPSim holds -1 as an unsigned number, and some generators print it so.
  bool takes_wildcard(const Step& step) {
    if (step.kind != Step::Kind::recv) return false;
    constexpr std::string_view all_ones = "4294967295";
    return text_.take("-1") ||
           (text_.at('4') && text_.digits() == all_ones && text_.take(all_ones));
  }

  Rank read_rank_number() {
    const std::int64_t rank = text_.number("a rank", any_number);
    if (rank < std::ssize(ranks_)) return static_cast<Rank>(rank);
    throw InputError(text_.where(),
                     fmt::format("rank {} is out of range: num_ranks is {}", rank, ranks_.size()));
  }

  void check_complete() const {
    const auto missing = std::ranges::count(first_lines_, 0);
    if (missing == 0) return;
    throw InputError(
        counted_at_,
        fmt::format("num_ranks is {}, but rank {} is missing{}", ranks_.size(),
                    std::ranges::find(first_lines_, 0) - first_lines_.begin(),
                    missing > 1 ? fmt::format(", with {}", counted(missing - 1, "other")) : ""));
  }

  Scanner text_;
  RankGraph graph_;
  Tags tags_;
  Location counted_at_;
  std::vector<PackedStages> ranks_;
  std::vector<std::int64_t> first_lines_;
  std::int64_t steps_with_nic_ = 0;
  Location first_nic_;
};

}  // namespace
}  // namespace goal

Workload read_goal(const std::filesystem::path& file, const Limits& limits) {
  return goal::Reader(file).read(limits);
}

bool looks_like_goal(const std::filesystem::path& file) {
  goal::Scanner text(file);
  return text.find_token() && text.take("num_ranks");
}

}  // namespace tryst
