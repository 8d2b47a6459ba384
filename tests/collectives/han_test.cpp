#include <fmt/format.h>
#include <fmt/ranges.h>

#include "collectives/selection/export.hpp"
#include "tests/collectives/oracle.hpp"
#include "tests/what_if/command_test.hpp"

namespace tryst {
namespace {

/// Each letter is the node of one rank.
std::vector<Locality> on_nodes(std::string_view letters) {
  std::vector<Locality> localities;
  for (const char letter : letters) localities.push_back({letter - 'a'});
  return localities;
}

CollectiveConfig open_mpi_5_with(const Environment& variables) {
  CollectiveConfig config{.selection = "openmpi5"};
  for (const auto& [name, value] : variables)
    config.variables.push_back(fmt::format("{}={}", name, value));
  return config;
}

/// Compares the messages and bytes of each pair of ranks with those of real Open MPI 5.
class OpenMpi5 : public CommandTest {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(TRYST_OPEN_MPI_5_ORACLE))
      GTEST_SKIP() << "Open MPI 5 is not installed";
    if (shell("unshare --net --uts true").status != 0) GTEST_SKIP() << "this needs root";
  }

  void expect_same_traffic(std::string_view nodes, const Environment& variables = {}) {
    expect_same_traffic(nodes, variables, open_mpi_5_with(variables));
  }

  void expect_same_traffic(std::string_view nodes, const Environment& variables,
                           const CollectiveConfig& config) {
    const auto ranks = static_cast<Rank>(nodes.size());
    const std::vector<OracleCase> cases = cases_for(ranks);
    std::string lines;
    for (const OracleCase& test : cases)
      lines += fmt::format("{} -1 {} {} 0 0\n", name_of(test.kind), test.root, test.count);
    const std::string file = folder.write("cases", lines);
    folder.write("hosts", fmt::format("node-{}\n", fmt::join(nodes, "\nnode-")));

    // Behind a component that wraps it, HAN finds out anew in each call that it must fall back.
    Environment exported = variables;
    std::string& excluded = exported["OMPI_MCA_coll"];
    excluded += excluded.empty() ? "^monitoring,cuda" : ",monitoring,cuda";
    const Outcome outcome = shell(fmt::format(
        "{} OMPI_MCA_pml_monitoring_enable=1 {} {} hosts --timeout 240 {} cases",
        export_lines(exported), shell_word(source_path("tests/collectives/on_nodes").string()),
        shell_word(open_mpi_5("bin/mpirun").string()), shell_word(TRYST_OPEN_MPI_5_ORACLE)));
    ASSERT_EQ(outcome.status, 0) << outcome;

    std::vector<Traffic> real = oracle_results(file, cases.size(), ranks);
    // Its pairwise alltoallv sends a rank's own block, which Tryst copies.
    for (Traffic& traffic : real)
      std::erase_if(traffic,
                    [](const auto& pair) { return pair.first.first == pair.first.second; });
    TestWorld world(on_nodes(nodes), config);
    for (std::size_t i = 0; i < cases.size(); ++i) {
      EXPECT_EQ(world.traffic(calls_of(cases[i], ranks)), real[i])
          << name_of(cases[i].kind) << " on " << nodes << ", root " << cases[i].root << ", count "
          << cases[i].count;
    }
    RecordProperty("cases", static_cast<int>(cases.size()));
  }

 private:
  /// The longest vector has five segments, the last of them short.
  static std::vector<OracleCase> cases_for(Rank ranks) {
    std::vector<OracleCase> cases;
    for (std::size_t i = 0; i + 1 < collective_names.size(); ++i) {
      const auto kind = static_cast<CollectiveKind>(i);
      const bool has_segments = kind == CollectiveKind::bcast || kind == CollectiveKind::reduce ||
                                kind == CollectiveKind::allreduce;
      for (const int count : {1, 20, 700, 16'385, 70'000}) {
        if (count > 700 && !has_segments) continue;
        cases.push_back({.kind = kind, .count = count});
        if (has_root(kind)) cases.push_back({.kind = kind, .root = ranks - 1, .count = count});
      }
    }
    return cases;
  }
};

class OpenMpi5Nodes : public OpenMpi5, public testing::WithParamInterface<const char*> {};

TEST_P(OpenMpi5Nodes, SendWhatTheDefaultTableSays) { expect_same_traffic(GetParam()); }

INSTANTIATE_TEST_SUITE_P(, OpenMpi5Nodes,
                         testing::Values("aaaabbbb", "abcabcabc", "aabbccddeeff", "aaabbc", "abc",
                                         "aaaa"),
                         [](const auto& test) { return std::string(test.param); });

TEST_F(OpenMpi5, TurnsHanOffAsTrystDoes) {
  expect_same_traffic("aaabbb", {{"OMPI_MCA_coll", "^han,hcoll,ucc"}});
  expect_same_traffic("aaabbb", {{"OMPI_MCA_coll_han_priority", "30"}});
}

TEST_F(OpenMpi5, ReadsHansVariablesAsTrystDoes) {
  expect_same_traffic("aabbcc", {{"OMPI_MCA_coll_han_use_allreduce_algorithm", "simple"},
                                 {"OMPI_MCA_coll_han_use_simple_bcast", "true"},
                                 {"OMPI_MCA_coll_han_use_reduce_algorithm", "2"}});
  expect_same_traffic("aaabbb", {{"OMPI_MCA_coll_han_allreduce_segsize", "100000"},
                                 {"OMPI_MCA_coll_han_bcast_segsize", "0"},
                                 {"OMPI_MCA_coll_han_use_reduce_algorithm", "reproducible"}});
}

