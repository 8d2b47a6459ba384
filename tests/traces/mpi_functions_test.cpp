#include <algorithm>
#include <iterator>
#include <set>
#include <sstream>

#include <fnmatch.h>

#include "sim/files/files.hpp"
#include "tests/support/commands.hpp"

namespace tryst {
namespace {

struct InstalledMpi {
  std::string name;
  std::string compiler;
  std::string recorder;

  friend std::ostream& operator<<(std::ostream& stream, const InstalledMpi& mpi) {
    return stream << mpi.name;
  }
};

class MpiFunctions : public testing::TestWithParam<InstalledMpi>, protected InFolder {
 protected:
  void SetUp() override {
    if (!has_program(GetParam().compiler) || !std::filesystem::exists(recorder()))
      GTEST_SKIP() << "not installed";
  }

  static std::string recorder() { return TRYST_BINARY_DIR "/" + GetParam().recorder; }

  std::set<std::string> words_from(const std::string& script) const {
    const Outcome outcome = run_program(
        {"env", "OMPI_CC=cc", "sh", "-c", script, GetParam().compiler, recorder()}, folder.path());
    EXPECT_EQ(outcome.status, 0) << outcome;
    std::istringstream words(outcome.out);
    return {std::istream_iterator<std::string>(words), {}};
  }
};

INSTANTIATE_TEST_SUITE_P(
    Libraries, MpiFunctions,
    testing::Values(InstalledMpi{"openmpi", "mpicc.openmpi", "lib/libtryst-recorder-openmpi.so"},
                    InstalledMpi{"mpich", "mpicc.mpich", "lib/libtryst-recorder-mpich.so"},
                    InstalledMpi{"openmpi5", open_mpi_5("bin/mpicc"),
                                 "tests/libtryst-recorder-openmpi5.so"}),
    [](const auto& library) { return library.param.name; });

TEST_P(MpiFunctions, AreEachInterceptedOrListedAsLocal) {
  folder.write("all.c", "#include <mpi.h>\n#ifdef OPEN_MPI\n#include <mpi-ext.h>\n#endif\n");
  // Each function has a twin in the profiling interface, which no type or callback has.
  const auto declared =
      words_from(R"("$0" -E -P all.c | grep -oE 'PMPIX?_\w+ *\(' | tr -d ' (' | cut -c2-)");
  const auto intercepted = words_from(R"(nm -D --defined-only "$1" | cut -d' ' -f3)");
  folder.write("local", read_text(source_path("traces/recorder/local_functions.txt")));
  const auto patterns = words_from("grep -v '^#' local");
  EXPECT_GT(declared.size(), 400);

  for (const std::string& function : declared) {
    std::string stem = function.substr(function.find('_') + 1);
    if (stem.ends_with("_c")) stem.resize(stem.size() - 2);
    const bool is_local = std::ranges::any_of(patterns, [&](const std::string& pattern) {
      return fnmatch(pattern.c_str(), stem.c_str(), 0) == 0;
    });
    EXPECT_NE(intercepted.contains(function), is_local) << function;
    EXPECT_NE(intercepted.contains("P" + function), is_local) << function;
  }
}

TEST_P(MpiFunctions, OfMpi4AreRecorded) {
  if (GetParam().name == "openmpi") GTEST_SKIP() << "Debian's may be older than those";
  folder.write("mpi4.c", read_text(source_path("tests/traces/programs/mpi4.c")));
  words_from(R"("$0" mpi4.c -o mpi4 && OMPI_MCA_pml=ob1 OMPI_MCA_btl=self UCX_TLS=self \
                TRYST_TRACE=T timeout 60 env LD_PRELOAD="$1" ./mpi4)");
  const auto info = json_of({"trace", "info", "T"});
  EXPECT_EQ(info["functions"]["MPI_Isendrecv"]["calls"], 1);
  EXPECT_EQ(info["messages"], 1);
  EXPECT_EQ(info["bytes"], 4);
  EXPECT_EQ(info["functions"]["MPI_Start"]["bytes"], 2 * 4);
  EXPECT_TRUE(info["unmodelled"].empty());
}

}  // namespace
}  // namespace tryst
