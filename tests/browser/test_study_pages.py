"""The pages of validate, calibrate and tolerance."""

import json

from page_test import HOSTILE, MACHINE, PageTest


class StudyPages(PageTest):
    def test_measured_stands_against_predicted_with_its_noise(self) -> None:
        # A payload of 1,000 bytes takes 2 us.
        self.write("measured.csv", "pattern,algorithm,ranks,ppn,size,time_s\n" + "".join(
            f"bcast,binomial,2,1,1000,{time}e-6\n" for time in (2.4, 2.5, 2.6)))
        self.write(f"{HOSTILE}.toml", MACHINE)
        self.show("validate --from measured.csv -m", f"{HOSTILE}.toml")
        self.assertRegex(self.browser.hover("[data-view=scatter] .case circle"),
                         r"(?s)Measured\s+2\.5 us.*Noise\s+2\.4\d* us to 2\.\d+ us.*"
                         r"Predicted\s+2 us.*−20\.0%")
        self.assertEqual(len(self.browser.texts(".case.lit")), 2)
        self.assert_only_text()

    def test_one_sample_tells_nothing_of_the_noise(self) -> None:
        header = "pattern,algorithm,ranks,ppn,size,time_s\n"
        once = "bcast,binomial,2,1,1000,2.5e-6\n"
        self.write("measured.csv", header + once)
        command = "validate --from measured.csv -m hand.toml"
        text, fields = self.tryst(command), self.tryst(command, "--json")
        self.assertRegex(text, r"(?s)2\.5 us\s+unknown.*noise is not known")
        self.assertIsNone(json.loads(fields)["median_noise"])
        self.assertIsNone(json.loads(fields)["cases"][0]["noise"])

        # 500 bytes take 1.5 us, and 100 take 1.1 us.
        self.write("measured.csv", header + once + "".join(
            f"bcast,binomial,2,1,{size},{time}e-6\n" for size in (500, 100) for time in (1.4, 1.6)))
        self.show(command)
        colours = self.browser.run(
            "const colours = (selector, part) => [...document.querySelectorAll(selector)]"
            "  .map((each) => getComputedStyle(each)[part]);"
            "return [colours('[data-view=scatter] circle', 'fill'),"
            "        colours('.swatch i', 'backgroundColor')]")
        legend = dict(zip(colours[1], self.browser.texts(".swatch")))
        self.assertCountEqual([legend[dot] for dot in colours[0]], [
            "noise not known", "within the measurement's noise", "beyond the measurement's noise"])
        self.assertIn("1 of 2", self.browser.text(".figures"))

    def test_a_calibration_shows_its_cases_and_values(self) -> None:
        self.write("latency.txt", "# OSU MPI Latency Test v5.9\n# Size          Latency (us)\n"
                   + "".join(f"{4 ** n} {2 + 4 ** n / 1000:.2f}\n" for n in range(11)))
        self.show("calibrate --from latency.txt -m hand.toml -o fitted.toml")
        self.assertEqual(len(self.browser.texts("[data-view=errors] .case")), 11)
        self.assertIn("network.latency", self.browser.text("[data-view=values]"))

    def test_tolerance_marks_its_limits_on_the_curves(self) -> None:
        self.write(f"{HOSTILE}.lua", "compute('99us') sendrecv(1 - rank, 0, 1 - rank, 0)")
        self.show("tolerance -m hand.toml -n 2", f"{HOSTILE}.lua")
        self.assertIn("5% at 5 us", self.browser.text("[data-view=latency]"))
        self.assertEqual(len(self.browser.texts(".limit")), 3)
        self.assertIn("No such change", self.browser.text("[data-view=bandwidth]"))
        self.assert_only_text()
