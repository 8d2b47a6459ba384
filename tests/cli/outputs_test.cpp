#include <filesystem>
#include <map>
#include <regex>
#include <set>

#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "sim/files/files.hpp"
#include "sim/text.hpp"
#include "tests/support/process.hpp"
#include "tests/support/support.hpp"

namespace tryst {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Outputs : public testing::Test {
 protected:
  Outputs() {
    folder.write("mine.lua", "barrier()\n");
    folder.write("base.toml", "extends = \"torus\"\n");
    folder.write("mine.toml", "extends = \"base.toml\"\n");
    folder.write("traffic.csv", "0,1,8\n");
    folder.write("mine.map", "1\n0\n");
    folder.write("nodes", "0-3\n");
    folder.write("a.mtx", "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2\n");
    folder.write("table.txt", "extends mpich\n");
    folder.write("times.csv", "pattern,size,time_us\npingpong,8,2\n");
  }

  Outcome shell(const std::string& script) const {
    return run_program({"bash", "-c", R"(tryst() { "$0" "$@"; }; )" + script, TRYST_PROGRAM},
                       folder.path());
  }

  std::map<fs::path, std::string> contents() const {
    std::map<fs::path, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder.path())) {
      files[entry] = entry.is_regular_file() ? read_text(entry) : "";
    }
    return files;
  }

  void expect_refusals(const std::string& cause, const std::vector<std::string>& commands) const {
    const auto before = contents();
    for (const std::string& command : commands) {
      const Outcome outcome = shell("tryst " + command);
      EXPECT_EQ(outcome.status, 2) << command;
      EXPECT_THAT(outcome.err, HasSubstr(cause)) << command;
      ASSERT_TRUE(contents() == before) << command;
    }
  }

  ScratchFolder folder;
};

TEST_F(Outputs, NeverReplaceAFileThatAnOptionNames) {
  folder.write("rankfile", "rank 0=+n1 slot=0\nrank 1=+n0 slot=0\n");
  expect_refusals(
      "would replace an input",
      {"trace convert mine.lua -n 2 --to goal -o mine.lua",
       "tune allreduce -m mine.toml -n 4 --sizes 8 -o mine.toml",
       "sweep ring -n 2 --vary workload=traffic.csv,ring --csv traffic.csv",
       "sweep ring -n 2 --vary map=mine.map,block --csv mine.map",
       "sweep ring -n 2 --seeds 2 --allocation ./nodes --csv nodes",
       "traffic ring -n 2 --allocation nodes -o nodes",
       "run ring -n 2 --versus '--map mine.map' --svg mine.map",
       "map ring -n 2 --map rankfile -o rankfile",
       "map ring -n 2 --map mine.map --export cray -o mine.map",
       "diagnose ring -m torus -n 2 --rank mine.map --csv mine.map",
       "calibrate -m mine.toml --from times.csv -o mine.toml",
       "calibrate --from times.csv -o times.csv", "noise --launcher './nodes {n}' -o nodes",
       "machine export mine.toml --format dot -o mine.toml"});
}

TEST_F(Outputs, NeverReplaceAFileThatAnInputLeadsTo) {
  folder.write("mine.map.lua", "for rank = 0, 1 do place(rank, rank) end\n");
  folder.write("os.detours", "");
  ASSERT_EQ(shell("for to in tryst simgrid; do tryst trace convert ring -n 2 --to $to -o $to; done;"
                  "ln -s mine.lua soft; ln mine.lua hard; ln -s tryst linked")
                .status,
            0);
  const std::string actions(split_lines(read_text(folder.path() / "simgrid/index.txt")).back());
  expect_refusals(
      "would replace an input",
      {"traffic ring -n 2 -m mine.toml -o base.toml",
       "sweep ring -n 2 --vary machine=mine.toml,torus --csv base.toml",
       "traffic spmv -n 2 -p matrix=a.mtx -o a.mtx",
       "traffic ring -n 2 --set collectives.selection=table.txt -o table.txt",
       "run ring --set noise.kind=trace --set noise.trace=os.detours --svg os.detours",
       "map ring -m torus -n 2 --map mine.map.lua --steps 10 -o mine.map.lua",
       "traffic tryst -o tryst/rank1.tryst", "traffic linked -o tryst/rank1.tryst",
       "sweep simgrid/index.txt --seeds 2 --csv simgrid/" + actions,
       "trace convert tryst/rank0.tryst --to tryst -o linked/", "traffic mine.lua -n 2 -o soft",
       "traffic mine.lua -o hard", "traffic mine.lua -o /dev/stdout >> mine.lua"});
}

TEST_F(Outputs, MayLieBesideATraceOrImproveAMapping) {
  EXPECT_EQ(shell("tryst trace convert ring -n 2 --to simgrid -o sg && tryst traffic sg -o sg/a.csv"
                  " && tryst traffic sg -o sg/a.csv")
                .status,
            0);
  EXPECT_EQ(shell("tryst map ring -m torus -n 2 --map mine.map --steps 5 -o mine.map").status, 0);
}

