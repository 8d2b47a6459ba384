#include <regex>
#include <set>

#include <fmt/format.h>

#include "sim/files/files.hpp"
#include "sim/random.hpp"
#include "study/sweep/arguments.hpp"
#include "tests/what_if/command_test.hpp"

namespace tryst {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(SweepArguments, SizesAndTimesBecomePlainNumbers) {
  const ArgumentValues values{{"size", "4GiB"}, {"t", "1.5ms"}, {"file", "007"}, {"a.b", "x y"}};
  EXPECT_THAT(filled_in({"{size}", "{size:MiB}", "{size:text}", "{t}", "{t:us}", "in.{file}",
                         "{a.b}{a.b}", "${size}", "{}", "f'{other}'", "{{t:ns}}"},
                        values),
              ElementsAre("4294967296", "4096", "4GiB", "0.0015", "1500", "in.007", "x yx y",
                          "${size}", "{}", "f'{other}'", "{1500000}"));
  EXPECT_THAT(error_of([&] { filled_in({"{size:us}"}, values); }),
              HasSubstr("cannot be given in us"));
  EXPECT_THAT(error_of([&] { filled_in({"{size:ells}"}, values); }), HasSubstr("comes a unit"));
  EXPECT_THAT(error_of([&] { filled_in({"-n={sise}"}, values); }), HasSubstr("add --vary sise="));
}

TEST(SweepArguments, AnyWordIsFilledInOrRefused) {
  const std::array pieces{"{", "}", ":", "k", "$", "=", "us", "{k}", "text", "\xff"};
  Random random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string word;
    for (int n = random.below(8); n > 0; --n) word += pieces[random.below(pieces.size())];
    try {
      const std::string filled = filled_in({word}, {{"k", "2us"}}).front();
      EXPECT_EQ(filled != word, has_placeholder({word}, "k")) << word;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), testing::StartsWith("{"));
    }
  }
}

/// On the classroom's machine S KiB take 1 + S us, or 3 + S us above 4 KiB.
class InClassroom : public CommandTest {
 protected:
  InClassroom() { std::filesystem::copy(source_path("examples/lessons"), folder.path()); }

  void compile(const std::string& name) const {
    ASSERT_EQ(shell(fmt::format("tryst-cc -g -Wall -Werror {0}.c -o {0}", name)).status, 0);
  }

  nlohmann::json parsed(const std::string& line) const {
    const Outcome outcome = shell(line);
    EXPECT_EQ(outcome.status, 0) << outcome;
    return nlohmann::json::parse(outcome.out);
  }

  /// -1 for a run that gave no time.
  std::vector<double> microseconds(const std::string& line) const {
    std::vector<double> times;
    const nlohmann::json json = parsed(line);
    for (const auto& run : json["runs"])
      times.push_back(std::round(run.value("time_s", -1e-6) * 1e6));
    return times;
  }

  const std::string sweep = "tryst sweep -m classroom.toml -n 2 --compute none --json ";
};

TEST_F(InClassroom, AProgramRunsOnceForEachCommandLineUnlessItIsRerun) {
  compile("message");
  const std::string rest =
      "--vary size=4KiB,5KiB --vary network.latency=1us,2us -- env S={size} sh -c "
      "'echo $S >> runs$TRYST_RANK; exec ./message $S 0'";
  EXPECT_THAT(microseconds(sweep + rest), ElementsAre(5, 6, 8, 11));
  EXPECT_EQ(shell("cat runs0; rm runs0").out, "4096\n5120\n");
  EXPECT_THAT(microseconds(sweep + "--rerun " + rest), ElementsAre(5, 6, 8, 11));
  EXPECT_EQ(shell("cat runs0").out, "4096\n4096\n5120\n5120\n");
}

TEST_F(InClassroom, EachCommandLineHasTheInputItsOwnTraceAndItsOwnFailure) {
  compile("message");
  folder.write("input", "10\n");
  EXPECT_THAT(microseconds(sweep + "--vary size=1KiB,-1,5KiB --save-trace t -- sh -c "
                                   "'cat >> read$TRYST_RANK; exec ./message {size} 0' < input"),
              ElementsAre(2, -1, 8));
  EXPECT_EQ(shell("cat read0").out, "10\n10\n10\n");
  EXPECT_EQ(json_of("tryst run t-5KiB -m classroom.toml")["bytes"], 5120);
  EXPECT_THAT(refusal_of(sweep + "--vary size=1,2 -- ./message"), HasSubstr("write {size} among"));
}

TEST_F(InClassroom, ChartsHaveALimitAndNeedAPage) {
  const std::string many = "tryst sweep message.lua -m classroom.toml -n 2 --vary size=1..";
  EXPECT_THAT(refusal_of(many + "1001 --charts all --html p.html"), HasSubstr("at most 1,000"));
  EXPECT_THAT(refusal_of(many + "2 --charts all"), HasSubstr("need --html"));
  EXPECT_THAT(refusal_of(many + "2 --rerun"), HasSubstr("for a program"));
  EXPECT_EQ(shell(many + "251 --html p.html").status, 0);
  EXPECT_THAT(read_text(folder.path() / "p.html"), HasSubstr("\"charts\":[]"));
}

