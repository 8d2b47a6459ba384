#include "traces/chakra/graph.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <queue>
#include <tuple>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>
#include <protozero/pbf_reader.hpp>

#include "sim/error.hpp"

namespace tryst::chakra {
namespace {

using protozero::pbf_reader;
using protozero::pbf_wire_type;
using protozero::tag_and_type;

constexpr std::uint32_t number_field(std::uint32_t tag) {
  return tag_and_type(tag, pbf_wire_type::varint);
}
constexpr std::uint32_t sized_field(std::uint32_t tag) {
  return tag_and_type(tag, pbf_wire_type::length_delimited);
}

/// The numbers of et_def.proto.
enum class NodeType : std::uint8_t {
  invalid,
  metadata,
  load,
  store,
  compute,
  send,
  recv,
  collective
};
constexpr auto collective_types = [] {
  using enum CollectiveKind;
  return std::array{allreduce, reduce,   allgather,      gather,         scatter,
                    bcast,     alltoall, reduce_scatter, reduce_scatter, barrier};
}();

/// The fields of a node that matter here.
struct Record {
  std::uint64_t id = 0;
  std::uint64_t type = 0;
  std::uint64_t microseconds = 0;
  std::vector<std::uint64_t> dependencies;
  std::map<std::string_view, std::int64_t> numbers;
  std::string_view group;
};

void read_attribute(pbf_reader attribute, Record& record) {
  std::string_view name;
  std::string_view text;
  std::optional<std::int64_t> number;
  while (attribute.next()) {
    switch (attribute.tag_and_type()) {
      case sized_field(1):
      case sized_field(29): {
        std::string_view& field = attribute.tag() == 1 ? name : text;
        const protozero::data_view view = attribute.get_view();
        field = {view.data(), view.size()};
        break;
      }
      // int32, int64, uint32, uint64 and bool
      case number_field(7):
      case number_field(9):
      case number_field(11):
      case number_field(13):
      case number_field(27):
        number = attribute.get_int64();
        break;
      case number_field(15):
      case number_field(17):
        number = attribute.get_sint64();
        break;
      default:
        attribute.skip();
    }
  }
  if (name == "pg_name") record.group = text;
  if (number) record.numbers[name] = *number;
}

/// Control dependencies name the calling operators, and not work to wait for, so they are skipped.
Record read_record(pbf_reader node) {
  Record record;
  while (node.next()) {
    switch (node.tag_and_type()) {
      case number_field(1):
        record.id = node.get_uint64();
        break;
      case number_field(3):
        record.type = node.get_uint64();
        break;
      case number_field(5):
        record.dependencies.push_back(node.get_uint64());
        break;
      case sized_field(5):
        for (const std::uint64_t id : node.get_packed_uint64()) record.dependencies.push_back(id);
        break;
      case number_field(7):
        record.microseconds = node.get_uint64();
        break;
      case sized_field(10):
        read_attribute(node.get_message(), record);
        break;
      default:
        node.skip();
    }
  }
  return record;
}

/// Each message follows its length. The first describes the trace.
std::vector<Record> read_records(std::string_view bytes) {
  if (bytes.empty()) throw InputError("the file is empty");
  std::vector<Record> records;
  const char* next = bytes.data();
  const char* const end = next + bytes.size();
  try {
    for (bool is_first = true; next != end; is_first = false) {
      const std::uint64_t length = protozero::decode_varint(&next, end);
      if (std::cmp_greater(length, end - next)) throw protozero::end_of_buffer_exception();
      if (!is_first) records.push_back(read_record({next, length}));
      next += length;
    }
  } catch (const protozero::exception&) {
    throw InputError(fmt::format("it is cut off or damaged at node {}, or is no trace of Chakra",
                                 records.size() + 1));
  }
  return records;
}

std::int64_t required(const Record& record, std::string_view name) {
  const auto found = record.numbers.find(name);
  if (found == record.numbers.end()) throw InputError(fmt::format("it has no {}", name));
  if (found->second < 0) throw InputError(fmt::format("its {} is negative", name));
  return found->second;
}

Node node_of(const Record& record) {
  constexpr std::uint64_t longest = 1'000'000'000'000;
  if (record.type > static_cast<std::uint64_t>(NodeType::collective))
    throw InputError(fmt::format("its type, {}, is unknown", record.type));
  if (record.microseconds > longest) throw InputError("it lasts over a million seconds");
  const auto type = static_cast<NodeType>(record.type);
  if (type < NodeType::compute) return {};

  // The host's part in a call has the type of the call, and the transfer is a node of its own.
  const auto on_cpu = record.numbers.find("is_cpu_op");
  const bool is_on_cpu = on_cpu != record.numbers.end() && on_cpu->second != 0;
  if (is_on_cpu || type == NodeType::compute) {
    return {.kind = is_on_cpu ? Node::Kind::cpu : Node::Kind::gpu,
            .duration = 1_us * static_cast<std::int64_t>(record.microseconds)};
  }
  if (type != NodeType::collective) {
    const bool is_send = type == NodeType::send;
    return {.kind = is_send ? Node::Kind::send : Node::Kind::recv,
            .size = Bytes(required(record, "comm_size")),
            .peer = required(record, is_send ? "comm_dst" : "comm_src")};
  }
  const std::int64_t code = required(record, "comm_type");
  if (code >= std::ssize(collective_types))
    throw InputError(fmt::format("its comm_type, {}, is unknown", code));
  const CollectiveKind kind = collective_types[code];
  return {.kind = Node::Kind::collective,
          .collective = kind,
          .size = Bytes(kind == CollectiveKind::barrier ? 0 : required(record, "comm_size")),
          .group = std::string(record.group)};
}

void link(std::vector<Node>& nodes, std::uint32_t before, std::uint32_t after, bool follows_start) {
  nodes[before].successors.push_back({after, follows_start});
  ++nodes[after].predecessors;
}

/// Chakra's converter leaves dependencies on nodes that it has dropped, and those are met.
std::vector<Node> linked_nodes(const std::vector<Record>& records) {
  std::vector<Node> nodes;
  std::unordered_map<std::uint64_t, std::uint32_t> by_id;
  for (const Record& record : records) {
    const auto index = static_cast<std::uint32_t>(nodes.size());
    located({fmt::format("node {} (id {})", index + 1, record.id)}, [&] {
      if (!by_id.emplace(record.id, index).second) throw InputError("an earlier node has its id");
      nodes.emplace_back(node_of(record)).number = index + 1;
    });
  }
  for (std::uint32_t after = 0; after < nodes.size(); ++after) {
    for (const std::uint64_t id : records[after].dependencies) {
      const auto before = by_id.find(id);
      if (before == by_id.end()) continue;
      // The GPU takes its kernels in order, so one can be queued behind another.
      link(nodes, before->second, after,
           nodes[before->second].kind == Node::Kind::gpu && nodes[after].kind == Node::Kind::gpu);
    }
  }
  return nodes;
}

std::vector<Node> in_order(std::vector<Node> nodes) {
  std::vector<std::uint32_t> unmet;
  std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> free;
  for (const Node& node : nodes) {
    if (node.predecessors == 0) free.push(node.number - 1);
    unmet.push_back(node.predecessors);
  }
  std::vector<Node> ordered;
  std::vector<std::uint32_t> places(nodes.size());
  while (!free.empty()) {
    places[free.top()] = static_cast<std::uint32_t>(ordered.size());
    ordered.push_back(std::move(nodes[free.top()]));
    free.pop();
    for (const Node::Successor successor : ordered.back().successors) {
      if (--unmet[successor.node] == 0) free.push(successor.node);
    }
  }
  for (std::size_t index = 0; index < unmet.size(); ++index) {
    if (unmet[index] > 0)
      throw InputError(fmt::format("node {} waits for a cycle of dependencies", index + 1));
  }
  for (Node& node : ordered) {
    for (Node::Successor& successor : node.successors) successor.node = places[successor.node];
  }
  return ordered;
}

/// All ranks must start a group's collectives in one order, and so the messages of a pair.
void chain_calls(std::vector<Node>& nodes) {
  std::map<std::tuple<Node::Kind, std::int64_t, std::string_view>, std::uint32_t> latest;
  for (std::uint32_t index = 0; index < nodes.size(); ++index) {
    const Node& node = nodes[index];
    if (node.kind == Node::Kind::cpu || node.kind == Node::Kind::gpu) continue;
    const auto [entry, is_first] = latest.try_emplace({node.kind, node.peer, node.group}, index);
    if (!is_first) link(nodes, std::exchange(entry->second, index), index, true);
  }
}

}  // namespace

Graph read_graph(std::string_view bytes) {
  const std::vector<Record> records = read_records(bytes);
  Graph graph{in_order(linked_nodes(records))};
  chain_calls(graph.nodes);
  graph.memory_nodes = std::ranges::count_if(records, [](const Record& record) {
    const auto type = static_cast<NodeType>(record.type);
    return type == NodeType::load || type == NodeType::store;
  });
  return graph;
}

}  // namespace tryst::chakra