// With an unknown machine or workload, a command that began its work would complain of that.
TEST_F(Outputs, AreRefusedBeforeAnyWorkIfTheyCannotBeWritten) {
  for (const std::string path : {"missing/a", "/proc/a", "mine.lua/a"}) {
    std::vector<std::string> commands;
    for (const char* command :
         {"run none --svg", "run none --perfetto", "sweep none --csv", "diagnose none --csv",
          "diagnose none -o", "map none -o", "traffic none -o", "tune none -o", "noise -n 0 -o",
          "calibrate -m none -o", "trace convert none --to goal -o", "machine import none -o",
          "machine export none -o", "record none -o"}) {
      commands.push_back(fmt::format("{} {}", command, path));
    }
    expect_refusals(path + ": cannot write", commands);
  }
  expect_refusals("cannot write", {"batch none -o mine.lua/job", "manual -o mine.lua",
                                   "sweep none --journal mine.lua", "traffic none -o /dev/fd/77",
                                   "traffic none -o /dev/stdin < mine.lua"});
  expect_refusals("must name a file", {"traffic none -o .", "traffic none -o new/"});
  expect_refusals("name a new folder", {"trace convert none --to tryst -o ."});
}

TEST_F(Outputs, CannotShareAFile) {
  shell("ln -s new dangling; ln mine.lua hard");
  expect_refusals("cannot share one file",
                  {"diagnose none --csv a -o ./a", "run none --svg new --perfetto dangling",
                   "run none --svg mine.lua --perfetto hard", "sweep none --csv a --journal a"});
  EXPECT_EQ(shell("tryst run ring -n 2 --svg /dev/null --perfetto /dev/null").status, 0);
}

TEST_F(Outputs, AreAddedToAnOpenFile) {
  const std::string matrix = shell("tryst traffic traffic.csv").out;
  for (const std::string name : {"/dev/stdout", "/dev/fd/3", "/proc/self/fd/1", "log", "link"}) {
    const Outcome outcome = shell(fmt::format(
        "ln -sf /dev/stdout link; {{ echo a; tryst traffic traffic.csv -o {}; echo b; }} >log 3>&1;"
        "cat log",
        name));
    EXPECT_EQ(outcome.out, "a\n" + matrix + "b\n") << name;
  }
  EXPECT_THAT(shell("echo a > log; tryst trace convert ring -n 2 --to goal -o /dev/stdout >> log;"
                    "cat log")
                  .out,
              testing::StartsWith("a\nnum_ranks 2\n"));
}

TEST_F(Outputs, KeepTheirPermissions) {
  EXPECT_EQ(shell("touch a; chmod 600 a; tryst traffic ring -o a; stat -c %a a").out, "600\n");
}

TEST_F(Outputs, AJournalDependsOnEveryFileThatARunReads) {
  folder.write("late.lua", "local m = param('m', nil, 'matrix'); compute(m.rows * 1e-6)\n");
  const std::string convert = "tryst trace convert ring -n 2 --to simgrid -o sg -p size=";
  shell(convert + "8");
  const std::vector<std::pair<std::string, std::string>> changes{
      {"sg/index.txt", convert + "1MiB"},
      {"late.lua -p m=a.mtx", "sed -i 's/2 2 1/9 9 1/' a.mtx"},
      {"ring -m mine.toml", R"(printf '[mpi]\nsend_overhead = "9us"\n' >> base.toml)"},
      {"ring -n 2 -m torus --vary map=block,new.map", "cp mine.map new.map"}};
  for (const auto& [options, change] : changes) {
    const std::string sweep = "tryst sweep --vary seed=1 --json " + options;
    const std::string before = shell(sweep + " --journal kept").out;
    EXPECT_THAT(shell(sweep + " --journal kept").err, HasSubstr("came from kept")) << options;
    shell(change);
    const std::string after = shell(sweep + " --journal kept").out;
    EXPECT_NE(after, before) << options;
    EXPECT_EQ(after, shell(sweep).out) << options;
  }
}

void expect_outputs_are_declared(const cli::Syntax& syntax) {
  for (const cli::Option& option : syntax.options()) {
    const bool writes =
        option.names.starts_with("-o,") ||
        (std::regex_search(option.value_name, std::regex("^(FILE|FOLDER)$")) &&
         std::regex_search(option.help, std::regex("write|save|keep", std::regex::icase)));
    EXPECT_TRUE(!writes || option.claim) << syntax.name() << " " << option.names;
  }
  for (const auto& command : syntax.commands()) expect_outputs_are_declared(*command);
}

TEST(OutputOptions, AreAllDeclaredAsOutputs) {
  cli::Syntax tryst("tryst", "", "");
  for (const auto add : cli::commands) add(tryst);
  expect_outputs_are_declared(tryst);
}

// A file that is opened past sim/files/files.hpp is unknown to the guard, and to a sweep's journal.
TEST(Readers, OpenFilesThroughTheGuard) {
  const std::set<std::string> exempt{"sim/files/files.cpp", "study/sweep/file_digests.cpp",
                                     "study/sweep/journal.cpp"};
  for (const char* layer : {"sim", "workload", "topology", "mapping", "collectives", "protocols",
                            "traces", "study", "validate", "report", "cli"}) {
    for (const auto& entry : fs::recursive_directory_iterator(source_path(layer))) {
      const std::string name = entry.path().lexically_relative(source_path(""));
      if (!name.ends_with("pp") || exempt.contains(name)) continue;
      const std::string text = read_text(entry);
      const bool reads_system = text.find("\"/proc") != std::string::npos;
      for (const char* opener :
           {"ifstream", "gzopen(", "O_RDONLY |", "O_RDONLY)", "\"r\")", "\"rb\")", "luaL_loadfile",
            "LoadFile(", "load_file(", "parse_file("}) {
        // A mode for reading, and not a table's alignment.
        const bool is_found = text.find(opener) != std::string::npos &&
                              (opener[0] != '"' || text.find("fopen(") != std::string::npos);
        EXPECT_TRUE(!is_found || reads_system || text.find("open_input(") != std::string::npos)
            << name << " has " << opener;
      }
    }
  }
}

}  // namespace
}  // namespace tryst
