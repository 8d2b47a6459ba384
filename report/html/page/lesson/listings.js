import { element } from "../common/dom.js";

const strings = /"(?:\\.|[^"\\])*"/.source;
/**
 * Comments, strings and MPI's calls, by the file's extension.
 * @type {Record<string, RegExp>}
 */
const syntax = {
  c: new RegExp(`(/\\*[^]*?\\*/|//.*)|${strings}|(\\bMPI_[A-Z][a-z]\\w*(?=\\())`, "g"),
  lua: new RegExp(`(--.*)|${strings}`, "g"),
  toml: new RegExp(`(#.*)|${strings}`, "g"),
};

/**
 * @param {string} text
 * @param {string} file
 * @returns {HTMLElement[]} one for each line
 */
function colouredLines(text, file) {
  const lines = [element("span", { class: "line" })];
  /** @type {(piece: string, kind?: string) => void} */
  const add = (piece, kind) =>
    piece.split("\n").forEach((part, i) => {
      if (i > 0) lines.push(element("span", { class: "line" }));
      lines[lines.length - 1].append(kind ? element("span", { class: kind }, part) : part);
    });
  const pattern = syntax[file.replace(/.*\./, "").replace(/^(cc|cpp|h)$/, "c")];
  let done = 0;
  for (const match of pattern instanceof RegExp ? text.matchAll(pattern) : []) {
    add(text.slice(done, match.index));
    add(match[0], match[1] ? "comment" : match[2] ? "call" : undefined);
    done = Number(match.index) + match[0].length;
  }
  add(text.slice(done).replace(/\n$/, ""));
  return lines;
}

/** The programs in a lesson, with numbered lines. Neighbours stand side by side. */
export class Listings {
  /** @param {HTMLElement} article */
  constructor(article) {
    /** @type {Map<string, HTMLElement[]>} */
    this.lines = new Map();
    for (const figure of article.querySelectorAll("figure")) {
      const file = String(figure.dataset.file);
      const code = /** @type {HTMLElement} */ (figure.querySelector("code"));
      const text = String(code.textContent);
      const lines = colouredLines(text, file);
      this.lines.set(file, lines);
      code.replaceChildren(...lines);
      const href = `data:text/plain;charset=utf-8,${encodeURIComponent(text)}`;
      figure.querySelector("figcaption")?.append(element("a", { href, download: file }, "Save"));

      if (!figure.previousElementSibling?.matches(".listings")) {
        figure.before(element("div", { class: "listings" }));
      }
      figure.previousElementSibling?.append(figure);
    }
  }

  /**
   * Marks the lines at which ranks are stuck, and gives a copy of each.
   * @param {import("../sweep/points.js").Chart["stuck"]} stuck
   */
  markStuck(stuck) {
    for (const line of [...this.lines.values()].flat()) line.classList.remove("stuck");
    /** @type {Map<HTMLElement, typeof stuck>} */
    const byLine = new Map();
    for (const each of stuck) {
      const line = this.lines.get(each.file)?.[each.line - 1];
      if (line) byLine.set(line, [...(byLine.get(line) ?? []), each]);
    }
    return [...byLine].map(([line, all]) => {
      line.classList.add("stuck");
      const ranks = [...new Set(all.map(({ rank }) => rank))].sort((a, b) => a - b);
      const who = ranks.length > 1 ? `Ranks ${ranks.join(", ")} are` : `Rank ${ranks[0]} is`;
      return element(
        "p",
        { class: "stuck-at" },
        `${who} stuck at line ${all[0].line} of ${all[0].file}:`,
        element("code", {}, String(line.textContent).trim()),
      );
    });
  }
}