TEST_F(OpenMpi5, ForcesAnAlgorithmOnlyWithinHanUnlessItIsHandedOver) {
  const coll::Variant ring{&coll::find_algorithm(CollectiveKind::allreduce, "ring")};
  Environment variables = variables_forcing(coll::Library::openmpi, ring, coll::Han::kept);
  variables["OMPI_MCA_coll_tuned_bcast_algorithm"] = "pipeline";
  variables["OMPI_MCA_coll_tuned_alltoallv_algorithm"] = "pairwise";
  expect_same_traffic("aaabbbccc", variables);
}

TEST_F(OpenMpi5, FollowsRulesBesideHan) {
  constexpr CollectiveKind allreduce = CollectiveKind::allreduce;
  const std::vector<coll::Pick> picks{
      {allreduce, 6, 4_B, {&coll::find_algorithm(allreduce, "reduce_bcast")}},
      {allreduce, 6, 1_KiB, {&coll::find_algorithm(allreduce, "ring")}}};
  const std::string rules = folder.write("rules", open_mpi_rules_text(picks, coll::Han::kept));
  expect_same_traffic("aaabbb", variables_for_rules(picks, rules, coll::Han::kept),
                      {.selection = rules});
}

TEST(Han, LeavesNonblockingCallsAlone) {
  TestWorld world(in_blocks(8, 4), "openmpi5");
  world.planner.plan({.kind = CollectiveKind::allreduce, .size = 1_MiB}, world.comm, 0,
                     Form::nonblocking);
  EXPECT_THAT(world.planner.choices(),
              testing::ElementsAre(testing::Field(&AlgorithmChoice::algorithm, "rabenseifner")));
}

class HanCommands : public CommandTest {
 protected:
  double time_of(const std::string& job) const { return json_of("tryst run " + job)["time_s"]; }

  static std::string as_options(const nlohmann::json& variables) {
    std::string options;
    for (const auto& [name, value] : variables.items())
      options += " --env " + shell_word(name + "=" + value.get<std::string>());
    return options;
  }

  const std::string machine = " -m mahti -n 16 --ppn 4 --set collectives.selection=openmpi5";
};

TEST_F(HanCommands, OverlapsTheNodesWithTheNetwork) {
  // Four segments take 64 us each between two nodes, and 32 us within one: a copy in and a copy
  // out.
  folder.write("m.toml",
               "[network]\ninjection_bandwidth = '1GB/s'\n"
               "[shared_memory]\ncopy_bandwidth = '4GB/s'\n"
               "[collectives]\nselection = 'openmpi5'\n");
  const std::string job = "bcast -m m.toml -n 4 --ppn 2 -p size=256kB";
  EXPECT_NEAR(time_of(job + " -p segment=64kB"), (4 * 64e-6) + 32e-6, 1e-9);
  EXPECT_NEAR(time_of(job + " -p algorithm=han_simple"), 4 * (64e-6 + 32e-6), 1e-9);
}

TEST_F(HanCommands, TunesLinesGiveItsWinnerAndLeaveOtherCollectivesToHan) {
  const std::string allreduce = "allreduce -p size=1MiB" + machine;
  const std::string gather = "gather -p size=1KiB" + machine;
  for (const char* output : {"", " -o rules"}) {
    const nlohmann::json tuned = json_of("tryst tune " + allreduce + " --mpi openmpi" + output);
    const nlohmann::json& only = tuned["cases"][0];
    const std::string lines = as_options(tuned["environment"]);
    EXPECT_EQ(only["default"]["time_s"], time_of(allreduce));
    EXPECT_LT(only["winner"]["time_s"], time_of(allreduce));
    EXPECT_EQ(only["winner"]["time_s"], time_of(allreduce + lines));
    EXPECT_EQ(time_of(gather + lines), time_of(gather));
  }
}

TEST_F(HanCommands, TunesRulesNeverLoseToHan) {
  // With one message a node on a slow NIC, HAN wins the short calls and loses the long ones.
  for (const char* sizes : {"8", "8,64,1MiB"}) {
    const std::string slow = machine + " --set nic.gap=20us";
    const nlohmann::json tuned = json_of(
        fmt::format("tryst tune allreduce {} --sizes {} --mpi openmpi -o rules", slow, sizes));
    double speedup = 1;
    for (const std::string_view size : split_words(sizes, ",")) {
      const std::string job = fmt::format("allreduce -p size={} {}", size, slow);
      speedup *= time_of(job) / time_of(job + as_options(tuned["environment"]));
    }
    EXPECT_GE(speedup, 1) << sizes;
  }
}

TEST_F(HanCommands, AdvisesLinesGiveTheTimeThatItPromises) {
  const std::string job = "allreduce -p size=1MiB" + machine;
  const nlohmann::json best =
      json_of("tryst advise --skip eager_limit,mapping,offload,long_protocol " + job)["suggestions"]
          .at(0);
  folder.write("lines",
               fmt::format("{}\n", fmt::join(std::vector<std::string>(best["job_script"]), "\n")));
  EXPECT_LT(best["time_s"], time_of(job));
  EXPECT_EQ(best["time_s"], time_of(job + " $(sed 's/^export/--env/' lines)"));
}

}  // namespace
}  // namespace tryst
