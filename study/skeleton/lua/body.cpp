#include "study/skeleton/lua/body.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "study/skeleton/lua/calls.hpp"
#include "workload/loops/loop_region.hpp"

namespace tryst::skeleton {
namespace {

template <class Rule>
bool are_opposite(const Rule& rule, Rule other) {
  other.is_negated = !other.is_negated;
  return rule == other;
}

class BodyWriter {
 public:
  explicit BodyWriter(const Model& model)
      : model_(model),
        outline_(model.outline),
        others_(other_ends(outline_)),
        listed_(listed_steps(outline_)),
        lua_(model.grids.back()),
        calls_(model) {
    std::set<Axes> slices;
    for (const Statement& statement : outline_) {
      const Shape& shape = shape_of(statement);
      if (!statement.is_call()) continue;
      if (shape.kind == Kind::collective) slices.insert(statement.token.axes);
      for (std::size_t i = 0; i < shape.sweep.parts.size(); ++i) {
        if (model.shapes[shape.sweep.parts[i].shape].kind != Kind::collective) continue;
        slices.insert(statement.token.axes_of_part(i));
      }
    }
    slices.erase(model.grids.back().all_axes());
    splits_made_ = slices.size();
  }

  Listing write() && {
    for (std::size_t at = 0; at < outline_.size();) {
      const bool is_idle =
          outline_[at].is_call() && outline_[at].token.shape == Shapes::pause && !has_compute(at);
      if (!is_idle) enter(outline_[at].guard);
      add_compute(at);
      if (outline_[at].is_call()) {
        at += add_calls(at);
      } else {
        add_bracket(at++);
      }
    }
    enter({});
    return std::move(listing_);
  }

 private:
  using Kind = Shape::Kind;
  using enum Statement::Type;

  const Shape& shape_of(const Statement& statement) const {
    return model_.shapes[statement.token.shape];
  }

  void enter(const Guard& guard) {
    if (guard == guard_) return;
    is_in_else_ = !is_in_else_ && are_opposite(guard, guard_);
    if (is_in_else_) {
      listing_.close("else");
      listing_.indent(1);
    } else {
      if (!guard_.admits_all()) listing_.close();
      if (!guard.admits_all()) listing_.open(fmt::format("if {} then", lua_.condition(guard)));
    }
    guard_ = guard;
  }

  /// In rank 0's own compute, what is under a microsecond is noise.
  bool has_root_compute(std::size_t at) const {
    const Grid& grid = model_.grids.back();
    const Laws& laws = model_.laws[at];
    return laws.root_compute.at(grid) > 1e-6 + 0.02 * laws.compute.at(grid);
  }

  bool has_compute(std::size_t at) const {
    return has_root_compute(at) || !calls_.work(model_.laws[at].compute).empty();
  }

  void add_compute(std::size_t at) {
    const Laws& laws = model_.laws[at];
    const auto next = std::find_if(
        outline_.begin() + at, outline_.end(),
        [](const Statement& statement) { return statement.token.shape != Shapes::pause; });
    const std::string place = outline_[at].type == end_when
                                  ? "after " + shape_of(last_call_before(at)).site
                                  : "before " + shape_of(*next).site;
    if (const std::string text = calls_.work(laws.compute, laws.spread); !text.empty()) {
      listing_.add(text, place);
    }
    if (has_root_compute(at)) {
      listing_.add(fmt::format("if rank == 0 then {} end", calls_.work(laws.root_compute)), place);
    }
  }

  const Statement& last_call_before(std::size_t at) const {
    while (at > 0 && outline_[at].token.shape == Shapes::pause) --at;
    return outline_[at];
  }

  std::string condition(const When& when) const {
    const std::string_view is = when.is_negated ? "~=" : "==";
    if (when.kind == When::Kind::first) return fmt::format("step {} 1", is);
    if (when.kind == When::Kind::last) return fmt::format("step {} steps", is);
    if (when.kind == When::Kind::once) {
      const std::int64_t step = when.steps.front();
      return step > 0 ? fmt::format("step == {}", step) : fmt::format("step == steps - {}", -step);
    }
    if (when.kind == When::Kind::listed) {
      const auto rule = std::ranges::find(listed_, when.steps, &When::steps);
      return fmt::format("{}listed[{}](step)", when.is_negated ? "not " : "",
                         rule - listed_.begin() + 1);
    }
    const std::int64_t first = when.steps.front();
    std::string test = fmt::format("step % {} {} {}", when.period, is, first % when.period);
    if (first <= when.period) return test;
    return test + (when.is_negated ? " or step == 1" : " and step > 1");
  }

  /// The `when` block that ends at `end` is followed at once by its opposite, and is no `else`.
  bool has_else(std::size_t end) const {
    return outline_[end].type == end_when && outline_[end + 1].type == begin_when &&
           are_opposite(outline_[others_[end]].when, outline_[end + 1].when) &&
           !has_else(others_[end] - 1);
  }

