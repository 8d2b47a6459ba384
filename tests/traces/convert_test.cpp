#include <cmath>
#include <set>

#include <fmt/format.h>

#include "sim/files/files.hpp"
#include "tests/support/commands.hpp"

namespace tryst {
namespace {

using testing::HasSubstr;

#ifdef TRYST_HAS_OTF2
constexpr bool has_otf2 = true;
#else
constexpr bool has_otf2 = false;
#endif

class Converting : public testing::Test, protected InFolder {
 protected:
  void convert(std::vector<std::string> words, const std::string& format) const {
    words.insert(words.begin(), {"trace", "convert", "-o", "out." + format});
    const Outcome outcome = tryst(words);
    ASSERT_EQ(outcome.status, 0) << outcome;
  }

  std::string simgrid_error(const std::string& text) const {
    return tryst({"run", folder.write("actions.txt", text)}).err;
  }

  const std::string every_call = source_path("traces/samples/every_call");
};

TEST_F(Converting, ReplacesNoFolderWithOtherFiles) {
  for (const auto& [format, file] : {std::pair{"simgrid", "simgrid/ranking.txt"},
                                     {"simgrid", "simgrid/rank7.txt"},
                                     {"simgrid", "simgrid/index.txt"},
                                     {"tryst", "tryst/rank0.tryst"},
                                     {"tryst", "tryst/rank0.tail"},
                                     {"tryst", "tryst/launch"},
                                     {"otf2", "otf2/traces"},
                                     {"otf2", "otf2/traces.def"},
                                     {"otf2", "otf2/traces.otf2"},
                                     {"otf2", "otf2/traces/7.evt"},
                                     {"tryst", "tryst/ranks.tryst"},
                                     {"otf2", "otf2/traces/run1/notes.txt"}}) {
    std::filesystem::create_directories((folder.path() / file).parent_path());
    const auto notes = folder.write(file, "mine");
    const Outcome outcome = tryst({"trace", "convert", "ring", "--to", format, "-o", format});
    EXPECT_THAT(outcome.err, HasSubstr("name a new folder"));
    EXPECT_EQ(read_text(notes), "mine");
    std::filesystem::remove_all(folder.path() / format);
  }
}

TEST_F(Converting, ReplacesNoTraceAmongWhichIsAUsersFile) {
  for (const auto& [format, file] :
       {std::pair{"simgrid", "out.simgrid/rank7.txt"}, {"tryst", "out.tryst/rank7.tryst"}}) {
    convert({"ring", "-n", "2"}, format);
    const auto notes = folder.write(file, "mine");
    EXPECT_EQ(tryst({"trace", "convert", "ring", "-o", notes.parent_path()}).status, 2);
    EXPECT_EQ(read_text(notes), "mine");
  }
}

TEST_F(Converting, NamesTheReceivesThatOtf2Loses) {
  if (!has_otf2) GTEST_SKIP() << "no OTF2";
  folder.write("p.lua",
               "if rank == 0 then request_free(irecv(1, 1e6)) irecv(1, 8) "
               "else send(0, 1e6) send(0, 8) end barrier()");
  EXPECT_THAT(tryst({"trace", "convert", "p.lua", "-n", "2", "-o", "out.otf2"}).err,
              HasSubstr("freed or never waited for, so the output lacks 2 such receives"));
}

TEST_F(Converting, ForeignTracesThatAreCutShortAreRefused) {
  EXPECT_THAT(simgrid_error("0 init\n0 compute 5\n"), HasSubstr("cut short"));
  if (!has_otf2) return;
  convert({"ring", "-n", "2", "-p", "iterations=100"}, "otf2");
  std::filesystem::resize_file(folder.path() / "out.otf2/traces/1.evt", 400);
  EXPECT_EQ(tryst({"run", "out.otf2"}).status, 2);
}

TEST_F(Converting, KeepsAPatternsTrafficInEveryFormat) {
  for (const std::string pattern : {"halo", "wavefront", "gatherv", "scatterv", "allgatherv",
                                    "reduce_scatter", "scan", "bcast", "neighbor_alltoallv"}) {
    const auto original = json_of({"run", pattern, "-n", "6"});
    for (const std::string format : {"tryst", "goal", "simgrid", "otf2"}) {
      // OTF2 has a barrier where a communicator is made, and its reader adds a split.
      if (format == "otf2" && (!has_otf2 || pattern == "neighbor_alltoallv")) continue;
      convert({pattern, "-n", "6"}, format);
      const auto copy = json_of({"run", "out." + format});
      EXPECT_EQ(copy["bytes"], original["bytes"]) << pattern << " as " << format;
      EXPECT_EQ(copy["messages"], original["messages"]) << pattern << " as " << format;
      if (format == "tryst") {
        EXPECT_EQ(copy["time_s"], original["time_s"]) << pattern;
      }
    }
  }
}

TEST_F(Converting, WritesGoalWithTheProgramsOrder) {
  folder.write("p.lua",
               "local r = irecv(0, 8, 3) compute('2us') send(0, 8, 3) wait(r) compute('1ns')");
  convert({"p.lua", "-n", "1"}, "goal");
  EXPECT_EQ(
      read_text(folder.path() / "out.goal"),
      "num_ranks 1\n\nrank 0 {\nl1: recv 8b from 0 tag 3\nl2: calc 2000\nl2 irequires l1\n"
      "l3: send 8b to 0 tag 3\nl3 requires l2\nl4: calc 1\nl4 requires l3\nl4 requires l1\n}\n");
}

TEST_F(Converting, SaysWhatAFormatCannotHold) {
  EXPECT_THAT(tryst({"trace", "convert", every_call, "-o", "out.goal"}).err,
              HasSubstr("GOAL has no RMA, so the output lacks 16 one-sided calls"));
  EXPECT_EQ(tryst({"run", "out.goal"}).status, 0);
}

TEST_F(Converting, KeepsTheTimeOrNamesWhatIsLost) {
  struct Case {
    std::string script;
    std::string loss;
    std::set<std::string> keepers;
  };
  const std::string late = " else compute('1ms') recv(0, '1MB') end";
  for (const auto& [script, loss, keepers] : std::vector<Case>{
           {"allreduce('16MiB')", "", {"goal", "otf2", "simgrid"}},
           {"sendrecv(1 - rank, '1MB', 1 - rank, '1MB', { stride = 2 })", "no derived types"},
           {"if rank == 0 then ssend(1, 8) compute('1ms')" + late,
            "no synchronous sends",
            {"otf2"}},
           {"if rank == 0 then bsend(1, '1MB') compute('1ms')" + late,
            "no buffered sends",
            {"otf2"}},
           {"if rank == 1 then probe(0) end if rank == 0 then compute('1ms') send(1, 8)" + late,
            "no probes"},
           {"local r = iallreduce('1MB') compute('1ms', { poll_every = '10us' }) wait(r)",
            "no polls"}}) {
    folder.write("p.lua", script);
    const double time = json_of({"run", "p.lua", "-n", "2", "-m", "torus"})["time_s"];
    for (const std::string format : {"goal", "otf2", "simgrid"}) {
      if (format == "otf2" && !has_otf2) continue;
      SCOPED_TRACE(testing::Message() << script << " as " << format);
      const Outcome outcome =
          tryst({"trace", "convert", "p.lua", "-n", "2", "-m", "torus", "-o", "out." + format});
      const double replayed = json_of({"run", "out." + format, "-m", "torus"})["time_s"];
      const bool is_same = std::abs(replayed - time) <= 0.01 * time;
      EXPECT_EQ(outcome.err.find("it replays in") == std::string::npos, is_same) << outcome;
      EXPECT_TRUE(keepers.contains(format) ? is_same && outcome.err.empty()
                                           : outcome.err.find(loss) != std::string::npos)
          << outcome;
    }
  }
}

TEST_F(Converting, ReadsOtf2OfSeveralChunksUnlessItIsCutShort) {
  if (!has_otf2) GTEST_SKIP() << "no OTF2";
  convert({"ring", "-n", "1", "-p", "iterations=7000"}, "otf2");
  const auto file = folder.path() / "out.otf2/traces/0.evt";
  constexpr std::size_t chunk = 256 << 10;
  ASSERT_GT(std::filesystem::file_size(file), chunk + 1000);
  EXPECT_EQ(json_of({"run", "out.otf2"})["messages"], 7000);

  // The second cut happens to end as a whole file does.
  const std::string whole = read_text(file);
  for (const std::size_t size : {chunk + 999, whole.find("\x02\x01", chunk + 99) + 2, chunk}) {
    folder.write("out.otf2/traces/0.evt", whole.substr(0, size < chunk ? chunk + 7 : size));
    EXPECT_EQ(tryst({"run", "out.otf2"}).status, 2) << size;
  }
}

TEST_F(Converting, KeepsTheEarlierOutputWhenWritesFail) {
  for (const std::string format : {"tryst", "goal", "simgrid", "otf2"}) {
    if (format == "otf2" && !has_otf2) continue;
    convert({"ring", "-n", "2", "-p", "iterations=1"}, format);
    folder.write("p.lua", "for i = 1, 900 do compute(math.random(1e6) .. 'ns') barrier() end");
    const Outcome outcome = run_program(
        {"sh", "-c", R"(trap '' XFSZ; ulimit -f 2; "$0" trace convert p.lua -n 3 -o "$1")",
         std::string(TRYST_BINARY_DIR) + "/bin/tryst", "out." + format},
        folder.path());
    EXPECT_EQ(outcome.status, 2) << format;
    EXPECT_EQ(json_of({"run", "out." + format})["ranks"], 2) << format;
  }
}

TEST_F(Converting, FindsTheFilesOfAnIndexThatSimGridWroteFromElsewhere) {
  std::filesystem::create_directories(folder.path() / "out/pair.txt_files");
  folder.write("out/pair.txt_files/1.0_rank-1.txt", "0 init\n0 send 1 0 1000 2\n0 finalize\n");
  folder.write("out/pair.txt_files/1.0_rank-2.txt", "1 init\n1 recv 0 0 1000 2\n1 finalize\n");
  for (const std::string from : {"", "out/", "/since/moved/"}) {
    const std::string stem = from + "pair.txt_files/1.0_rank-";
    folder.write("out/pair.txt", fmt::format("{0}1.txt\n{0}2.txt\n", stem));
    for (const char* name : {"out/pair.txt", "out"})
      EXPECT_EQ(json_of({"run", name})["bytes"], 1000) << from;
  }
  std::filesystem::remove_all(folder.path() / "out/pair.txt_files");
  EXPECT_THAT(tryst({"run", "out/pair.txt"}).err, HasSubstr("rank-1.txt is missing"));
}

TEST_F(Converting, KeepsGoalsLargeTagsApart) {
  // A receive that is too small for its message is an error, so each must take its own.
  const std::vector<std::int64_t> tags{4294967294, 1073741824, 2147483648, 2147483647, 0};
  std::string sends;
  std::string receives;
  for (std::size_t i = 0; i < tags.size(); ++i) {
    sends += fmt::format("send {}b to 1 tag {}\n", 9 - i, tags[i]);
    receives.insert(0, fmt::format("recv {}b from 0 tag {}\n", 9 - i, tags[i]));
  }
  folder.write("a.goal",
               fmt::format("num_ranks 2\nrank 0 {{\n{}recv 1b from 4294967295 tag 4294967295\n}}\n"
                           "rank 1 {{\n{}send 1b to 0 tag 3\n}}\n",
                           sends, receives));
  EXPECT_EQ(json_of({"run", "a.goal"})["messages"], 6);
  folder.write("a.goal", "num_ranks 1\nrank 0 {\nsend 1b to 0 tag 4294967295\n}\n");
  EXPECT_THAT(tryst({"run", "a.goal"}).err, HasSubstr("a tag of at most 4,294,967,294"));
}

TEST_F(Converting, WritesWhatOtf2PrintAccepts) {
  if (!has_otf2 || !has_program("otf2-print")) GTEST_SKIP() << "no OTF2";
  convert({every_call}, "otf2");
  const Outcome printed =
      run_program({"otf2-print", "-Werror", "out.otf2/traces.otf2"}, folder.path());
  EXPECT_EQ(printed.status, 0) << printed.err;
  EXPECT_THAT(printed.out, HasSubstr("Tag: 7, Length: 40"));
  EXPECT_EQ(json_of({"trace", "info", "out.otf2"})["traffic"],
            json_of({"trace", "info", every_call})["traffic"]);
  EXPECT_EQ(tryst({"run", "out.otf2/traces.otf2"}).status, 0);
}

TEST_F(Converting, WritesWhatSimGridReplays) {
  if (!has_program("smpirun")) GTEST_SKIP() << "no SimGrid";
  convert({every_call}, "simgrid");
  const auto platform = folder.write("platform.xml", R"(<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
<cluster id="c" prefix="n" suffix="" radical="0-3" speed="1Gf" bw="1GBps" lat="1us"/></platform>)");
  const Outcome replayed =
      run_program({"smpirun", "-np", "4", "-platform", platform, "-replay", "index.txt"},
                  folder.path() / "out.simgrid");
  EXPECT_THAT(replayed.err, HasSubstr("Simulation time")) << replayed;
}

TEST_F(Converting, ReadsSimGridAsPeopleSaveIt) {
  folder.write(
      "a.txt",
      "\xEF\xBB\xBF# ping\r\n0 init 1\r\n0\tCompute 2e3\r\n\r\n0 send 1 7 5\r\n0 finalize");
  folder.write("b.txt", "1 init\n1 irecv -333 -444 10 1\n1 wait 0 1 7\n1 finalize\n");
  folder.write("index", "a.txt\r\nb.txt\r\n");
  const auto info = json_of({"trace", "info", "index"});
  EXPECT_EQ(info["bytes"], 40);
  EXPECT_EQ(info["compute_s"], 2e-6);
  EXPECT_EQ(json_of({"run", "."})["messages"], 1);
  folder.write("index", "a.txt\nc.txt\n");
  EXPECT_THAT(tryst({"run", "index"}).err, HasSubstr("index:2: the file c.txt is missing"));
}

TEST_F(Converting, NamesTheLineOfABadAction) {
  EXPECT_THAT(simgrid_error("0 init\n0 sned 0 0 1"), HasSubstr("actions.txt:2: unknown action"));
  EXPECT_THAT(simgrid_error("0 send 1 0 1"), HasSubstr(":1: rank 1 is out of range"));
  EXPECT_THAT(simgrid_error("0 init \r0 barrier\r"), HasSubstr("CR alone"));
  EXPECT_THAT(simgrid_error("0 bcast many"), HasSubstr("expected a count"));
  EXPECT_THAT(simgrid_error("0 wait 0 0 0"), HasSubstr("no isend or irecv"));
  EXPECT_THAT(simgrid_error("0 init\n2 init"), HasSubstr("rank 1 are missing"));
  EXPECT_THAT(simgrid_error("0 finalize\n1 barrier"), HasSubstr("cut short"));
}

TEST_F(Converting, ReplaysPublicTraces) {
  if (!std::filesystem::exists(shared_data("simgrid-ti-trace"))) GTEST_SKIP() << "no data sets";
  EXPECT_EQ(tryst({"run", shared_data("simgrid-ti-trace"), "-n", "32"}).status, 0);
  EXPECT_EQ(tryst({"run", shared_data("simgrid-ti-all-actions/index.txt")}).status, 0);
  if (!has_otf2) return;
  // otf2-print lists 512 sends of 128 KiB in the one, and 8 sizes each way from 16 KiB in the
  // other.
  EXPECT_EQ(json_of({"run", shared_data("otf2-tracer-stencil4d/traces-32")})["bytes"], 512 << 17);
  EXPECT_EQ(json_of({"run", shared_data("otf2-pipit-pingpong/traces.otf2")})["bytes"],
            2 * 255 << 14);
}

}  // namespace
}  // namespace tryst
