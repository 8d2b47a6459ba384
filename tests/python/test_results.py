"""Each function's result. The machine `loggp` has o = 1.5 us, L = 2.5 us and 6 ns a byte."""

import base64
import json
import math
import re
import types
import typing
import warnings
from pathlib import Path
from typing import Any

from scratch import InScratch, command_line, compiled

import tryst
from tryst.records import Record


def round_trip_s(size: int) -> float:
    return 2 * (5.5e-6 + 6e-9 * size)


def fits(value: Any, kind: Any) -> bool:
    container, items = typing.get_origin(kind), typing.get_args(kind)
    if container in (types.UnionType, typing.Union):
        return any(fits(value, item) for item in items)
    if container is dict:
        return isinstance(value, dict) and all(fits(item, items[1]) for item in value.values())
    if container is not None:
        return isinstance(value, container) and all(fits(item, items[0]) for item in value)
    return kind is Any or isinstance(value, (int, float) if kind is float else kind)


class Results(InScratch):
    def assert_typed(self, value: Any) -> None:
        """Every field of the JSON is declared, and has its declared type."""
        if isinstance(value, Record):
            declared = typing.get_type_hints(type(value))
            self.assertEqual(value.json.keys() - declared.keys(), set(), type(value))
            for name, kind in declared.items():
                field = getattr(value, name)
                with self.subTest(f"{type(value).__name__}.{name}"):
                    self.assertTrue(fits(field, kind), repr(field))
                self.assert_typed(field)
        elif isinstance(value, list | dict):
            for item in value.values() if isinstance(value, dict) else value:
                self.assert_typed(item)

    def test_a_run_follows_loggp(self) -> None:
        run = tryst.run("pingpong", ranks=2, params={"size": 1000, "iterations": 1})
        self.assertAlmostEqual(run.time_s, round_trip_s(1000), delta=1e-12)
        self.assertEqual((run.messages, run.protocols["eager"].bytes), (2, 2000))
        self.assertIsNone(run.chart)

    def test_a_run_is_the_command_lines(self) -> None:
        words = "run halo -m lumi -n 16 --ppn 4 -p size=64KiB --set mpi.progress=thread --per-rank"
        run = tryst.run(
            "halo",
            machine="lumi",
            ranks=16,
            ppn=4,
            params={"size": "64KiB"},
            settings={"mpi.progress": "thread"},
            per_rank=True,
        )
        self.assertEqual(run.json, json.loads(command_line(*words.split(), "--json").stdout))
        self.assertEqual(run.text, command_line(*words.split()).stdout)
        self.assert_typed(run)

    def test_the_rarer_fields_of_a_run_are_typed(self) -> None:
        self.assert_typed(tryst.run("allreduce", machine="archer2", ranks=8, versus="--ppn 4"))
        self.assert_typed(
            tryst.run(
                "halo",
                machine="mahti",
                params={"iterations": 9, "compute": "1us"},
                region="loop",
                env={"UCX_RC_MLX5_TM_ENABLE": "y"},
            )
        )

    def test_a_list_is_a_program(self) -> None:
        program = compiled("for (int i = atoi(argv[1]); i > 0; --i) MPI_Barrier(MPI_COMM_WORLD);")
        run = tryst.run([Path(program).resolve(), 3], ranks=2, compute="none")
        assert run.sites is not None
        sites = run.sites.to_pandas().set_index("call")
        self.assertEqual(sites.loc["MPI_Barrier", "calls"], 2 * 3)
        self.assert_typed(run)

    def test_a_notebook_gets_the_chart_and_text_stays_text(self) -> None:
        Path("<b>.lua").write_text("if rank == 0 then send(1, 8) else recv(0, 8) end\n")
        page = tryst.run(Path("<b>.lua"), ranks=2, chart=True)._repr_html_()
        self.assertNotIn("<b>", page)
        self.assertIn("&lt;b&gt;.lua", page)
        (encoded,) = re.findall('base64,([^"]*)"', page)
        self.assertIn("rank 1", base64.b64decode(encoded).decode().lower())

    def test_a_sweeps_frame_is_in_bytes_and_seconds(self) -> None:
        vary = {"size": ["4KiB", 1000], "mpi.send_overhead": "1.5us..2.5us:+1us"}
        sweep = tryst.sweep("pingpong", ranks=2, params={"iterations": 1}, vary=vary)
        frame = sweep.to_pandas()
        self.assertEqual(list(frame["size"]), [4096, 4096, 1000, 1000])
        self.assertEqual(frame["size"].dtype.kind, "i")
        self.assertEqual(list(frame["mpi.send_overhead"]), [1.5e-6, 2.5e-6] * 2)
        for size, overhead, time in frame[["size", "mpi.send_overhead", "time_s"]].values:
            self.assertAlmostEqual(time, round_trip_s(size) + 2 * (overhead - 1.5e-6), delta=1e-12)
        self.assert_typed(sweep)

    def test_a_frames_values_go_back_in(self) -> None:
        vary = {"mpi.eager_limit": ["1KiB", "unlimited"], "ranks": [4]}
        frame = tryst.sweep("ring", vary=vary).to_pandas()
        self.assertEqual(list(frame["mpi.eager_limit"]), [1024, math.inf])
        for _, row in frame[["mpi.eager_limit", "ranks", "time_s"]].iterrows():
            settings = row[["mpi.eager_limit"]]
            run = tryst.run(
                "ring", ranks=row["ranks"], settings=settings, per_rank=row["ranks"] > 0
            )
            self.assertEqual((run.time_s, len(run.finish_s or [])), (row["time_s"], 4))

    def test_an_empty_table_has_its_columns(self) -> None:
        self.assertEqual(list(tryst.run("ring").algorithms.to_pandas()["algorithm"]), [])

    def test_keys_in_a_tuple_move_in_step(self) -> None:
        vary = {("ranks", "size"): [(2, "4KiB"), (4, "2KiB")]}
        sweep = tryst.sweep("ring", params={"iterations": 1}, vary=vary, seeds=2)
        self.assertEqual(list(sweep.to_pandas()["bytes"]), [8192] * 4)
        self.assert_typed(sweep)

    def test_a_run_of_a_sweep_that_deadlocks_has_no_time(self) -> None:
        with self.assertWarnsRegex(tryst.TrystWarning, "1 of 2 runs did not finish"):
            sweep = tryst.sweep(
                "ring", machine="lumi", params={"form": "send_first"}, vary={"size": [8, "1MiB"]}
            )
        frame = sweep.to_pandas()
        self.assertEqual(list(frame["status"]), ["done", "deadlock"])
        self.assertTrue(math.isnan(frame["time_s"][1]))
        self.assertFalse(hasattr(sweep.runs[1], "time_s"))

    def test_advice_hides_a_transfer_behind_compute(self) -> None:
        advice = tryst.advise("overlap", machine="mahti", ranks=2, params={"size": "16MiB"})
        best = advice.suggestions[0]
        assert best.time_s is not None
        self.assertAlmostEqual(advice.to_pandas()["gain"][0], 1 - best.time_s / advice.time_s)
        self.assertLess(best.time_s, advice.time_s)
        self.assert_typed(advice)

    def test_tuning_has_a_row_for_each_case(self) -> None:
        tuning = tryst.tune("allreduce", ranks=[4, 8], sizes=[8, "64KiB"])
        frame = tuning.to_pandas()
        cases = frame[["ranks", "size"]].values.tolist()
        self.assertEqual(cases, [[4, 8], [4, 65536], [8, 8], [8, 65536]])
        self.assertTrue((frame["winner.time_s"] <= frame["default.time_s"]).all())
        self.assert_typed(tuning)

    def test_a_shuffled_ring_is_mapped_to_single_hops(self) -> None:
        found = tryst.map(
            "ring",
            output=Path("ring.map"),
            machine="torus",
            ranks=8,
            allocation="2x2x2",
            map="random",
            steps=100_000,
        )
        self.assertEqual(found.to_pandas().loc["after", "hop_bytes"], found.after.bytes)
        self.assertTrue(Path("ring.map").exists())
        self.assert_typed(found)

    def test_a_ping_pong_tolerates_its_share_of_latency(self) -> None:
        found = tryst.tolerance("pingpong", ranks=2, params={"size": 0}, slowdown=[0.1])
        self.assertAlmostEqual(found.to_pandas()["added_latency_s"][0], 0.55e-6, delta=0.01e-6)
        self.assert_typed(found)

    def test_a_fitted_machine_predicts_the_line_that_it_was_fitted_to(self) -> None:
        def table(name: str, sizes: list[int]) -> Path:
            rows = [f"pingpong,,2,1,{size},{2e-6 + size / 1e9}\n" for size in sizes]
            Path(name).write_text("pattern,algorithm,ranks,ppn,size,time_s\n" + "".join(rows))
            return Path(name)

        with warnings.catch_warnings(action="ignore"):
            fitted = table("fitted.csv", [4**power for power in range(9)])
            calibration = tryst.calibrate(output="mine.toml", from_files=fitted)
            others = [table("others.csv", [100, 3000])]
            validation = tryst.validate(machine="mine.toml", from_files=others)
        self.assertEqual(len(calibration.to_pandas()), 9)
        for predicted, expected in zip(
            validation.to_pandas()["predicted_s"], [2.1e-6, 5e-6], strict=True
        ):
            self.assertAlmostEqual(predicted / expected, 1, delta=0.03)
        self.assert_typed(calibration)
        self.assert_typed(validation)

    def test_real_mpi_runs(self) -> None:
        with warnings.catch_warnings(action="ignore"):
            validation = tryst.validate("ring", ranks=2, budget="100ms")
        self.assertGreater(validation.cases[0].measured_s, 0)
        self.assert_typed(validation)

    def test_any_other_command_gives_its_text_and_json(self) -> None:
        self.assertIn("loggp", tryst.command("machine", "list").text)
        self.assertEqual(
            tryst.command("machine", "show", "lumi").json,
            json.loads(command_line("machine", "show", "lumi", "--json").stdout),
        )
