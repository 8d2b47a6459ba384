"""`tryst tolerance`, against times that can be worked out by hand."""

from commands import CommandTest

# A step takes 89 us, 1 us of latency and 10 us for the bytes.
SWAP = "loop(10, function() compute('89us') sendrecv(1 - rank, 10000, 1 - rank, 10000) end)"
# The message has 100 us to arrive in, of which it needs 11.
HIDDEN = """loop(10, function()
  local both = { irecv(1 - rank, 10000), isend(1 - rank, 10000) }
  compute("100us")
  waitall(both)
end)"""


class Tolerance(CommandTest):
    def test_limits_of_a_run_that_waits_for_every_message(self) -> None:
        self.write("swap.lua", SWAP)
        report = self.json_of("tolerance swap.lua -n 2 --latency 50us --bandwidth 10%")
        self.assertEqual([limit["slowdown"] for limit in report["limits"]], [0.01, 0.02, 0.05])
        for limit, more_us in zip(report["limits"], (1, 2, 5)):
            self.assert_close(limit["added_latency_s"], more_us * 1e-6, within=0.005)
            self.assert_close(limit["bandwidth_fraction"], 10 / (10 + more_us), within=0.005)
        self.assert_close(report["latency"]["curve"][-1]["time_s"], 10 * 150e-6)
        self.assert_close(report["bandwidth"]["curve"][-1]["time_s"], 10 * 190e-6)

    def test_overlap_puts_a_bend_in_the_curves(self) -> None:
        self.write("hidden.lua", HIDDEN)
        report = self.json_of("tolerance hidden.lua -n 2 --slowdown '10 %,0.01'")
        for limit, allowed_us in zip(report["limits"], (101, 110)):
            self.assert_close(limit["added_latency_s"], (allowed_us - 11) * 1e-6, within=0.005)
            self.assert_close(limit["bandwidth_fraction"], 10 / (allowed_us - 1), within=0.005)
        self.assertEqual([site["line"] for site in report["latency"]["sites"]], [4])

    def test_each_change_has_its_own_sites(self) -> None:
        self.write("two.lua", "compute('1ms')\nsendrecv(1 - rank, '1MB', 1 - rank, '1MB')\n"
                   "loop(50, function() sendrecv(1 - rank, 0, 1 - rank, 0) end)")
        report = self.json_of("tolerance two.lua -n 2")
        self.assertEqual(report["bandwidth"]["sites"][0]["line"], 2)
        self.assertEqual(report["latency"]["sites"][0]["line"], 3)

    def test_only_the_region_counts(self) -> None:
        self.write("swap.lua", "compute('1s') " + SWAP)
        limit = self.json_of("tolerance swap.lua -n 2 --region loop")["limits"][0]
        self.assert_close(limit["added_latency_s"], 1e-6, within=0.005)

    def test_a_run_without_the_network_has_no_limits(self) -> None:
        self.write("swap.lua", SWAP)
        self.write("alone.lua", "compute('1ms')")
        for job in ("swap.lua -n 2 --ppn 2", "alone.lua -n 2"):
            for limit in self.json_of(f"tolerance {job}")["limits"]:
                self.assertEqual((limit["added_latency_s"], limit["bandwidth_fraction"]),
                                 (None, None))
        self.assertIn("never", self.tryst("tolerance alone.lua -n 2"))

    def test_mistakes_are_explained(self) -> None:
        for option in ("--slowdown 5", "--slowdown 0%", "--slowdown x", "--bandwidth 2"):
            self.assertIn("is not a fraction", self.tryst(f"tolerance halo {option}", status=2))
        self.write("empty.lua", "")
        self.assertIn("takes no time", self.tryst("tolerance empty.lua", status=2))