  void add_bracket(std::size_t at) {
    const Statement& statement = outline_[at];
    const bool counts_steps = std::ranges::count(outline_, begin_when, &Statement::type) > 0;
    switch (statement.type) {
      case begin_steps:
        if (at > 0 || has_compute(at)) listing_.add("");
        listing_.open(counts_steps ? "for step = 1, steps do" : "loop(steps, function()");
        return listing_.open(fmt::format("region({:?}, function()", loop_region));
      case end_steps:
        listing_.close("end)");
        listing_.close(counts_steps ? "end" : "end)");
        if (at + 2 < outline_.size() || has_compute(at + 1)) listing_.add("");
        return;
      case begin_loop:
        return listing_.open(
            fmt::format("loop({}, function()", lua_.whole(model_.laws[at].passes)));
      case end_loop:
        return listing_.close("end)");
      case begin_when:
        if (has_else(at - 1)) return listing_.indent(1);
        return listing_.open(fmt::format("if {} then", condition(statement.when)));
      default:
        return listing_.close(has_else(at) ? "else" : "end");
    }
  }

  /// Whether the statement at `at` may be written together with the one before it.
  bool continues(std::size_t at) const {
    return at < outline_.size() && outline_[at].is_call() &&
           outline_[at].guard == outline_[at - 1].guard && !has_compute(at);
  }

  /// A receive, a blocking send and their wait, as one line.
  bool add_swap(std::size_t at) {
    if (!continues(at + 1) || !continues(at + 2)) return false;
    const Shape& receive = shape_of(outline_[at]);
    const Shape& send = shape_of(outline_[at + 1]);
    if (receive.verb != "irecv" || outline_[at].token.lag != 0 || send.verb != "send" ||
        shape_of(outline_[at + 2]).kind != Kind::wait ||
        !(receive.options + send.options).empty()) {
      return false;
    }
    listing_.add(
        fmt::format("swap({}, {}, {})", lua_.peer(outline_[at + 1].token.to),
                    lua_.whole(model_.laws[at + 1].bytes), lua_.peer(outline_[at].token.from)),
        send.site);
    return true;
  }

  /// Calls that differ only in their peer, as one loop. Gives their number, or else 0.
  std::size_t add_for_each_peer(std::size_t at) {
    constexpr std::size_t fewest = 4;
    const Shape& shape = shape_of(outline_[at]);
    if (shape.kind != Kind::send && shape.kind != Kind::receive && shape.kind != Kind::access) {
      return 0;
    }
    const auto text_of = [&](std::size_t i) {
      return calls_.call(outline_[i].token, model_.laws[i], "peer");
    };
    std::vector<std::string> peers;
    std::size_t next = at;
    do {
      peers.push_back(lua_.peer(std::max(outline_[next].token.to, outline_[next].token.from)));
      ++next;
    } while (continues(next) && outline_[next].token.shape == outline_[at].token.shape &&
             text_of(next) == text_of(at));
    if (peers.size() < fewest) return 0;
    listing_.add_list("for _, peer in ipairs({ ", peers, " }) do");
    listing_.indent(1);
    listing_.add(text_of(at), shape.site);
    listing_.close();
    return peers.size();
  }

  /// Gives the number of statements written.
  std::size_t add_calls(std::size_t at) {
    const Statement& statement = outline_[at];
    const Shape& shape = shape_of(statement);
    if (add_swap(at)) return 3;
    if (const std::size_t calls = add_for_each_peer(at); calls > 0) return calls;
    if (shape.kind == Kind::sweep) {
      calls_.add_sweep(listing_, statement.token, model_.laws[at]);
    } else if (shape.verb == "comm_split" && splits_made_ > 0 &&
               statement.samples.back().runs == 1) {
      --splits_made_;
    } else if (shape.kind != Kind::end && shape.kind != Kind::pause) {
      listing_.add(calls_.call(statement.token, model_.laws[at]), shape.site);
    }
    return 1;
  }

  const Model& model_;
  const Outline& outline_;
  std::vector<std::size_t> others_;
  std::vector<When> listed_;
  Expressions lua_;
  CallWriter calls_;
  Listing listing_;
  Guard guard_;
  bool is_in_else_ = false;
  /// The definitions make the communicators of slices, in place of as many of the program's splits.
  std::size_t splits_made_ = 0;
};

}  // namespace

Listing body_of(const Model& model) { return BodyWriter(model).write(); }

std::vector<When> listed_steps(const Outline& outline) {
  std::vector<When> listed;
  for (const Statement& statement : outline) {
    const When& when = statement.when;
    if (statement.type == Statement::Type::begin_when && when.kind == When::Kind::listed &&
        std::ranges::count(listed, when.steps, &When::steps) == 0) {
      listed.push_back(when);
    }
  }
  return listed;
}

}  // namespace tryst::skeleton
