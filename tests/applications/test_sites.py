"""Call sites, from real programs and from scripts."""

import importlib.util
import random
import sys
from typing import Any

from commands import MPIRUN, PROGRAMS, CommandTest, line_of


def place(site: Any) -> tuple[str, str, int]:
    return site["call"], site["function"], site["line"]


class RecordedSites(CommandTest):
    def sites(self, trace: str = "T") -> dict[tuple[str, str, int], Any]:
        return {place(site): site for site in self.json_of(f"run {trace}")["sites"]}

    def test_a_wait_has_its_line_and_that_of_the_late_sender(self) -> None:
        for options in ("-g -O0", "-g -O2 -no-pie"):
            self.record("steps.c", options)
            report = self.json_of("run T --region profiled")
            first = report["sites"][0]
            self.assertEqual(place(first), ("MPI_Recv", "exchange", line_of("steps.c", "receive")))
            self.assertEqual(first["file"], str(PROGRAMS / "steps.c"))
            self.assertEqual(first["calls"], 20)
            self.assert_close(first["reasons"]["late_sender_s"], 20 * 0.002, within=0.3)
            sender = ("MPI_Send", "exchange", line_of("steps.c", "send"))
            self.assertEqual(place(first["waits_for"][0]), sender)
            self.assertEqual(place(report["critical_path"]["parts"][0]), sender)

            sites = self.sites()
            self.assertEqual(sites[sender]["bytes"], 20 * 800)
            for mark, calls in (("first_sum", 2), ("step_sum", 40)):
                site = sites["MPI_Allreduce", "main", line_of("steps.c", mark)]
                self.assertEqual((site["calls"], site["wrapper"]), (calls, "global_sum"))
            self.assertEqual([(site["calls"], site["bytes"]) for site in sites.values()
                              if site["call"] == "MPI_Sendrecv"], [(2, 16)])
        self.assertRegex(self.tryst("run T"), r"MPI_Recv in exchange \(steps\.c:\d+\)\n"
                         r" +late sender.*\n +waits for MPI_Send in exchange")
        self.tryst("trace convert T --to tryst -o copy")
        self.assertEqual(self.sites("copy"), sites)

    def test_without_debugging_information_there_is_the_function(self) -> None:
        self.record("steps.c", "-O0")
        site = self.json_of("run T --region profiled")["sites"][0]
        self.assertEqual((site["function"], site["file"], site["line"]), ("exchange", None, None))
        self.record("steps.c", "-O0 -s")
        self.assertRegex(self.json_of("run T")["sites"][0]["function"], r"^program\+0x")

    def test_a_deadlock_names_its_lines(self) -> None:
        self.record("swap.cc", "-g -O1 -DOMPI_SKIP_MPICXX", "mpicxx")
        self.assertIn(f"MPI_Send at grid::Halo::swap (swap.cc:{line_of('swap.cc', 'send')})",
                      self.tryst("run T --set mpi.eager_limit=8", status=3))

        symbols = self.folder / "T/symbols.tsv"
        whole = self.sites()
        symbols.write_text(symbols.read_text().replace("\n", "\t\r\n") + " \t\r\n")
        self.assertEqual(self.sites(), whole)
        symbols.write_text("tryst-symbols 1\nnonsense\n")
        self.assertIn("symbols.tsv:2: a call site is damaged", self.tryst("run T", status=2))

    def test_fortran_is_seen_past_its_binding(self) -> None:
        self.require("gfortran")
        self.record("solver.F90", "-g", "mpif90")
        self.assertEqual(list(self.sites()),
                         [("MPI_Barrier", "settle", line_of("solver.F90", "barrier"))])

    def test_python_gives_its_own_lines(self) -> None:
        if not importlib.util.find_spec("mpi4py"):
            self.skipTest("there is no mpi4py")
        self.tryst(f"record -o T -- {MPIRUN} -n 2 {sys.executable} {PROGRAMS / 'solver.py'}")
        site = self.sites()["MPI_Barrier", "settle", line_of("solver.py", "barrier")]
        self.assertEqual((site["file"], site["calls"]), (str(PROGRAMS / "solver.py"), 6))


class ScriptSites(CommandTest):
    def test_a_late_receiver_is_named(self) -> None:
        self.write("late.lua", "if rank == 0 then send(1, 10000) end\n"
                   "if rank == 1 then compute('5us') recv(0, 10000) end\n")
        sites = self.json_of("run late.lua -n 2 --set mpi.eager_limit=1000")["sites"]
        send = next(site for site in sites if site["call"] == "MPI_Send")
        self.assert_close(send["reasons"]["late_receiver_s"], 5e-6)
        self.assertEqual((send["line"], send["waits_for"][0]["line"]), (1, 2))

    def test_the_path_keeps_a_loop_that_follows_many_other_lines(self) -> None:
        self.write("long.lua", "compute('2us')\n" * 200 + "for _ = 1, 100 do\n"
                   + "compute('1us')\n" * 40 + "end\n")
        parts = self.json_of("run long.lua -n 1")["critical_path"]["parts"]
        self.assertEqual({part["line"] for part in parts if part["time_s"] == 100e-6},
                         set(range(202, 242)))

    def test_the_sites_add_up_to_the_time_in_mpi(self) -> None:
        calls = ["allreduce(4096)", "compute((rank + 1) * 1e-6)", "barrier()", "alltoall(100)",
                 "sendrecv((rank + 1) % nranks, 9000, (rank - 1) % nranks, 9000)",
                 "wait(ibcast(20000))"]
        for seed in range(5):
            body = random.Random(seed).choices(calls, k=12)
            self.write("any.lua", "\n".join(body))
            report = self.json_of("run any.lua -n 5 --set mpi.send_overhead=300ns "
                                  "--set mpi.eager_limit=8000")
            for total, field in ((report["mean_rank"]["waiting_s"], "waiting_s"),
                                 (report["reasons"]["overhead_s"], "overhead_s")):
                self.assert_close(sum({**site, **site["reasons"]}[field]
                                      for site in report["sites"]), 5 * total)
            self.assertEqual({site["calls"] for site in report["sites"]}, {5})
