import { showAccuracy } from "./accuracy/page.js";
import { breakable, element } from "./common/dom.js";
import { themeButton } from "./common/theme.js";
import { showLesson } from "./lesson/page.js";
import { showRuns } from "./run/page.js";
import { showSweep } from "./sweep/page.js";
import { showTolerance } from "./tolerance/page.js";

/** @type {Record<string, (main: HTMLElement, content: any) => void>} */
const pages = {
  run: showRuns,
  accuracy: showAccuracy,
  sweep: showSweep,
  lesson: showLesson,
  tolerance: showTolerance,
};

const source = /** @type {HTMLElement} */ (document.getElementById("data"));
const { kind, title, subtitle, content } = JSON.parse(String(source.textContent));
const main = element("main");
const heading = element("div", {}, element("h1", {}, breakable(title)), element("p", {}, subtitle));
document.body.prepend(
  element("header", {}, element("span", { class: "brand" }, "Tryst"), heading, themeButton()),
  main,
);
pages[kind](main, content);

// Views draw themselves when they first learn their size, which is before the second frame.
requestAnimationFrame(() =>
  requestAnimationFrame(() => {
    document.body.dataset.drawnMs = performance.now().toFixed(0);
  }),
);
