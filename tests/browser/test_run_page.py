"""What the page of a run says."""

from page_test import (
    FABRIC,
    HOSTILE,
    LANES,
    LATE_RECEIVE,
    LINKS,
    MACHINE,
    MATRIX,
    PAIRS,
    SWAP_ON_A_LINE,
    PageTest,
)

QUEUES = "[data-view=queues] canvas"


class RunPage(PageTest):
    def test_hovering_tells_of_calls_waits_and_packets(self) -> None:
        self.show("run late.lua -m hand.toml -n 2")
        self.assertRegex(self.browser.hover(LANES, 0.2, 0.1),
                         r"(?s)rank 0.*send\(to 1, .*late\.lua:1.*late receiver\s+5 us, from 0 s")
        tips = "".join(self.browser.hover(LANES, 0.66, y / 40) for y in range(15, 22))
        self.assertRegex(tips, r"(?s)data: rank 0 → rank 1.*Sent\s+6 us.*Arrives\s+17 us")
        self.assertRegex(self.browser.hover(MATRIX, 0.2, 0.35), r"(?s)rank 0 → rank 1.*9\.766 KiB")

    def test_two_runs_zoom_and_move_together(self) -> None:
        self.show("run late.lua -m hand.toml -n 2 --versus", "--set mpi.eager_limit=1MiB")
        self.assertRegex(self.browser.text("[data-view=summary]"), r"(?s)17 us.*11 us.*1\.55×")
        self.assertEqual(self.times_in_view(), [(0, 17), (0, 17)])
        before = self.browser.pixels(LANES)

        self.browser.zoom_in(LANES)
        self.browser.zoom_in(LANES)
        self.browser.until(lambda: self.times_in_view()[0] != (0, 17))
        (start, end), second = self.times_in_view()
        self.assertEqual((start, end), second)
        self.assertAlmostEqual(end - start, 8.5, places=2)
        self.browser.until(lambda: self.browser.pixels(LANES) != before)

        self.browser.drag(LANES, 0.5, 0.4)
        moved_start, moved_end = self.times_in_view()[1]
        self.assertGreater(moved_start, start)
        self.assertAlmostEqual(moved_end - moved_start, 8.5, places=2)

    def test_a_hot_link_shows_its_pairs_and_their_routes(self) -> None:
        # On a line of four, both messages take the link from 1 to 2.
        self.write("shift.lua",
                   "if rank < 2 then send(rank + 2, 1024) else recv(rank - 2, 1024) end")
        self.show("run shift.lua -m hand.toml -n 4 --set topology.kind=torus "
                  "--set topology.dims=4 --set topology.unwrapped=0 --set network.model=flow")
        self.assertRegex(self.browser.texts(LINKS)[0],
                         r"switch \(1\) → switch \(2\)\s+2 KiB")
        before = {view: self.browser.pixels(view) for view in (FABRIC, MATRIX)}

        self.browser.click(LINKS)
        self.assertEqual(self.browser.texts(PAIRS),
                         ["0 → 2\t1 KiB\t(0) → (1) → (2)", "1 → 3\t1 KiB\t(1) → (2) → (3)"])
        for view, pixels in before.items():
            self.assertNotEqual(self.browser.pixels(view), pixels)

        self.browser.click(LANES, 0.01, 0.05)
        self.assertEqual(self.browser.texts(PAIRS), ["0 → 2\t1 KiB\t(0) → (1) → (2)"])
        self.assertIn("Rank 0.", self.browser.text("[data-view=queues]"))

    def test_a_link_can_be_chosen_in_the_picture(self) -> None:
        # The two nodes of a star are on its left and its right.
        self.show("run late.lua -m hand.toml -n 2")
        self.assertRegex(self.browser.hover(FABRIC, 0.08, 0.4), r"node 0 → switch")
        self.browser.click(FABRIC, 0.08, 0.4)
        self.assertRegex(self.browser.text(PAIRS), r"^0 → 1\t9\.766 KiB")

    def test_a_deadlock_shows_what_is_stuck(self) -> None:
        self.write("swap.lua", "send(1 - rank, 2048) recv(1 - rank, 2048)")
        self.show("run swap.lua -m hand.toml -n 2", status=3)
        self.assertIn("2 of 2 ranks cannot go on", self.browser.text("[data-view=summary]"))
        self.assertRegex(self.browser.hover(LANES, 0.9, 0.08), r"Stuck in\s+send\(to 1, 2 KiB\)")

    def test_a_dead_rank_is_marked(self) -> None:
        self.write("work.lua", "try(function() compute('9us') end)")
        self.write("fatal.toml", MACHINE + "failures.kill = ['rank 0 at 2us']")
        self.show("run work.lua -m fatal.toml -n 2")
        self.assertRegex(self.browser.hover(LANES, 0.9, 0.08), r"Died at\s+2 .s")

    def test_a_run_in_which_nothing_happens(self) -> None:
        self.write("idle.lua", "")
        self.show("run idle.lua -m torus -n 1")
        self.assertIn("No payload crossed the network", self.browser.text("main"))

    def test_a_large_run_is_aggregated_and_small_enough(self) -> None:
        page = self.make("run halo -m torus -n 4096")
        self.assertLess(page.stat().st_size, 10_000_000)
        self.browser.open(page)
        self.assertIn("the mean of 32 ranks", self.browser.text("[data-view=all-ranks]"))
        self.assertIn("sums 32 senders", self.browser.text("[data-view=matrix]"))
        self.assertRegex(self.browser.text("[data-view=timeline]"), r"ranks 0-\d+ of 4,096")
        self.assertIn("ranks 0–31", self.browser.hover("[data-view=all-ranks] canvas", 0.5, 0.003))
        self.assertRegex(self.browser.text("[data-view=hot-links]"), r"busiest 100 of [\d,]+ links")
        self.assertIn("MPI_Waitall", self.browser.text("[data-view=sites]"))

    def test_sites_are_listed_for_a_region(self) -> None:
        self.write("part.lua",
                   f"compute('1ms') region([[{HOSTILE}]], function()\n{LATE_RECEIVE} end)")
        self.show("run part.lua -m hand.toml -n 2 --region", HOSTILE)
        self.assertRegex(self.browser.text("[data-view=sites]"), r"MPI_Send\s+part\.lua:2\s")
        self.assertGreater(self.times_in_view()[0][0], 900)
        self.browser.click("[data-view=path] tbody tr:nth-child(2)")
        self.assertIn("5 us from 1 ms, on rank 1.", self.browser.text("[data-view=path]"))
        self.assert_only_text()

    def test_a_deadlock_shows_only_what_was_sent(self) -> None:
        self.write("ring.lua", "send((rank + 1) % 4, 2048)")
        self.show("run ring.lua -m hand.toml -n 4", status=3)
        self.assertIn("No payload crossed", self.browser.text("[data-view=hot-links]"))
        self.assertIn("No payload left", self.browser.text("[data-view=matrix]"))
        self.assertIn("RTS: request to send", self.browser.text("[data-view=summary]"))
        for rank in range(4):
            self.browser.click(LANES, 0.01, 0.07 + 0.27 * rank)
            self.assertIn(f"Rank {rank}.", self.browser.text("[data-view=queues]"))
            self.assertRegex(self.browser.hover(QUEUES, 0.95), r"unexpected messages\s+1$")
        self.assertGreater(self.browser.run(
            "const queues = document.querySelector(arguments[0]);"
            "return queues.getContext('2d').getImageData(queues.width - 15, 20, 1, 1).data[3]",
            QUEUES), 0)

        self.write("ring.lua", "send((rank + 1) % 4, 100) send((rank + 1) % 4, 2048)")
        self.show("run ring.lua -m hand.toml -n 4", status=3)
        self.assertEqual({row.split("\t", 1)[1] for row in self.browser.texts(LINKS)}, {"100 B"})
        self.browser.press(FABRIC, "n")
        self.assertRegex(self.browser.tip(), r"Carries\s+100 B\s+Bandwidth\s+1 GB/s$")

    def test_links_are_not_called_busy_where_the_model_has_no_contention(self) -> None:
        self.show(SWAP_ON_A_LINE + " --set network.model=latency")
        self.assertEqual(self.browser.texts("[data-view=hot-links] th"),
                         ["Link", "Carries", "Would need"])

    def test_a_link_leaves_only_the_packets_that_go_its_way(self) -> None:
        def packets() -> set[str]:
            return {title for title in self.browser.tip_titles(LANES) if "→" in title}

        self.show(SWAP_ON_A_LINE)
        self.assertEqual(len(packets()), 4)
        row = next(i for i, text in enumerate(self.browser.texts(LINKS), 1)
                   if text.startswith("switch (1) → switch (2)"))
        self.browser.click(f"{LINKS}:nth-child({row})")
        self.assertEqual(packets(), {"payload: rank 0 → rank 2", "payload: rank 1 → rank 3"})

    def test_waits_are_ranked_and_told_in_full(self) -> None:
        # The send waits 5 us for the receive, and 11 us for the CTS and its own data.
        self.show("run late.lua -m hand.toml -n 2")
        self.assertRegex(self.browser.hover(LANES, 0.2, 0.1),
                         r"Takes\s+16 us, from 0 s\s+Of which\s+transfer 11 us, late receiver 5 us")
        waits = self.browser.texts("[data-view=waits] tbody tr")
        self.assertEqual(len(waits), 2)
        self.assertRegex(waits[0], r"(?s)^send.*rank 0.*16 us")
        self.assertRegex(waits[1], r"(?s)^recv.*rank 1.*12 us")

    def test_the_waits_of_a_trace_lead_to_the_timeline(self) -> None:
        self.write("late.goal", """num_ranks 2
            rank 0 {
            a: calc 40000
            b: send 1000b to 1 tag 0
            c: calc 900000
            b requires a
            c requires b
            }
            rank 1 {
            a: recv 1000b from 0 tag 0
            }""")
        self.show("run late.goal -m hand.toml")
        self.assertRegex(self.browser.text("[data-view=waits] tbody tr"), r"(?s)rank 1.*42 us")
        self.browser.click("[data-view=waits] tbody tr")
        self.assertEqual(self.times_in_view(), [(0, 84)])

    def test_a_row_of_the_critical_path_is_marked_in_the_timeline(self) -> None:
        self.show("run late.lua -m hand.toml -n 2")
        self.assertEqual(self.browser.texts("[data-view=timeline] .warning"), [])
        before = self.browser.pixels(LANES)
        self.browser.click("[data-view=path] tbody tr")
        self.assertIn("11 us from 6 us, a packet from rank 0 to rank 1, and 1 more",
                      self.browser.text("[data-view=path]"))
        self.assertNotEqual(self.browser.pixels(LANES), before)
        self.browser.click("[data-view=path] tbody tr:nth-child(2)")
        self.assertIn("5 us from 0 s, on rank 1.", self.browser.text("[data-view=path]"))
        self.assertEqual(self.times_in_view(), [(0, 10)])

    def test_a_critical_path_outside_the_timeline_is_pointed_out(self) -> None:
        self.write("last.lua", "compute((rank + 1) * 1e-6)")
        self.show("run last.lua -m hand.toml -n 8 --show-ranks 0-3")
        self.assertRegex(self.browser.text("[data-view=timeline] .warning"),
                         r"^The critical path lies outside .* --show-ranks 7$")

    def test_every_card_of_two_runs_names_its_run(self) -> None:
        self.show("run late.lua -m hand.toml -n 2 --versus", "--set mpi.long_protocol=get --seed 1")
        self.assertCountEqual(
            self.browser.texts(".card:not([data-view=terms]) > :first-child"),
            10 * ["A mpi.long_protocol=put · seed 0", "B mpi.long_protocol=get · seed 1"])
        self.assertNotIn("seed", self.browser.text("header"))

    def test_an_unread_packet_answers_on_its_dots_and_its_label(self) -> None:
        # The RTS flies for 1 us of 201, hard by the left edge, and lies unread until 190 us.
        self.write("later.lua", "if rank == 0 then send(1, 9000) "
                   "else compute('190us') recv(0, 9000) end")
        self.show("run later.lua -m hand.toml -n 2")
        title = "RTS (request to send): rank 0 → rank 1"
        self.assertIn(title, self.browser.tip_titles(LANES, 0.5, 0.5))
        width = self.browser.run("return document.querySelector(arguments[0]).clientWidth", LANES)
        self.assertIn(title, self.browser.hover(LANES, 108 / width, 0.42))
        self.assertIn("RTS: request to send · CTS: clear to send",
                      self.browser.text("[data-view=timeline]"))
