"""Errors, warnings and Ctrl-C."""

import contextlib
import io
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from scratch import InScratch, command_line, compiled

import tryst


class Errors(InScratch):
    def assert_says_the_same(self, error: BaseException, line: str) -> None:
        self.assertEqual(f"tryst: {error}\n", command_line(*line.split()).stderr)

    def test_bad_input(self) -> None:
        with self.assertRaises(tryst.BadInput) as raised:
            tryst.run("ring", settings={"mpi.progres": "thread"})
        self.assert_says_the_same(raised.exception, "run ring --set mpi.progres=thread")

    def test_a_misspelt_keyword_is_refused(self) -> None:
        self.assertRaisesRegex(tryst.BadInput, "--seed", tryst.run, "ring", sead=1)

    def test_an_option_is_not_taken_for_a_files_name(self) -> None:
        with self.assertRaisesRegex(tryst.BadInput, "needs a file's name"):
            tryst.run("ring", svg=True, per_rank=True)
        self.assertEqual(os.listdir(), [])

    def test_n_is_not_both_the_ranks_and_an_argument(self) -> None:
        with self.assertRaisesRegex(tryst.BadInput, "number of ranks"):
            tryst.sweep([compiled(""), "{n}"], ranks=2, vary={"n": [3, 4]})

    def test_a_name_that_is_not_utf_8_is_shown(self) -> None:
        self.assertRaisesRegex(tryst.BadInput, "caf", tryst.run, os.fsdecode(b"caf\xe9.lua"))

    def test_deadlock(self) -> None:
        with self.assertRaises(tryst.Deadlock) as raised:
            tryst.run("ring", machine="lumi", params={"form": "send_first", "size": "1MiB"})
        line = "run ring -m lumi -p form=send_first -p size=1MiB"
        self.assert_says_the_same(raised.exception, line)

    def test_a_program_fails(self) -> None:
        self.assertRaisesRegex(tryst.ProgramFailed, "7", tryst.run, [compiled("exit(7);")], ranks=2)

    def test_one_calls_output_may_be_the_next_ones_input_but_not_its_own(self) -> None:
        tryst.map("ring", output="ring.map", machine="torus", ranks=8, steps=10)
        self.assertEqual(tryst.run("ring", machine="torus", ranks=8, map="ring.map").nodes, 8)
        with self.assertRaisesRegex(tryst.BadInput, "replace an input"):
            tryst.run("ring", machine="torus", ranks=8, map="ring.map", svg="ring.map")

    def test_an_edited_script_is_read_again(self) -> None:
        for length in (1, 2):
            Path("work.lua").write_text(f'compute("{length}s")\n')
            self.assertEqual(tryst.run("work.lua").time_s, length)

    def test_threads_take_turns(self) -> None:
        def messages(ranks: int) -> int:
            return tryst.run("ring", ranks=ranks, params={"iterations": 1}).messages

        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(messages, range(2, 30))), list(range(2, 30)))


class CtrlC(InScratch):
    """Left alone, each of these would outlast the test's time limit."""

    def assert_stops(self, endless: Callable[[], object], after_s: float = 0.5) -> None:
        timer = threading.Timer(after_s, os.kill, [os.getpid(), signal.SIGINT])
        self.addCleanup(timer.cancel)
        timer.start()
        self.assertRaises(KeyboardInterrupt, endless)
        self.assertRaises(ChildProcessError, os.waitpid, -1, os.WNOHANG)
        self.assertEqual(tryst.run("ring", ranks=2, params={"iterations": 1}).messages, 2)

    def setUp(self) -> None:
        super().setUp()
        # A shell's background jobs start with it ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)

    def test_a_long_run_shows_progress_and_stops(self) -> None:
        class UntilProgress(io.StringIO):
            def write(self, text: str) -> int:
                signal.raise_signal(signal.SIGINT)
                return 0

        with contextlib.redirect_stderr(UntilProgress()), self.assertRaises(KeyboardInterrupt):
            tryst.run("halo", ranks=1024, params={"iterations": 10**9})

    def test_a_sweep(self) -> None:
        self.assert_stops(lambda: tryst.sweep("halo", params={"iterations": 10**9}, seeds=4))

    def test_a_script_that_never_calls_mpi(self) -> None:
        Path("loop.lua").write_text("while true do end\n")
        self.assert_stops(lambda: tryst.run("loop.lua", limits={"script_steps": 10**15}))

    def test_a_search(self) -> None:
        self.assert_stops(
            lambda: tryst.map("spmv", output="a.map", machine="torus", ranks=512, budget="1h")
        )
        self.assertFalse(Path("a.map").exists())

    def test_a_program(self) -> None:
        program = compiled("for (;;) {}")
        self.assert_stops(lambda: tryst.run([program], ranks=2))

    def test_a_launch(self) -> None:
        self.assert_stops(lambda: tryst.validate("ring", launcher="sleep 999; true", timeout="1h"))
