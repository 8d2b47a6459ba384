#include <map>

#include <fmt/format.h>
#include <protozero/pbf_writer.hpp>

#include "sim/random.hpp"
#include "tests/gpu/gpu_machine.hpp"
#include "tests/support/mutated.hpp"
#include "traces/chakra/graph.hpp"

namespace tryst {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// With the numbers of et_def.proto.
struct EtNode {
  enum Type : std::uint8_t { compute = 4, send, recv, collective };

  std::uint64_t id = 0;
  Type type = compute;
  std::vector<std::uint64_t> after;
  std::uint64_t microseconds = 0;
  std::map<std::string, std::int64_t> numbers;
  std::string group;
};

std::string et_file(const std::vector<EtNode>& nodes) {
  std::string file(1, '\0');
  for (const EtNode& node : nodes) {
    std::string bytes;
    protozero::pbf_writer writer(bytes);
    writer.add_uint64(1, node.id);
    writer.add_enum(3, node.type);
    writer.add_packed_uint64(5, node.after.begin(), node.after.end());
    writer.add_uint64(7, node.microseconds);
    for (const auto& [name, number] : node.numbers) {
      protozero::pbf_writer attribute(writer, 10);
      attribute.add_string(1, name);
      attribute.add_int64(9, number);
    }
    if (!node.group.empty()) {
      protozero::pbf_writer attribute(writer, 10);
      attribute.add_string(1, "pg_name");
      attribute.add_string(29, node.group);
    }
    protozero::add_varint_to_buffer(&file, bytes.size());
    file += bytes;
  }
  return file;
}

EtNode et_allreduce(std::uint64_t id, std::vector<std::uint64_t> after, std::int64_t size,
                    const std::string& group = "") {
  return {id,   EtNode::collective, std::move(after), 0, {{"comm_type", 0}, {"comm_size", size}},
          group};
}

class Chakra : public OnGpuMachine {
 protected:
  void write_ranks(int ranks, const auto& nodes_of) const {
    std::filesystem::create_directory(folder.path() / "t");
    for (int rank = 0; rank < ranks; ++rank)
      folder.write(fmt::format("t/step.{}.et", rank), et_file(nodes_of(rank)));
  }

  double microseconds(std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"run", "t", "--ppn", "1"});
    return json_of(options)["time_s"].get<double>() * 1e6;
  }
};

TEST_F(Chakra, KernelsTakeTurnsAndOverlapTheCpuAndTheCollectives) {
  // The allreduce of two nodes moves 10 MB each way, in 1 ms.
  write_ranks(2, [](int /*rank*/) {
    return std::vector<EtNode>{{1, EtNode::compute, {}, 300},
                               et_allreduce(2, {1}, 10'000'000),
                               {3, EtNode::compute, {}, 400},
                               {4, EtNode::compute, {}, 900, {{"is_cpu_op", 1}}},
                               {5, EtNode::compute, {2}, 50}};
  });
  EXPECT_NEAR(microseconds({"-p", "compute_scale=0"}), 1000, 10);
  EXPECT_NEAR(microseconds({"-p", "compute_scale=10"}), 9000 + 1000 + 500, 10);
}

TEST_F(Chakra, AGroupHasTheRanksThatNameIt) {
  write_ranks(4, [](int rank) {
    return std::vector{et_allreduce(1, {}, 10'000'000, rank % 2 == 0 ? "even" : "odd")};
  });
  // Among all four, each would move half as much again.
  EXPECT_NEAR(microseconds(), 1000, 20);
}

TEST_F(Chakra, MessagesGoByEitherLibrary) {
  write_ranks(2, [](int rank) {
    const auto type = rank == 0 ? EtNode::send : EtNode::recv;
    return std::vector<EtNode>{
        {0, type, {}, 0, {{"comm_size", 1'000'000}, {"comm_src", 0}, {"comm_dst", 1}}}};
  });
  EXPECT_NEAR(microseconds(), 101, 1);
  EXPECT_THAT(tryst({"run", "t"}).out, HasSubstr("nccl_simple"));
  EXPECT_THAT(tryst({"run", "t", "--ppn", "2", "-p", "library=mpi", "-p", "buffer=gpu"}).out,
              HasSubstr("gpu_peer_copy"));
}

TEST_F(Chakra, BadFilesAreNamed) {
  const auto error_for = [&](const std::string& bytes) {
    return tryst({"run", folder.write("bad.et", bytes), "-n", "2"}).err;
  };
  const std::string good = et_file({et_allreduce(1, {}, 8)});
  EXPECT_THAT(error_for(good.substr(0, good.size() - 1)),
              AllOf(HasSubstr("bad.et"), HasSubstr("cut off")));
  EXPECT_THAT(error_for(et_file({et_allreduce(1, {2}, 8), et_allreduce(2, {1}, 8)})),
              HasSubstr("cycle"));
  EXPECT_THAT(error_for(et_file({et_allreduce(1, {}, -8)})), HasSubstr("negative"));
  EXPECT_THAT(error_for(et_file({{1, EtNode::collective}})), HasSubstr("comm_type"));
  write_ranks(3, [](int /*rank*/) { return std::vector{et_allreduce(1, {}, 8)}; });
  std::filesystem::remove(folder.path() / "t/step.1.et");
  EXPECT_THAT(tryst({"run", "t"}).err, HasSubstr("rank 1 is missing"));
}

TEST(ChakraFuzz, AnyBytesGiveAnOrderedGraphOrAnError) {
  const std::string seed =
      et_file({{1, EtNode::compute, {}, 300},
               et_allreduce(2, {1}, 4096, "dp"),
               {3, EtNode::send, {1, 2}, 0, {{"comm_size", 8}, {"comm_dst", 1}}}});
  Random random(19);
  int accepted = 0;
  for (int turn = 0; turn < 20000; ++turn) try {
      std::string bytes = mutated(seed, random);
      if (turn % 2 == 0)
        (bytes = seed)[random.below(seed.size())] = static_cast<char>(random.below(256));
      const chakra::Graph graph = chakra::read_graph(bytes);
      ++accepted;
      for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
        for (const auto& successor : graph.nodes[i].successors) ASSERT_GT(successor.node, i);
      }
    } catch (const InputError&) {
      continue;
    }
  EXPECT_GT(accepted, 100);
}

TEST_F(Chakra, ReadsThePublishedSamples) {
  const std::filesystem::path samples = shared_data("chakra-samples");
  if (!exists(samples)) GTEST_SKIP();
  const auto bytes_in = [&](const std::string& name) {
    return json_of({"run", samples / name})["bytes"].get<std::int64_t>();
  };
  constexpr std::int64_t mebibyte = 1 << 20;
  EXPECT_EQ(bytes_in("all_reduce_4npus_1MB"), mebibyte * 2 * 3);
  EXPECT_EQ(bytes_in("all_gather_8npus_1MB"), mebibyte * 8 * 7);
  EXPECT_EQ(bytes_in("reduce_scatter_8npus_1MB"), 7 * mebibyte);
  EXPECT_EQ(bytes_in("all_to_all_4npus_1MB"), 3 * mebibyte);
  EXPECT_EQ(bytes_in("custom_ring_allreduce_8npus_1MB"), 8 * 14 * 131072);
  EXPECT_GT(json_of({"run", samples / "pytorch-rank0", "-n", "8"})["time_s"], 0.01);
}

}  // namespace
}  // namespace tryst
