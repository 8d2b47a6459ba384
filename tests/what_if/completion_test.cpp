#include "tests/what_if/command_test.hpp"

namespace tryst {
namespace {

using testing::HasSubstr;

class ShellCompletion : public CommandTest {
 protected:
  /// What bash is offered at the end of `line`, a word to a line.
  std::string offered(const std::string& line) const {
    const std::string word = line.substr(line.find_last_of(" =") + 1);
    return shell("source <(tryst completion bash); compopt() { :; }; COMP_LINE=" +
                 shell_word(line) + "; COMP_POINT=${#COMP_LINE}; _tryst tryst " + shell_word(word) +
                 R"(; printf '%s\n' "${COMPREPLY[@]}")")
        .out;
  }
};

TEST_F(ShellCompletion, OffersCommandsAndTheirOptions) {
  EXPECT_EQ(offered("tryst sw"), "sweep\n");
  EXPECT_EQ(offered("tryst machine sh"), "show\n");
  EXPECT_EQ(offered("tryst run halo --per-"), "--per-rank\n");
  EXPECT_EQ(offered("tryst tune allreduce --mpi o"), "openmpi\nopenmpi5\n");
}

TEST_F(ShellCompletion, OffersPresetsPatternsKeysAndFiles) {
  folder.write("pingu.lua", "param('wings', 2)");
  EXPECT_EQ(offered("tryst run -n 2 --json ping"), "pingpong\npingu.lua\n");
  EXPECT_EQ(offered("tryst run halo -m mah"), "mahti\n");
  EXPECT_EQ(offered("tryst run halo --set mpi.eager_l"), "mpi.eager_limit=\n");
  EXPECT_EQ(offered("tryst run halo --set mpi.progress="), "polling\nthread\n");
  EXPECT_EQ(offered("tryst run halo --env UCX_RNDV_T"), "UCX_RNDV_THRESH=\n");
  EXPECT_EQ(offered("tryst run pingu.lua -p "), "buffer=\nlibrary=\nwings=\n");
  EXPECT_EQ(offered("tryst sweep halo --vary iter"), "iterations=\n");
  EXPECT_EQ(offered("tryst sweep halo --vary map=block,r"), "block,random\n");
}

TEST_F(ShellCompletion, AScriptsOddNamesNeverReachTheCommandLine) {
  folder.write("odd.lua", "param('a;date', 2) param('all', 2)");
  EXPECT_EQ(offered("tryst run odd.lua -p a"), "all=\n");
}

TEST_F(ShellCompletion, ZshIsOfferedTheSame) {
  if (shell("command -v zsh").status != 0) GTEST_SKIP() << "zsh is not installed";
  folder.write("try.zsh", R"(compdef() { :; }
compadd() { print -l -- ${@[${@[(i)--]}+1,-1]}; }
source <(tryst completion zsh)
words=(tryst run halo --set mpi.progress=t) CURRENT=5 PREFIX=mpi.progress=t
_tryst
)");
  EXPECT_EQ(trim(shell("zsh -f try.zsh").out), "mpi.progress=thread");
  EXPECT_THAT(refusal_of("tryst completion fish"), HasSubstr("neither bash nor zsh"));
}

}  // namespace
}  // namespace tryst