TEST_F(InClassroom, TheTableMarksAFallbackAndTellsWhatIsFixed) {
  const std::string text = shell(
                               "tryst sweep allreduce -m classroom.toml -n 4 -p size=1 "
                               "-p algorithm=ring --vary size=8B,4KiB")
                               .out;
  EXPECT_THAT(text, HasSubstr("\nAll with -n 4 -p algorithm=ring\n"));
  EXPECT_THAT(text, ContainsRegex("\n8B [^\n]*\\[1\\]\n4KiB +12 us[^[]*\n\n"
                                  "\\[1\\] allreduce fell back to recursive_doubling"));
}

TEST_F(InClassroom, AMachineThatIsOneComputerTakesAllRanks) {
  const auto nodes = [&](const std::string& options) {
    return json_of("tryst run ring " + options)["nodes"].get<int>();
  };
  EXPECT_EQ(shell("tryst run swap.lua -m laptop.toml -n 2 -p size=4041").status, 3);
  for (const char* options : {"", "-n 4", "-n 4 --map random"})
    EXPECT_EQ(nodes(std::string("-m laptop.toml ") + options), 1);
  EXPECT_EQ(nodes("-n 4 --set topology.nodes=1"), 1);
  EXPECT_THAT(refusal_of("tryst run ring -m laptop.toml -n 4 --set node.cores=2"),
              HasSubstr("2 cores"));

  EXPECT_EQ(nodes("-m laptop.toml -n 4 --set network.latency=1us"), 4);
  EXPECT_EQ(nodes("-m laptop.toml -n 4 --map near.map"), 4);
  EXPECT_EQ(nodes("-n 4 --set shared_memory.latency=1us"), 4);
  EXPECT_EQ(nodes("-m lumi -n 4"), 4);
  EXPECT_THAT(shell("tryst run ring -m laptop.toml -n 2 --ppn 1").err, HasSubstr("no network"));
  EXPECT_EQ(json_of("tryst sweep ring -m laptop.toml -n 2 --vary ppn=1,2")["runs"][0]["nodes"], 2);

  folder.write("times.csv",
               "pattern,algorithm,ranks,ppn,size,time_s\npingpong,,2,2,8,8e-7\n"
               "pingpong,,2,2,4096,2.5e-6\npingpong,,2,2,1048576,2.2e-4\n");
  ASSERT_EQ(shell("tryst calibrate -o local.toml --from times.csv").status, 0);
  EXPECT_EQ(nodes("-m local.toml -n 2"), 1);
  EXPECT_EQ(nodes("-m local.toml -n 2 --set network.latency=1us"), 2);
}

struct Twins {
  std::string name;
  std::string options;
  /// Lua's parameters, with the same as arguments.
  std::vector<std::pair<std::string, std::string>> cases;
};

TEST_F(InClassroom, EachCProgramSendsWhatItsLuaTwinDoes) {
  const std::vector<Twins> all{
      {"message", "-n 2", {{"", ""}, {"-p size=5KiB -p late=3us", "5120 3"}}},
      {"swap", "-n 2", {{"", ""}, {"-p size=8KiB -p safe=true", "8192 true"}}},
      {"unexpected", "-n 2", {{"", ""}, {"-p size=16KiB -p prepost=true", "16384 true"}}},
      {"overlap", "-n 2", {{"", ""}, {"-p size=10KiB -p pieces=3", "10240 3"}}},
      {"background",
       "-n 2 -m offload.toml",
       {{"", ""}, {"-p work=9us -p contiguous=false", "9 false"}}},
      {"matching",
       "-n 2 --set mpi.match_cost=1us",
       {{"", ""}, {"-p messages=3 -p reversed=false", "3 false"}}},
      {"sum", "-n 4 --set mpi.eager_limit=unlimited", {{"-p algorithm=ring -p size=8KiB", "8192"}}},
      {"pairs", "-n 4 -m two-switches.toml", {{"", ""}}}};
  // The calls that name a peer, and the packets.
  const auto messages_in = [](const std::string& diagram) {
    const std::regex message(R"(\w*(send|recv)\([^)]*\)|(payload|data) [\d.]+ \w+|RTS|CTS)");
    return std::multiset<std::string>(
        std::sregex_token_iterator(diagram.begin(), diagram.end(), message),
        std::sregex_token_iterator());
  };
  for (const auto& [name, options, cases] : all) {
    compile(name);
    for (const auto& [parameters, arguments] : cases) {
      SCOPED_TRACE(fmt::format("{} {}", name, arguments));
      const std::string run = "tryst run -m classroom.toml --json --diagram " + options;
      const Outcome lua = shell(fmt::format("{} {}.lua {}", run, name, parameters));
      const Outcome c =
          shell(fmt::format("{} --compute none {} -- ./{} {}", run,
                            name == "sum" ? "-p allreduce=ring" : "", name, arguments));
      EXPECT_THAT(messages_in(c.err), Not(testing::IsEmpty()));
      EXPECT_EQ(messages_in(c.err), messages_in(lua.err));
      const auto of_c = nlohmann::json::parse(c.out);
      const auto of_lua = nlohmann::json::parse(lua.out);
      for (const char* key : {"protocols", "hop_bytes", "unexpected_messages"})
        EXPECT_EQ(of_c[key], of_lua[key]) << key;
      // A program's test that fails takes 20 ns.
      EXPECT_NEAR(of_c["time_s"], of_lua["time_s"], 41e-9);
    }
  }
}

}  // namespace
}  // namespace tryst
