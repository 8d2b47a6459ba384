#include <algorithm>
#include <numeric>
#include <optional>

#include <fmt/format.h>

#include "mapping/readers/readers.hpp"
#include "sim/text.hpp"

namespace tryst::mapping_readers {
namespace {

/// A core, a range or a list of them, or "SOCKET:CORES".
struct SlotList {
  std::vector<std::int64_t> numbers;
  /// Nothing if it is by the operating system's numbers, or needs the size of a socket.
  std::optional<std::int64_t> first_core;
  bool is_wide = false;
};

SlotList slot_list_of(std::string_view text, NodeCores node) {
  constexpr std::string_view marks = " \t:;,-*pPlLsScC";
  SlotList list{.is_wide = text.find_first_of(";,-*") != std::string_view::npos};
  for (const std::string_view word : split_words(text, marks)) {
    const auto number = to_integer(word);
    if (!number)
      throw InputError(fmt::format("\"{}\" is not a slot list such as 3 or 1:0-2", text));
    list.numbers.push_back(*number);
  }
  const std::size_t colon = text.find(':');
  if (list.numbers.empty() || text.find_first_of("pP") != std::string_view::npos) return list;
  if (colon == std::string_view::npos) {
    if (text.find_first_of("sS") == std::string_view::npos) list.first_core = list.numbers[0];
    return list;
  }
  const std::int64_t per_socket = node.count / node.sockets;
  const auto within = split_words(text.substr(colon, text.find(';', colon) - colon), marks);
  const std::int64_t core = within.empty() ? 0 : to_integer(within[0]).value_or(0);
  if (list.numbers[0] < node.sockets && core < per_socket)
    list.first_core = list.numbers[0] * per_socket + core;
  return list;
}

/// "+n2" is the third host of the job.
NodeId rankfile_node(std::string_view host, Source& source) {
  if (!to_lower(host).starts_with("+n")) return source.finder.find(host.substr(host.find('@') + 1));
  const std::vector<NodeId>& nodes = source.launched_nodes();
  const std::int64_t index = to_integer(host.substr(2)).value_or(-1);
  if (index < 0 || index >= std::ssize(nodes)) {
    throw InputError(
        fmt::format("{} is none of the job's nodes, +n0 to +n{}", host, nodes.size() - 1));
  }
  return nodes[index];
}

/// Says why not, if the ranks cannot be on the first cores of their lists.
std::optional<std::string> seat_on_first_cores(Source& source, Placement& placement,
                                               const std::vector<SlotList>& lists) {
  std::vector<std::int64_t> cores;
  for (const SlotList& list : lists) {
    if (!list.first_core)
      return fmt::format("the list of rank {} names no core of this machine", cores.size());
    cores.push_back(*list.first_core);
  }
  return seat_on_cores(source, placement, cores);
}

void seat_in_order_of_cores(Placement& placement, const std::vector<SlotList>& lists) {
  std::vector<std::size_t> order(placement.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](std::size_t rank) -> const auto& { return lists[rank].numbers; });
  FlatMap<std::int32_t> used;
  for (const std::size_t rank : order) placement[rank].slot = used[placement[rank].node]++;
}

}  // namespace

bool is_rankfile(const Source& source) {
  return std::ranges::any_of(source.lines, [](const Line& line) {
    return equal_ignoring_case(line.text.substr(0, 4), "rank") &&
           line.text.find('=') != std::string_view::npos;
  });
}

Placement read_rankfile(Source& source) {
  std::vector<SlotList> lists(source.book.ranks());
  Placement placement = source.seat_by_line([&](std::string_view line) {
    const auto words = split_words(line, " \t=");
    const auto rank = words.size() > 2 ? to_integer(words[1]) : std::nullopt;
    const bool has_slots = words.size() > 4 && (equal_ignoring_case(words[3], "slot") ||
                                                equal_ignoring_case(words[3], "slots"));
    if (!rank || !equal_ignoring_case(words[0], "rank") || (words.size() > 3 && !has_slots)) {
      throw InputError("expected a line of a rankfile, as in \"rank 0=cn3 slot=1\"");
    }
    source.book.seat(*rank, rankfile_node(words[2], source));
    if (has_slots) lists[*rank] = slot_list_of({words[4].begin(), line.end()}, source.cores);
  });
  if (std::ranges::all_of(lists, [](const SlotList& list) { return list.numbers.empty(); }))
    return placement;
  if (const auto obstacle = seat_on_first_cores(source, placement, lists)) {
    seat_in_order_of_cores(placement, lists);
    source.notes.warn(fmt::format(
        "{}: a node's ranks keep only the order of their slot lists. The file binds them "
        "otherwise, but {}.",
        source.file, *obstacle));
  } else if (std::ranges::any_of(lists, &SlotList::is_wide)) {
    source.notes.warn(fmt::format(
        "{}: a rank that may use several cores is simulated on the first of them.", source.file));
  }
  return placement;
}

}  // namespace tryst::mapping_readers
