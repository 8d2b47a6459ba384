#include "collectives/selection/selection.hpp"

#include "collectives/selection/export.hpp"
#include "sim/random.hpp"
#include "tests/collectives/world.hpp"
#include "tests/support/support.hpp"

namespace tryst {
namespace {

using testing::HasSubstr;

std::string chosen(const std::string& table, CollectiveKind kind, Rank ranks, Bytes size,
                   Rank per_node = 1) {
  const AlgorithmChoice choice =
      TestWorld(in_blocks(ranks, per_node), table).choice({.kind = kind, .size = size});
  return algorithm_label(choice.algorithm, choice.radix, choice.segment);
}

TEST(Selection, FollowsMpich) {
  using enum CollectiveKind;
  EXPECT_EQ(chosen("mpich", allreduce, 2, 8_B), "recursive_doubling");
  EXPECT_EQ(chosen("mpich", allreduce, 2, 12_B), "reduce_scatter_allgather");
  EXPECT_EQ(chosen("mpich", allreduce, 100, 252_B), "recursive_doubling");
  EXPECT_EQ(chosen("mpich", allreduce, 100, 256_B), "reduce_scatter_allgather");
  EXPECT_EQ(chosen("mpich", allreduce, 8, 8_B, 2), "smp");
  EXPECT_EQ(chosen("mpich", allreduce, 8, 8_B, 8), "recursive_doubling");
  EXPECT_EQ(chosen("mpich", bcast, 7, 1_MiB), "binomial");
  EXPECT_EQ(chosen("mpich", bcast, 8, 12288_B), "binomial");
  EXPECT_EQ(chosen("mpich", bcast, 8, 12289_B), "scatter_recursive_doubling_allgather");
  EXPECT_EQ(chosen("mpich", bcast, 9, 12289_B), "scatter_ring_allgather");
  EXPECT_EQ(chosen("mpich", alltoall, 8, 256_B), "bruck");
  EXPECT_EQ(chosen("mpich", alltoall, 8, 257_B), "scattered k=32");
  EXPECT_EQ(chosen("mpich", allgather, 10, 8191_B), "bruck");
  EXPECT_EQ(chosen("mpich", allgather, 10, 8192_B), "ring");
}

TEST(Selection, FollowsOpenMpiAtScale) {
  using enum CollectiveKind;
  EXPECT_EQ(chosen("openmpi", allreduce, 255, 128_KiB), "recursive_doubling");
  EXPECT_EQ(chosen("openmpi", allreduce, 256, 4095_B), "reduce_bcast");
  EXPECT_EQ(chosen("openmpi", alltoall, 1024, 511_B), "bruck");
  EXPECT_EQ(chosen("openmpi", bcast, 256, 16_KiB), "split_binary_tree");
  EXPECT_EQ(chosen("openmpi", barrier, 256, 0_B), "tree");
}

TEST(Selection, FollowsOpenMpiBefore41) {
  using enum CollectiveKind;
  EXPECT_EQ(chosen("openmpi3", allreduce, 500, 9996_B), "recursive_doubling");
  EXPECT_EQ(chosen("openmpi3", allreduce, 8, 1_MiB), "ring");
  EXPECT_EQ(chosen("openmpi3", allgather, 10, 4999_B), "bruck");
  EXPECT_EQ(chosen("openmpi3", allgather, 10, 5000_B), "neighbor_exchange");
  // Its lines for segments of 128 and 64 KiB pass 16 ranks at 8.6 and 6.3 MB.
  for (const auto& [size, segment] : {std::pair(9_MiB, 128_KiB), {8_MiB, 64_KiB}, {1_MiB, 8_KiB}})
    EXPECT_EQ(chosen("openmpi3", bcast, 16, size), algorithm_label("pipeline", 0, segment));
}

TEST(Selection, BuiltInTablesCoverEveryCall) {
  for (const char* table : {"mpich", "openmpi", "openmpi3", "openmpi5"}) {
    for (const Rank ranks : {2, 3, 100, 5000}) {
      TestWorld world(in_blocks(ranks, 2), table);
      for (std::size_t kind = 0; kind < collective_names.size(); ++kind) {
        for (const Bytes size : {1_B, 1_GiB}) {
          EXPECT_NE(
              world.choice({.kind = static_cast<CollectiveKind>(kind), .size = size}).algorithm,
              "");
        }
      }
    }
  }
}

TEST(Selection, SaysWhyItFellBack) {
  TestWorld world(in_blocks(8));
  const AlgorithmChoice choice =
      world.choice({.kind = CollectiveKind::allreduce, .size = 8_B, .algorithm = "ring"});
  EXPECT_EQ(choice.algorithm, "recursive_doubling");
  EXPECT_TRUE(choice.is_fallback);
  EXPECT_EQ(choice.reason, "the call names ring; ring needs at least as many elements as ranks");
  EXPECT_THAT(
      world.choice({.kind = CollectiveKind::barrier, .algorithm = "smp"}).reason,
      testing::ContainsRegex("ranks that share one; mpich:[0-9]+ says \"barrier dissemination\""));
  EXPECT_THAT(world.choice({.kind = CollectiveKind::scan, .size = 8_B, .radix = 3}).reason,
              HasSubstr("k does not apply"));
}

TEST(Selection, KeepsOneChoiceForManySizes) {
  TestWorld world(in_blocks(4));
  for (int size = 3000; size > 0; --size) {
    world.planner.plan({.kind = CollectiveKind::bcast, .size = Bytes(size), .algorithm = "library"},
                       world.comm, 0);
  }
  const std::vector<AlgorithmChoice> choices = world.planner.choices();
  ASSERT_EQ(choices.size(), 1);
  EXPECT_EQ(choices[0].size, 1_B);
  EXPECT_EQ(choices[0].largest_size, 3000_B);
}

TEST(Selection, RefusesBadCalls) {
  using enum CollectiveKind;
  const auto refusal = [](const CollectiveCall& call) {
    return error_of([&] { TestWorld(in_blocks(4)).choice(call); });
  };
  EXPECT_EQ(refusal({.kind = allreduce, .algorithm = "rabenseifer"}),
            "allreduce has no algorithm \"rabenseifer\"; did you mean \"rabenseifner\"?");
  EXPECT_EQ(
      refusal({.kind = allreduce, .size = 8_B, .algorithm = "recursive_multiplying", .radix = 1}),
      "k is 1, but allreduce by recursive_multiplying needs at least 2");
  EXPECT_EQ(refusal({.kind = bcast, .root = 4}), "the root of bcast is 4, but there are 4 ranks");
  EXPECT_EQ(refusal({.kind = allgatherv, .sizes = {1_B}}), "allgatherv has 1 size for 4 ranks");
}

TEST(OwnTable, ComesBeforeTheOneItExtends) {
  using enum CollectiveKind;
  const ScratchFolder folder;
  const std::string table =
      folder.write("t",
                   "\xEF\xBB\xBF# mine\r\nFormat 1\r\n\r\nextends OpenMPI\r\n"
                   "Allreduce\tranks>=8 size<=1KiB Recursive_Multiplying k=4 # wide\r\n"
                   "bcast ranks=power_of_two total>1MiB pipeline segment=8KiB");
  EXPECT_EQ(chosen(table, allreduce, 8, 1_KiB), "recursive_multiplying k=4");
  EXPECT_EQ(chosen(table, allreduce, 8, 1_MiB), "rabenseifner");
  EXPECT_EQ(chosen(table, bcast, 8, 129_KiB), "pipeline segment=8KiB");
  EXPECT_EQ(chosen(table, bcast, 9, 129_KiB), "linear");
  EXPECT_THAT(TestWorld(in_blocks(8), table).choice({.kind = allreduce, .size = 8_B}).reason,
              HasSubstr(table + ":5 says"));
}

TEST(OwnTable, IsRefusedWithItsLine) {
  const ScratchFolder folder;
  const auto refusal = [&](const std::string& text) {
    return error_of([&] { TestWorld(in_blocks(2), folder.write("t", text)); });
  };
  EXPECT_THAT(refusal(""), HasSubstr("t: the table is empty"));
  EXPECT_THAT(refusal("bcast linear"),
              HasSubstr("t:1: a selection table starts with \"format 1\""));
  EXPECT_THAT(refusal("format 2"), HasSubstr("t:1: the table has format 2"));
  const std::vector<std::pair<std::string, std::string>> lines{
      {"bcats linear", "did you mean \"bcast\""},
      {"bcast size<8", "names no algorithm"},
      {"bcast size < 8 linear", "without spaces"},
      {"bcast size<8 KiB linear", "has no algorithm \"KiB\""},
      {"bcast size=<8 linear", "\"=<\" is not one of"},
      {"bcast ranks<many linear", "positive whole number"},
      {"bcast nodes<2 linear", "neither a condition"},
      {"bcast linear chain", "names both"},
      {"bcast linear k=2", "linear takes no k"},
      {"bcast knomial k=1", "at least 2"},
      {"extends intel", "mpich, openmpi, openmpi3 or openmpi5"}};
  for (const auto& [line, cause] : lines) {
    EXPECT_THAT(refusal("format 1\n" + line), testing::AllOf(HasSubstr("t:2: "), HasSubstr(cause)));
  }
  EXPECT_THAT(error_of([] { TestWorld(in_blocks(2), "open_mpi"); }),
              HasSubstr("not mpich, openmpi, openmpi3, openmpi5 or a file"));
}

TEST(OpenMpiRules, AreReadAsOpenMpiReadsThem) {
  using enum CollectiveKind;
  const ScratchFolder folder;
  const std::string rules = folder.write("site.rules", R"(3 # collectives
2 2 # allreduce, with two rank counts
8 2   0 3 0 0   0x10000 4 0 0
32 1  0 0 0 0
7 1 1 2   0 2 0 1024   4096 7 8 0 # a fan-out of 0 is 1, and knomial takes none
3 1 1 2   0 3 0 0   800 2 0 0     # alltoall goes by all blocks together
)");
  EXPECT_EQ(chosen(rules, allreduce, 4, 65532_B), "recursive_doubling");
  EXPECT_EQ(chosen(rules, allreduce, 31, 64_KiB), "ring");
  EXPECT_EQ(chosen(rules, allreduce, 32, 64_KiB), "rabenseifner");
  EXPECT_EQ(chosen(rules, bcast, 8, 2_KiB), "chain k=1 segment=1KiB");
  EXPECT_EQ(chosen(rules, bcast, 8, 4_KiB), "knomial k=4");
  EXPECT_EQ(chosen(rules, alltoall, 8, 99_B), "bruck");
  EXPECT_EQ(chosen(rules, alltoall, 8, 100_B), "pairwise");
  const std::string windowed = folder.write("v2", "rule-file-version-2\n1\n3 1 1 1\n0 4 0 0 5\n");
  EXPECT_EQ(chosen(windowed, alltoall, 8, 8_B), "linear_sync k=5");
}

TEST(LibraryFile, IsRefusedWhereTheLibraryWouldDropAPart) {
  const ScratchFolder folder;
  const std::vector<std::pair<std::string, std::string>> files{
      {"1\n2 1 1 1\n8 3 0 0", "t:3: the first rule must be for size 0"},
      {"1\n2 1 1 2\n0 3 0 0", "t:3: the file ends before the size of a rule"},
      {"1\n2 1 1 1\n0 3 0 0\n64 4 0 0", "t:4: Open MPI reads no further"},
      {"1\n2 2\n8 0\n4 0", "t:4: the rank counts must ascend"},
      {"1\n2 1 1 2\n0 3 0 0\n64k 4 0 0", "t:4: the size of a rule must be a whole number"},
      {"1\n0 1 1 1\n0 7 0 0", "t:3: Tryst has no model of Open MPI's algorithm 7"},
      {"{\"collectives\": {}}", "JSON is not read"},
      {"export OMPI_MCA_coll_tuned_bcast_algorithm=1", "without OMPI_MCA_coll_tuned_use_dynamic"},
      {"export MPIR_CVAR_BCAST_INTRA_ALGORITHM=smp\nsrun ./app", "t:2: each line must be"},
      {"export MPIR_CVAR_ASYNC_PROGRESS=1", "t:1: MPIR_CVAR_ASYNC_PROGRESS is no variable that"}};
  for (const auto& file : files) {
    EXPECT_THAT(error_of([&] { TestWorld(in_blocks(2), folder.write("t", file.first)); }),
                HasSubstr(file.second));
  }
}

TEST(LibraryFile, IsReadOrRefusedHoweverItIsDamaged) {
  const std::vector<std::string> seeds{
      "rule-file-version-2\n2\n7 2\n1 1\n0 2 3 64 1\n8 2\n0 7 0 0\n512 4 0 64\n14 1 1 1 0 2 0 0\n"
      "# Needs: export OMPI_MCA_coll_tuned_bcast_algorithm_knomial_radix=8\n",
      "export MPIR_CVAR_BCAST_INTRA_ALGORITHM='smp'\nMPICH_ALLTOALL_THROTTLE=4\nunset MPICH_X\n",
      "export OMPI_MCA_coll=^han\nexport OMPI_MCA_coll_tuned_use_dynamic_rules=1\n"
      "export OMPI_MCA_coll_tuned_bcast_algorithm=2\n"
      "export OMPI_MCA_coll_tuned_bcast_algorithm_segmentsize=1k\n"};
  constexpr std::string_view letters = "0123456789 \n#=-x'k^,";
  Random random(1);
  int read = 0;
  constexpr int trials = 600;
  for (int trial = 0; trial < trials; ++trial) {
    std::string text = seeds[trial % seeds.size()];
    text.replace(random.bits() % text.size(), random.bits() % 3,
                 random.bits() % 2 * (1 + trial % 21), letters[random.bits() % letters.size()]);
    const std::vector<Locality> where = in_blocks(8);
    const std::string error = error_of([&] {
      Planner({.selection = "damaged", .selection_text = text}, where)
          .plan({.kind = CollectiveKind::bcast, .size = 1_KiB}, Communicator(8), 0);
      ++read;
      throw InputError("damaged, but read");
    });
    EXPECT_THAT(error, testing::ContainsRegex("damaged|radix")) << text;
  }
  EXPECT_GT(read, trials / 20);
}

TEST(MpichSmpBcast, IgnoresTheNodesOnceItIsLong) {
  const auto messages = [](Rank ranks, Bytes size, const char* algorithm) {
    return TestWorld(in_blocks(ranks, 4))
        .traffic(
            CollectiveCall{.kind = CollectiveKind::bcast, .size = size, .algorithm = algorithm});
  };
  EXPECT_EQ(messages(12, 12_KiB, "smp"), messages(12, 12_KiB, "scatter_ring_allgather"));
  EXPECT_EQ(messages(8, 512_KiB, "smp"), messages(8, 512_KiB, "scatter_ring_allgather"));
  // Trees within and between the nodes reach each rank once.
  EXPECT_EQ(total_of(messages(12, 12_KiB - 4_B, "smp")).messages, 11);
  EXPECT_EQ(total_of(messages(8, 512_KiB - 4_B, "smp")).messages, 7);
  EXPECT_EQ(total_of(messages(7, 1_MiB, "smp")).messages, 6);
}

TEST(OwnTable, CanBeWrittenFromPicks) {
  constexpr CollectiveKind bcast = CollectiveKind::bcast;
  const coll::Variant chains{&coll::find_algorithm(bcast, "chain"), 2, 4_KiB};
  const std::vector<coll::Pick> picks{
      {bcast, 4, 8_B, chains}, {bcast, 4, 1_KiB}, {bcast, 6, 8_B}, {bcast, 6, 1_KiB, chains}};
  const ScratchFolder folder;
  const std::string base = folder.write("base", "format 1\nbcast ranks=3 linear");
  const std::string table =
      folder.write("t", coll::selection_table_text(picks, coll::load_selection({base}).table));
  EXPECT_EQ(chosen(table, bcast, 3, 8_B), "linear");
  EXPECT_EQ(chosen(table, bcast, 5, 1_B), "chain k=2 segment=4KiB");
  EXPECT_EQ(chosen(table, bcast, 5, 1_KiB), "binomial");
  EXPECT_EQ(chosen(table, bcast, 6, 1023_B), "binomial");
  EXPECT_EQ(chosen(table, bcast, 99, 1_MiB), "chain k=2 segment=4KiB");
}

}  // namespace
}  // namespace tryst
