// Programs that are built with the real libraries, which also referee what they compute.

#include <set>

#include <fmt/format.h>

#include "sim/files/files.hpp"
#include "sim/text.hpp"
#include "tests/programs/with_program.hpp"

namespace tryst {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

struct RealLibrary {
  std::string name;
  std::string suffix;
  std::string folder;
  /// Empty if its launcher needs more of a network than loopback.
  Words launcher;

  std::string tool(const std::string& stem) const { return folder + stem + suffix; }
  bool is_mpich() const { return name == "mpich"; }
};

void PrintTo(const RealLibrary& library, std::ostream* out) { *out << library.name; }

class BuiltWith : public testing::TestWithParam<RealLibrary>, protected WithProgram {
 protected:
  void SetUp() override {
    if (!has_program(GetParam().tool("mpicc"))) GTEST_SKIP() << "the library is not installed";
    // The wrappers of conda-forge's build name its own compilers.
    for (const auto& [variable, compiler] :
         {std::pair("OMPI_CC", "cc"), {"OMPI_CXX", "c++"}, {"OMPI_FC", "gfortran"}}) {
      setenv(variable, compiler, 1);
    }
  }

  void build(const std::string& source, const std::string& wrapper = "mpicc",
             const Words& options = {}) const {
    compile(source, GetParam().tool(wrapper), options);
  }

  Outcome launch(int ranks, const Words& arguments = {}, const Words& before = {}) const {
    const Words start{"timeout",
                      "120",
                      "env",
                      "UCX_TLS=self,sm",
                      GetParam().tool("mpirun"),
                      "-n",
                      std::to_string(ranks)};
    return run_program(before + start + GetParam().launcher + Words{"./program"} + arguments,
                       folder.path());
  }

