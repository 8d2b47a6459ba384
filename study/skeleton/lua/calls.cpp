#include "study/skeleton/lua/calls.hpp"

#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tryst::skeleton {
namespace {

std::string call_text(std::string_view verb, std::vector<std::string> arguments,
                      std::vector<std::string> options = {}) {
  std::erase(options, "");
  if (!options.empty()) arguments.push_back(fmt::format("{{ {} }}", fmt::join(options, ", ")));
  std::erase(arguments, "");
  return fmt::format("{}({})", verb, fmt::join(arguments, ", "));
}

std::string posted(const std::string& call, int lag) {
  if (lag == Token::until_the_end) return call_text("table.insert", {"lasting", call});
  return call_text("post", {call, lag > 0 ? std::to_string(lag) : ""});
}

std::string loop_over(Sweep::Range range, const std::string& size) {
  switch (range) {
    case Sweep::Range::from_zero:
      return fmt::format("for i = 0, {} - 1 do", size);
    case Sweep::Range::from_one:
      return fmt::format("for i = 1, {} - 1 do", size);
    case Sweep::Range::doubling:
      return fmt::format("for _, i in ipairs(doubling({})) do", size);
    case Sweep::Range::halving:
      break;
  }
  return fmt::format("for _, i in ipairs(halving({})) do", size);
}

}  // namespace

std::string communicator_of(Axes axes, const Grid& grid) {
  if (axes == grid.all_axes()) return "COMM_WORLD";
  return axes == Token::within_node ? "node" : Expressions(grid).name(axes) + "_comm";
}

std::string CallWriter::collective(const Shape& shape, const Arguments& arguments) const {
  const std::string comm = communicator_of(arguments.axes, model_.grids.back());
  const bool is_world = comm == "COMM_WORLD";
  std::string size = shape.verb.ends_with("barrier") ? "" : arguments.size;
  if (shape.verb.ends_with('v')) size = call_text("from_each", {size, is_world ? "" : comm});
  return call_text(shape.verb, {size, shape.verb.ends_with("alltoallv") ? size : "", arguments.to},
                   {is_world ? "" : "comm = " + comm, shape.options});
}

std::string CallWriter::bare_call(const Shape& shape, const Arguments& arguments) const {
  const auto& [to, from, size, axes] = arguments;
  const std::string window = fmt::format("windows[{}]", shape.window);
  switch (shape.kind) {
    case Shape::Kind::send:
      return call_text(shape.verb, {to, size}, {shape.options});
    case Shape::Kind::receive:
      return call_text(shape.verb, {from, "room"}, {shape.options});
    case Shape::Kind::sendrecv:
      return call_text(shape.verb, {to, size, from, "room"}, {shape.options});
    case Shape::Kind::block:
      return call_text("block", {to, size, from == "PROC_NULL" ? to : from});
    case Shape::Kind::collective:
      return collective(shape, arguments);
    case Shape::Kind::create:
      if (shape.window > 0) return window + " = win_create(room)";
      return fmt::format("comm_free({})",
                         call_text(shape.verb, {communicator_of(axes, model_.grids.back()),
                                                shape.verb == "comm_split" ? "0" : ""}));
    case Shape::Kind::access:
      return call_text(shape.verb, {window, to, size}, {shape.options});
    case Shape::Kind::synchronise:
      return call_text(shape.verb, {window, to == "PROC_NULL" ? "" : to,
                                    shape.options.empty() ? "" : '"' + shape.options + '"'});
    case Shape::Kind::pcontrol:
      return call_text(shape.verb, {shape.options});
    default:
      return shape.verb.empty() ? "finish()" : "exchange_blocks()";
  }
}

