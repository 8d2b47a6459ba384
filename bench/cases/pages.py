"""The page of a large run, in headless Chromium."""

from frame import ROOT, Bench, Ratio, case


@case("page-halo", "the page of a 4,096-rank halo: its size, and the time to draw it")
def halo_page(bench: Bench) -> None:
    job: list[str] = ["halo", "-m", "torus", "--set", "topology.dims=16,16,16", "-n", "4096"]
    page = bench.folder / "halo.html"
    bench.tryst("Without a page", *job)
    bench.tryst("With --html", *job, "--html", page)
    browser = bench.measure("Start Chromium and draw",
                            ["/usr/bin/python3", ROOT / "tests/browser/browser.py", page])
    megabytes, seconds = page.stat().st_size / 1e6, float(browser.output)
    bench.ratios += [Ratio(f"10 MB over the page's {megabytes:.1f} MB", 10 / megabytes, 1, False),
                     Ratio(f"3 s over the {seconds:.2f} s to draw it", 3 / seconds, 1, False)]
