"""--region, for regions of every origin."""

import random
import re

from commands import CommandTest

# Set-up of 50 ms with one message of 1 MB, and ten steps of 100 us and 1,000 B each way.
SCRIPT = """
if rank == 0 then send(1, 1000000) else recv(0, 1000000) end
compute("50ms")
barrier()
region("solve", function()
  for _ = 1, 10 do
    compute("100us")
    region("swap", function() sendrecv(1 - rank, 1000, 1 - rank, 1000) end)
  end
end)
compute("3ms")
"""
STEP_S = 100e-6 + 1e-6 + 1e-6


class Regions(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("app.lua", SCRIPT)

    def test_every_figure_is_the_regions(self) -> None:
        for model in ("latency", "flow", "packet"):
            report = self.json_of(f"run app.lua -n 2 --region solve --set network.model={model}")
            self.assert_close(report["time_s"], 10 * STEP_S, within=0.002)
            self.assertEqual((report["messages"], report["bytes"]), (20, 20000))
            self.assert_close(report["mean_rank"]["compute_s"], 1e-3)
            self.assertEqual({link["bytes"] for link in report["busiest_links"]}, {10000})
            self.assertEqual(report["algorithms"], [])
            self.assertEqual([site["call"] for site in report["sites"]], ["MPI_Sendrecv"])
            self.assert_close(sum(part["time_s"] for part in report["critical_path"]["parts"]),
                              report["time_s"], within=0.002)
            self.assertGreater(report["region"]["whole_run_s"], 0.054)

    def test_visits_add_up(self) -> None:
        report = self.json_of("run app.lua -n 2 --region swap")
        self.assert_close(report["time_s"], 10 * 2e-6, within=0.06)
        self.assertEqual(report["region"]["visits"], 10)

    def test_the_main_loop_is_found(self) -> None:
        self.tryst("trace convert app.lua -n 2 --to tryst -o T")
        self.tryst("trace convert app.lua -n 2 --to simgrid -o without_sites")
        for workload in ("app.lua -n 2", "T", "without_sites"):
            report = self.json_of(f"run {workload} --region loop")
            self.assertEqual((report["loop"]["steps"], report["messages"]), (10, 20), workload)
            self.assert_close(report["loop"]["step_s"], STEP_S, within=0.002)
        self.assertRegex(self.tryst("run T -m hand.toml"), r"Main loop .* 10 steps of 102")

    def test_a_loop_is_told_by_the_work_of_its_gpu_too(self) -> None:
        report = self.json_of("run training -n 4 -p iterations=4 --region loop")
        self.assertEqual(report["loop"]["steps"], 4)

    def test_a_rank_has_a_time_in_the_region_and_no_finish(self) -> None:
        report = self.json_of("run app.lua -n 2 --region solve --per-rank")
        self.assertNotIn("finish_s", report)
        for seconds in (*report["region_s"], report["critical_path"]["time_s"]):
            self.assert_close(seconds, 10 * STEP_S, within=0.002)
        self.assertRegex(self.tryst("run app.lua -m hand.toml -n 2 --region solve"),
                         r"in all +1.02\d? ms +100.0%")

    def test_a_skeleton_switches_profiling_on_once(self) -> None:
        self.write("ring.lua", """
            for step = 1, 10 do
              compute("100us")
              sendrecv((rank + 1) % nranks, 1000, (rank - 1) % nranks, 1000)
              if step == 2 then pcontrol(1) elseif step == 8 then pcontrol(0) end
            end""")
        for ranks in (4, 8, 16):
            self.tryst(f"trace convert ring.lua -n {ranks} --to tryst -o T{ranks}")
        self.tryst("skeleton T4 T8 T16 -o skeleton.lua")
        report = self.json_of("run skeleton.lua -n 32 -p steps=100 --region profiled")
        self.assertEqual((report["region"]["visits"], report["messages"]), (1, 32 * 96))

    def test_a_skeleton_keeps_the_loop_and_pcontrol(self) -> None:
        self.write("ring.lua", """
            compute("50ms") barrier() compute("1ms")
            pcontrol(1)
            for _ = 1, 10 do
              compute("100us")
              sendrecv((rank + 1) % nranks, 1000, (rank - 1) % nranks, 1000)
            end
            compute("2ms")
            pcontrol(0)
            compute("1ms") barrier()""")
        for ranks in (4, 8, 16):
            self.tryst(f"trace convert ring.lua -n {ranks} --to tryst -o T{ranks}")
        self.tryst("skeleton T4 T8 T16 -o skeleton.lua")
        for workload in ("ring.lua", "skeleton.lua"):
            report = self.json_of(f"run {workload} -n 64 --region profiled")
            self.assertEqual(report["messages"], 64 * 10)
            self.assert_close(report["time_s"], 10 * STEP_S + 2e-3, within=0.002)
        # Two steps are too few for the search.
        loop = self.json_of("run skeleton.lua -n 64 -p steps=2 --region loop")["loop"]
        self.assertEqual(loop["steps"], 2)
        self.assert_close(loop["step_s"], STEP_S, within=0.002)

    def test_set_up_that_runs_into_the_first_step_is_left_out(self) -> None:
        for body in ("compute('1ms') barrier()", "barrier() compute('1ms')"):
            for set_up in ("", "compute('1s')"):
                self.write("tight.lua", f"{set_up} loop(7, function() {body} end) compute('2s')")
                self.assert_close(self.json_of("run tight.lua -n 2 --region loop")["time_s"],
                                  7 * 1.001e-3)

    def test_regions_pass_through_traces(self) -> None:
        self.tryst("trace convert app.lua -n 2 --to tryst -o T")
        self.assertEqual(self.json_of("run T")["regions"], ["solve", "swap"])
        self.assert_close(self.json_of("run T --region solve")["time_s"], 10 * STEP_S, 0.002)
        self.require("otf2-print")
        self.tryst("trace convert T --to otf2 -o O")
        self.assertEqual(len(re.findall(r'ENTER .*"swap"',
                                        self.execute(["otf2-print", "O/traces.otf2"]))), 20)
        report = self.json_of("run O --region solve")
        self.assert_close(report["time_s"], 10 * STEP_S, within=0.002)
        self.assertEqual({site["function"] for site in report["sites"]}, {"swap"})

    def test_pcontrol_marks_the_region_profiled(self) -> None:
        self.record("steps.c")
        for region in ("profiled", "loop"):
            report = self.json_of(f"run T --region {region}")
            self.assertEqual((report["messages"], report["bytes"]), (20 * 3, 20 * (800 + 16)))
            self.assert_close(report["time_s"], 20 * 0.002, within=0.3)

    def test_studies_aim_at_the_region(self) -> None:
        sweep = self.json_of("sweep app.lua -n 2 --region solve --vary network.latency=1us,11us")
        self.assertEqual([round(run["time_s"] * 1e5) for run in sweep["runs"]], [102, 112])
        self.assert_close(self.json_of("advise app.lua -n 2 --region loop")["time_s"], 10 * STEP_S,
                          within=0.002)
        # The set-up pairs each rank with its neighbour, and the region with the rank two away.
        self.write("pairs.lua", "sendrecv(rank ~ 1, '1MB', rank ~ 1, '1MB') region('far', "
                   "function() sendrecv(rank ~ 2, 1000, rank ~ 2, 1000) end)")
        job = "pairs.lua -m torus -n 4 --ppn 2"
        self.tryst(f"map {job} --region far --steps 2000 -o far.map")
        self.assertIn('"hop_bytes": 0', self.tryst(f"run {job} --map far.map --region far --json"))

    def test_a_region_and_the_rest_make_the_whole(self) -> None:
        calls = ["allreduce(40000)", "compute(rank * 1e-6)", "alltoall(100)", "wait(ibcast(300))",
                 "start(kept) wait(kept)"]
        for seed in range(4):
            chance = random.Random(seed)
            self.write("any.lua", "local kept = allreduce_init(8)\n" + "\n".join(
                f"region('{name}', function() loop(300, function() {call} end) end)"
                for name, call in zip("abab" * 2, chance.choices(calls, k=8))))
            whole, a, b = (self.json_of(f"run any.lua -n 3 --set mpi.eager_limit=4KiB {option}")
                           for option in ("", "--region a", "--region b"))
            for field in ("messages", "bytes", "control_messages", "unexpected_messages"):
                self.assertEqual(a[field] + b[field], whole[field], field)
            self.assert_close(a["mean_rank"]["waiting_s"] + b["mean_rank"]["waiting_s"],
                              whole["mean_rank"]["waiting_s"])

    def test_mistakes_are_explained(self) -> None:
        self.assertIn('no region "solv"; did you mean "solve"',
                      self.tryst("run app.lua -n 2 --region solv", status=2))
        self.write("once.lua", "barrier()")
        self.assertIn("repeats its calls", self.tryst("run once.lua --region loop", status=2))
        for script in ("region('a')", "region('', barrier)", "pcontrol('on')",
                       "threads(2, function() region('a', function() end) end)"):
            self.write("bad.lua", script)
            self.assertRegex(self.tryst("run bad.lua", status=2), "bad.lua:1: .*(region|pcontrol)")