  std::string output_of(const std::string& script) const {
    const Outcome outcome =
        run_program({"sh", "-c", script, GetParam().tool("mpicc")}, folder.path());
    EXPECT_EQ(outcome.status, 0) << outcome;
    return outcome.out;
  }
};

/// Its osc/rdma sometimes fails when two halves of the world each make a window at once.
const Words open_mpi_options{"--allow-run-as-root",
                             "--oversubscribe",
                             "--mca",
                             "oob_tcp_if_include",
                             "lo",
                             "--mca",
                             "btl",
                             "self,vader",
                             "--mca",
                             "osc",
                             "sm,pt2pt"};

INSTANTIATE_TEST_SUITE_P(Libraries, BuiltWith,
                         testing::Values(RealLibrary{"openmpi", ".openmpi", "", open_mpi_options},
                                         RealLibrary{"mpich", ".mpich", "", {"-iface", "lo"}},
                                         RealLibrary{"openmpi5", "", open_mpi_5("bin/")}),
                         [](const auto& library) { return library.param.name; });

TEST_P(BuiltWith, KeepsThePromisesOfTheStandard) {
  build("standard.c");
  if (!GetParam().launcher.empty()) {
    EXPECT_THAT(launch(4).out, HasSubstr("all is well"));
  }
  for (const Words& machine :
       {Words{"-m", "lumi", "-n", "4", "--ppn", "2"}, timeless(4) + Words{"--ppn", "4"}}) {
    std::filesystem::remove(folder.path() / "letters");
    const Outcome outcome = run(machine);
    EXPECT_EQ(outcome.status, 0) << outcome;
    EXPECT_THAT(outcome.out, StartsWith("all is well\n"));
  }
}

TEST_P(BuiltWith, RandomProgramsComputeWhatTheyDoOnRealMpi) {
  if (GetParam().launcher.empty()) GTEST_SKIP() << "it cannot be launched";
  build("random.c", "mpicc", {"-O2"});
  // MPICH's ranks spin, and take long where they share cores.
  const int ranks = GetParam().is_mpich() ? 2 : 5;
  ASSERT_EQ(launch(ranks, {"100", "30", "real"}).status, 0);
  ASSERT_EQ(
      run({"-m", "lumi", "-n", std::to_string(ranks), "--ppn", "2"}, {"100", "30", "simulated"})
          .status,
      0);
  for (int rank = 0; rank < ranks; ++rank) {
    const std::string real = read_text(folder.path() / fmt::format("real.{}", rank));
    EXPECT_THAT(real, HasSubstr("seed 129 step 15"));
    EXPECT_EQ(read_text(folder.path() / fmt::format("simulated.{}", rank)), real);
  }
}

TEST_P(BuiltWith, FortranRuns) {
  if (GetParam().name == "openmpi5") GTEST_SKIP() << "its modules are another compiler's";
  for (const std::string binding : {"-DBINDING=1", "-DBINDING=2"}) {
    build("ring.F90", "mpif90", {binding, "-fallow-argument-mismatch"});
    // 0.5 + 1.5 + 2.5 + 3.5, the largest rank, the attribute, and the name with its length.
    EXPECT_THAT(run(timeless(4)).out, StartsWith(" 8.0  3  7  4 twin\n"));
  }
}

TEST_P(BuiltWith, CppRuns) {
  folder.write("sum.cpp", R"(
      #include <mpi.h>
      #include <iostream>
      int main() {
        int sum = 1;
        MPI_Init(nullptr, nullptr);
        MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        std::cout << sum;
        return MPI_Finalize();
      })");
  ASSERT_EQ(run_program({GetParam().tool("mpicxx"), "-w", "sum.cpp", "-o", "program",
                         "-Wl,--allow-shlib-undefined"},
                        folder.path())
                .status,
            0);
  EXPECT_THAT(run(timeless(3)).out, StartsWith("333"));
}

TEST_P(BuiltWith, EveryFunctionOfTheHeaderIsThere) {
  folder.write("all.c", "#include <mpi.h>\n");
  const std::string library =
      built_file(GetParam().is_mpich() ? "lib/libtryst-mpi.so" : "lib/libtryst-mpi-openmpi.so");
  const std::string declared =
      output_of(R"("$0" -E -P all.c | grep -oE 'PMPIX?_\w+ *\(' | tr -d ' (')");
  const std::string defined =
      output_of("nm -D --defined-only " + shell_word(library) + " | cut -d' ' -f3");
  const std::vector<std::string_view> lines = split_lines(defined);
  const std::set<std::string_view> known(lines.begin(), lines.end());
  EXPECT_GT(split_lines(declared).size(), 400);
  for (const std::string_view function : split_lines(declared)) {
    EXPECT_TRUE(known.contains(function) && known.contains(function.substr(1))) << function;
  }
}

TEST_P(BuiltWith, TheTableHasTheHeadersValues) {
  const bool is_mpich = GetParam().is_mpich();
  std::string checks;
  const std::string table = read_text(source_path("programs/mpi/abi/constants.def"));
  for (const std::string_view row : split_lines(table)) {
    std::vector<std::string_view> cells = split_words(row, "(), ");
    if (cells.empty() || row.starts_with("//")) continue;
    const bool is_handle = cells[0] == "HANDLE";
    cells.erase(cells.begin(), cells.begin() + (is_handle ? 2 : 1));
    std::string name(cells[0]);
    for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
    // Open MPI 4 lacks the first two, and the others are gone from the standard.
    const bool is_optional = name == "MPI_ERRORS_ABORT" || name == "MPI_LB" || name == "MPI_UB";
    if (is_mpich ? is_handle && cells[1] == "0" : is_optional) continue;
    const std::string value =
        is_mpich ? std::string(cells[1]) : fmt::format("{}{}", is_handle ? "&" : "", cells[2]);
    checks += fmt::format("if ((long)({0}) != (long)({1})) puts(\"{0}\");\n", name, value);
  }
  folder.write("check.c", "#include <mpi.h>\n#include <stdio.h>\nint main() {\n" + checks +
                              "puts(\"done\");}\n");
  EXPECT_EQ(output_of(R"("$0" -w check.c -o check -Wl,--allow-shlib-undefined && ./check)"),
            "done\n");
}

TEST_P(BuiltWith, TrafficIsThatOfARecording) {
  if (GetParam().name != "openmpi") GTEST_SKIP() << "one library is enough";
  ASSERT_EQ(
      run_program({"mpicc.openmpi", "-w", source_path("examples/programs/halo.c"), "-o", "program"},
                  folder.path())
          .status,
      0);
  ASSERT_EQ(launch(6, {"8", "3"}, {built_file("bin/tryst"), "record", "-o", "real", "--"}).status,
            0);
  const Outcome recorded = tryst({"traffic", "real"});
  EXPECT_GT(split_lines(recorded.out).size(), 12);
  EXPECT_EQ(tryst(Words{"traffic", "-n", "6"} + program({"8", "3"})).out, recorded.out);
}

class WithoutMpi : public testing::Test, protected WithProgram {};

TEST_F(WithoutMpi, TheWrappersBuildPrograms) {
  compile("standard.c");
  EXPECT_THAT(run(timeless(4) + Words{"--ppn", "2"}).out, StartsWith("all is well\n"));
  const Outcome alone = run_program({"./program"}, folder.path());
  EXPECT_EQ(alone.status, 1);
  EXPECT_THAT(alone.err, HasSubstr("tryst run -n 4 -- PROGRAM"));
  for (const std::string binding : {"-DBINDING=1", "-DBINDING=2"}) {
    compile("ring.F90", built_file("bin/tryst-fort"), {binding});
    EXPECT_THAT(run(timeless(4)).out, StartsWith(" 8.0  3  7  4 twin\n"));
  }
}

TEST_F(WithoutMpi, PythonNamesItsOwnLines) {
  const std::string python = "/usr/bin/python3";
  if (run_program({python, "-c", "import mpi4py"}).status != 0) GTEST_SKIP() << "no mpi4py";
  folder.write("homework.py", R"(from mpi4py import MPI
world = MPI.COMM_WORLD
print(world.allreduce([world.rank]))
world.recv(source=1 - world.rank)
)");
  const Outcome outcome = tryst(Words{"run"} + timeless(2) + Words{"--", python, "homework.py"});
  EXPECT_EQ(outcome.status, 3) << outcome;
  EXPECT_EQ(outcome.out, "[0, 1]\n[0, 1]\n");
  EXPECT_THAT(outcome.err, HasSubstr("homework.py:4"));
}

}  // namespace
}  // namespace tryst
