"""Opens reports in headless Chromium. Usage: check_pages.py PATH_OF_WRITE_PAGES"""

# ruff: noqa: PT009

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from urllib.parse import unquote

from browser import PROGRAM, Browser

SKIPPED = 77
TEXT = (
    '</script><!--<script><img id="markup">&amp; "é" \\ {{data}} <script src="run.js"> #?%'
    + "w" * 80
)

# Uses every control, and moves the pointer over every chart.
USE_EVERYTHING = """{
  for (const button of document.querySelectorAll("button")) {
    if (!button.offsetParent) continue;
    button.click();
    if (!$("scrubber")?.offsetParent) continue;
    for (const share of [0.5, 1]) {
      $("scrubber").value = share * $("scrubber").max;
      $("scrubber").dispatchEvent(new Event("input"));
    }
  }
  for (const plot of document.querySelectorAll(".figure svg")) {
    const clientX = plot.getBoundingClientRect().x + 150;
    plot.dispatchEvent(new PointerEvent("pointermove", {clientX}));
  }
}"""


class PageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        subprocess.run([Path(sys.argv[1]).resolve(), TEXT], cwd=cls.folder, check=True)
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def open(self, name, **view):
        self.browser.open(self.folder / f"{name}.html", **view)

    def texts(self, selector):
        nodes = f"[...document.querySelectorAll({selector!r})]"
        return self.browser.run(
            f"{nodes}.filter((n) => n.checkVisibility()).map((n) => n.textContent)"
        )

    def scrub(self, step):
        self.browser.run(
            f'$("scrubber").value = {step}; $("scrubber").dispatchEvent(new Event("input"))'
        )

    def cell_of(self, selector):
        """Where a mark is drawn, as a cell of four rooms."""
        return self.browser.run(f"""{{
          const map = document.querySelector("#stage svg").getBoundingClientRect();
          const box = document.querySelector({selector!r}).getBoundingClientRect();
          [box.x + box.width / 2 - map.x, box.y + box.height / 2 - map.y]
            .map((pixels) => Math.floor(13 * pixels / map.width));
        }}""")

    def test_every_page_fits_a_phone_without_errors_or_network(self):
        pages = sorted(self.folder.glob("*.html"))
        self.assertEqual(len(pages), 12)
        for page in pages:
            with self.subTest(page.stem):
                self.browser.open(page, width=340, dark=True)
                self.browser.run(USE_EVERYTHING)
                self.assertEqual(self.browser.problems, [])
                fetched = [url for url in self.browser.requests if not url.startswith("data:")]
                self.assertEqual(fetched, [page.as_uri()])
                self.assertEqual(self.browser.run("document.documentElement.scrollWidth"), 340)
                drawn = self.browser.run(
                    '[...document.querySelectorAll("header, main")].map((n) => n.outerHTML).join()'
                )
                self.assertNotRegex(drawn, r"NaN|undefined|Infinity|null|\[object")

    def test_console_errors_are_noticed(self):
        self.open("flat")
        self.browser.run('document.body.append(svg("svg", {}, svg("path", {d: "MNaN"})))')
        self.browser.settle()
        self.assertTrue(self.browser.problems)

    def test_drawings_follow_a_narrowing_window(self):
        self.open("rooms")
        self.browser.resize(400)
        self.browser.settle()
        self.browser.settle()
        self.assertEqual(self.browser.run("document.documentElement.scrollWidth"), 400)

    def test_player_moves_until_paused(self):
        self.open("rooms")
        self.scrub(0)
        start = self.cell_of("#body")
        self.browser.run("""new Promise((done) => {
          $("play").click();
          const watch = () => $("scrubber").value < 1 ? requestAnimationFrame(watch) : done();
          watch();
        }).then(() => $("play").ariaLabel === "Pause" && $("play").click())""")
        self.assertNotEqual(self.cell_of("#body"), start)
        position = 'document.querySelector("#body").getAttribute("transform")'
        paused = self.browser.run(position)
        self.browser.settle()
        self.assertEqual(self.browser.run(position), paused)

    def test_scrubber_shows_the_state_and_subgoals_of_its_step(self):
        self.open("rooms")
        self.browser.run('$("episodes").firstChild.click()')
        episode = self.browser.run("data.episodes[0]")
        self.assertEqual({subgoal[0] for subgoal in episode["subgoals"]}, {1, 2})
        for level, step, _, _, point in episode["subgoals"]:
            self.scrub(step)
            self.assertEqual(self.cell_of("#body"), episode["states"][step])
            self.assertEqual(self.cell_of(f'#stage g[style*="--c{level}"] .pin'), point)
            self.assertEqual(self.cell_of(f'#stage .region[style*="--c{level}"]'), point)
        self.scrub(episode["steps"])
        self.assertEqual(self.cell_of("#body"), episode["goal"])

    def test_each_level_has_its_own_colour(self):
        for dark in [False, True]:
            self.open("deep", dark=dark)
            pins = '[...document.querySelectorAll("#stack .pin")]'
            self.assertEqual(
                len(set(self.browser.run(f"{pins}.map((pin) => getComputedStyle(pin).fill)"))), 8
            )

    def test_untrained_run_shows_failed_episodes_and_no_curve(self):
        self.open("large")
        self.assertEqual(self.texts("#badge, #curve"), ["Not validated yet", "No validation yet."])
        self.assertIn("failed", self.texts("#episodes [aria-pressed=true]")[0])
        self.assertRegex(self.texts("#outcome")[0], "^Fails")

    def test_users_text_stays_text(self):
        for name, selector, count in [
            ("rooms", "h1, #options dt, #options dd", 4),
            ("comparison", "h1, #note, #options dt, #results th, #arms h3", 5),
            ("car", "#stage text", 1),
        ]:
            self.open(name)
            self.assertEqual(self.texts(selector).count(TEXT), count)
            self.assertEqual(self.browser.run('document.querySelectorAll("#markup").length'), 0)

    def test_name_in_another_encoding_is_still_shown(self):
        self.open("unplayed")
        self.assertEqual(self.texts("h1, #player"), ["caf\ufffd"])

    def test_seed_links_stay_inside_the_folder(self):
        self.open("comparison")
        link = self.browser.run('document.querySelector(".seeds a").pathname')
        self.assertEqual(unquote(link), f"{self.folder}/{TEXT}/report.html")

    def test_failed_seeds_are_shown(self):
        self.open("comparison")
        self.assertEqual(self.texts("#badge"), ["3 of 6 runs solved"])
        self.assertEqual(self.texts(".seeds .bad"), ["✕ 2", "✕ 0", "✕ 0"])
        self.assertEqual(
            self.texts("#results tr:first-child td")[:4],
            ["2 of 3", "80%", "300", "never 200 to never"],
        )
        self.assertEqual(self.browser.run('solvedShare(data.arms[0], "steps", 0).y.at(-1)'), 2 / 3)

    def test_no_seed_fails_without_a_target(self):
        self.open("no_target")
        self.assertEqual(self.texts(".seeds > *"), ["0", "1"])

    def test_band_keeps_solved_seeds_and_ends_with_an_unsolved_one(self):
        self.open("comparison")
        mixed, cut_short = self.browser.run(
            'data.arms.slice(0, 2).map((arm) => band(arm, "steps"))'
        )
        self.assertEqual(mixed["x"], [100, 200, 300, 400])
        self.assertEqual(mixed["y"], [0.1, 0.5, 1, 1])
        self.assertAlmostEqual(mixed["low"][-1], 0.7)
        self.assertEqual(mixed["dashedFrom"], 300)
        self.assertEqual(cut_short["x"], [100, 200])


if __name__ == "__main__":
    if PROGRAM is None:
        print("Skipped: no chromium or google-chrome on the PATH.")
        sys.exit(SKIPPED)
    unittest.main(argv=sys.argv[:1])