std::string CallWriter::call(const Token& token, const Laws& laws, const std::string& peer) const {
  const Shape& shape = model_.shapes[token.shape];
  Arguments arguments{peer.empty() ? lua_.peer(token.to) : peer,
                      peer.empty() ? lua_.peer(token.from) : peer, lua_.whole(laws.bytes),
                      token.axes};
  if (shape.kind == Shape::Kind::collective) {
    const std::string ranks =
        token.axes == Token::within_node ? "comm_size(node)" : lua_.size(token.axes);
    arguments.to = token.root == 0  ? ""
                   : token.root < 0 ? ranks + " - 1"
                                    : fmt::format("{} % {}", token.root, bracketed(ranks));
  }
  if (shape.kind == Shape::Kind::block) {
    arguments.from = lua_.peer({token.to.rule, opposite(token.to.offset)});
    return bare_call(shape, arguments);
  }
  const std::string text = bare_call(shape, arguments);
  return shape.posts_request ? posted(text, token.lag) : text;
}

std::string CallWriter::partner(Sweep::Partner partner, Axes axes, const Shape& shape) const {
  const std::string own = lua_.index(axes);
  const std::string size = bracketed(lua_.size(axes));
  std::string index;
  switch (partner) {
    case Sweep::Partner::none:
      return "PROC_NULL";
    case Sweep::Partner::each:
      index = "i";
      break;
    case Sweep::Partner::each_other:
      index = fmt::format("i <= {} and i - 1 or i", own);
      break;
    case Sweep::Partner::ahead:
    case Sweep::Partner::behind:
      index =
          fmt::format("({} {} i) % {}", own, partner == Sweep::Partner::ahead ? '+' : '-', size);
      break;
    case Sweep::Partner::exclusive_or:
      index = own + " ~ i";
      break;
  }
  const bool is_world = axes == model_.grids.back().all_axes();
  if (shape.kind == Shape::Kind::collective) {
    return is_world ? index : fmt::format("{} % {}", bracketed(index), size);
  }
  if (!is_world) return fmt::format("along_{}({})", lua_.name(axes), index);
  return partner == Sweep::Partner::exclusive_or ? fmt::format("or_null({})", index) : index;
}

void CallWriter::add_sweep(Listing& listing, const Token& token, const Laws& laws) const {
  const Shape& whole = model_.shapes[token.shape];
  const Sweep& sweep = whole.sweep;
  const std::string ranks = lua_.size(token.axes_of_part(0));
  std::string size = lua_.whole(laws.bytes);
  if (sweep.growth != 0) size += sweep.growth > 0 ? " * i // " + bracketed(ranks) : " // i";

  listing.open(loop_over(sweep.range, ranks));
  if (const std::string text = work(laws.pass_compute); !text.empty()) listing.add(text);
  std::vector<std::string> requests;
  const auto wait = [&](std::string_view site) {
    if (requests.empty()) return;
    listing.add(fmt::format("waitall({{ {} }})", fmt::join(requests, ", ")), site);
    requests.clear();
  };
  for (std::size_t i = 0; i < sweep.parts.size(); ++i) {
    const Sweep::Part& part = sweep.parts[i];
    const Shape& shape = model_.shapes[part.shape];
    if (shape.kind == Shape::Kind::wait) {
      wait(shape.site);
      continue;
    }
    const Axes axes = token.axes_of_part(i);
    std::string text = bare_call(
        shape, {partner(part.to, axes, shape), partner(part.from, axes, shape), size, axes});
    const bool posts = shape.posts_request && shape.kind != Shape::Kind::block;
    if (posts && whole.posts_request) {
      text = posted(text, token.lag);
    } else if (posts) {
      requests.push_back(fmt::format("request{}", i + 1));
      text = fmt::format("local {} = {}", requests.back(), text);
    }
    listing.add(text, shape.site);
  }
  wait({});
  listing.close();
}

std::string CallWriter::work(const Law& seconds, double spread) const {
  constexpr double least_seconds = 5e-9;
  constexpr int digits = 4;
  if (seconds.is_constant() && seconds.constant < least_seconds) return {};
  return call_text("work", {lua_.law(seconds, 1e6, digits),
                            spread < least_spread ? "" : fmt::format("{:.2f}", spread)});
}

}  // namespace tryst::skeleton
