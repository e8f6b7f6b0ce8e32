// Lets a reader unfold, sort and filter a long table. reading.js loads this only for a page that has one.
(() => {
  const FOLDED = 20, MORE = 2000; // rows. site.css folds to the same number until this has run
  const NUMBER = /^[^\p{L}\d(-]*([-(]?)[\p{Sc}+]*(\d[\d,]*\.?\d*|\.\d+)(?:(?:e| ?× ?10)([-+]?\d+))? ?([kKMBT](?!\p{L}))?(?![-/:]\d)/u;
  const MISSING = /^(|[-–—…]|\.\.\.|nan|nat|na|n\/a|<na>|none|null)$/i;
  const SCALES = { k: 3, K: 3, M: 6, B: 9, T: 12 };
  const collator = new Intl.Collator(document.documentElement.lang || undefined, { numeric: true });
  const make = (tag, more) => Object.assign(document.createElement(tag), more);
  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("−", "-").toLowerCase();
  const counted = (number) => number.toLocaleString("en");

  function wordsOf(cell) {
    if (!cell?.firstElementChild) return cell?.textContent.trim() ?? "";
    const copy = cell.cloneNode(true);
    copy.querySelectorAll("sup.note-mark, svg").forEach((beside) => beside.remove());
    copy.querySelectorAll("br").forEach((gap) => gap.replaceWith(" "));
    return copy.textContent.trim();
  }

  function numberOf(cell, words) {
    const exact = cell.querySelector("data[value]");
    if (exact) return Number(exact.value);
    const text = words.normalize("NFKC").replaceAll("−", "-");
    if (/^-?(∞|inf)$/.test(text)) return text[0] === "-" ? -Infinity : Infinity;
    const [whole, sign, digits, power = 0, scale] = text.match(NUMBER) ?? [];
    if (!whole || /^\d+[-/:]\d/.test(text)) return NaN;
    const beyond = { "<": 1 - 1e-9, ">": 1 + 1e-9 }[text[0]] ?? 1;
    return (sign ? -1 : 1) * beyond * Number(`${digits.replaceAll(",", "")}e${Number(power) + (SCALES[scale] ?? 0)}`);
  }

  // For each row, what it is sorted by: numbers or dates where the whole column has them, else words. A blank is null.
  function keysOf(cells) {
    const texts = cells.map(wordsOf);
    const dateOf = (_, words) => (/\p{L}{3}.*\b\d{4}\b/u.test(words) && /jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec/i.test(words) ? Date.parse(words) : NaN);
    for (const read of [dateOf, numberOf, (_, words) => words]) {
      const keys = texts.map((words, row) => (MISSING.test(words) ? null : read(cells[row], words)));
      if (!keys.some(Number.isNaN)) return keys;
    }
  }

  // Each row's cells, with a merged one in every place that it covers.
  function gridOf(rows) {
    const grid = rows.map(() => []);
    rows.forEach((row, top) => {
      let column = 0;
      for (const cell of row.cells) {
        while (grid[top][column]) column++;
        for (const line of grid.slice(top, top + (cell.rowSpan || 1))) {
          for (let across = 0; across < cell.colSpan; across++) line[column + across] = cell;
        }
        column += cell.colSpan;
      }
    });
    return grid;
  }

  // A row that may move, or lose its neighbours, needs its own copy of each label that it shares.
  function unmerge(rows) {
    gridOf(rows).forEach((line, number) => {
      const own = [...new Set(line)].filter(Boolean).map((cell) => (cell.parentElement === rows[number] ? cell : cell.cloneNode(true)));
      for (const cell of own) cell.removeAttribute("rowspan");
      rows[number].replaceChildren(...own);
    });
  }

  class LongTable {
    shown = FOLDED;
    terms = [];

    constructor(box) {
      this.box = box;
      const table = (this.table = box.querySelector("table"));
      const all = [...table.tBodies].flatMap((body) => [...body.rows]);
      const head = table.tHead ? [...table.tHead.rows] : all.splice(0, all[0].querySelector("td:not(:empty)") ? 0 : 1);
      this.head = head;
      this.rows = this.original = all;
      this.groups = new Map(); // for each row that holds values, the row that names its group
      let group = null;
      for (const row of all) {
        if (row.cells.length === 1 && row.cells[0].colSpan > 1) group = row;
        else this.groups.set(row, row.matches(".grand-total") ? null : group);
      }
      this.addControls();
      this.addSorting(head);
      this.show();
      box.classList.add("ready");
    }

    addControls() {
      const name = this.box.ariaLabel;
      const filter = make("input", { type: "search", placeholder: "Filter rows", ariaLabel: `Filter the rows of ${name}` });
      filter.oninput = () => {
        this.terms = plain(filter.value).split(/\s+/).filter(Boolean);
        this.separate();
        this.show();
      };
      this.status = make("span", { role: "status" });
      this.toggle = make("button", { type: "button", onclick: () => this.unfold() });
      const [above, below] = [make("div", { className: "table-tools" }), make("div", { className: "table-tools below" })];
      above.append(filter, this.status);
      below.append(this.toggle);
      this.box.before(above);
      this.box.after(below);
    }

    addSorting(head) {
      const grid = gridOf(head);
      for (let column = 0; column < (grid[0]?.length ?? 0); column++) {
        const own = grid.map((line) => line[column]).filter((above) => above?.colSpan === 1);
        const cell = own.findLast((above) => above.matches("th:not([scope=row])")) ?? own.at(-1);
        if (!cell) continue;
        const button = make("button", { type: "button", className: "sort", ariaLabel: `Sort by ${wordsOf(cell) || `column ${column + 1}`}` });
        if (cell.matches("td")) cell.role = "columnheader";
        cell.append(button);
        cell.classList.add("sortable");
        cell.addEventListener("click", ({ target }) => target.closest("a, [data-key]") || this.sort(cell, column));
      }
    }

    separate() {
      if (this.table.querySelector(":scope > tbody > tr > [rowspan]")) unmerge(this.original);
    }

    // Up, then down, then back to the author's order. Groups and their totals keep their places.
    sort(heading, column) {
      const order = { none: "ascending", ascending: "descending" }[heading.ariaSort ?? "none"] ?? null;
      this.table.querySelectorAll("[aria-sort]").forEach((cell) => (cell.ariaSort = null));
      heading.ariaSort = order;
      this.separate();
      this.rows = [...this.original];
      if (heading.ariaSort) {
        const moves = (row) => this.groups.has(row) && !row.matches(".group-total, .grand-total");
        const moving = this.rows.filter(moves);
        const keys = keysOf(gridOf(moving).map((line) => line[column]));
        const sign = heading.ariaSort === "ascending" ? 1 : -1;
        let run = 0;
        const runs = this.rows.flatMap((row) => (moves(row) ? [run] : (run++, [])));
        const compare = (a, b) => (a === null || b === null ? (a === null) - (b === null) : sign * (typeof a === "string" ? collator.compare(a, b) : (a > b) - (a < b)));
        const sorted = [...moving.keys()].sort((a, b) => runs[a] - runs[b] || compare(keys[a], keys[b])).values();
        this.rows = this.rows.map((row) => (moves(row) ? moving[sorted.next().value] : row));
      }
      const body = this.original[0].parentElement;
      const kept = this.head.filter((row) => row.parentElement === body);
      const fragment = new DocumentFragment();
      body.replaceChildren(); // at once, since taking rows out one by one is slow
      for (const row of [...kept, ...this.rows]) fragment.append(row);
      body.append(fragment);
      this.show();
    }

    matches(row) {
      this.texts ??= new Map([...this.groups].map(([line, group]) => [line, plain([...line.cells, ...(group?.cells ?? [])].map(wordsOf).join("\n"))]));
      return this.terms.every((term) => this.texts.get(row).includes(term));
    }

    show() {
      const found = this.rows.filter((row) => this.groups.has(row) && (!this.terms.length || this.matches(row)));
      const seen = new Set(found.slice(0, this.shown).flatMap((row) => [row, this.groups.get(row)]));
      const isWhole = !this.terms.length && found.length <= this.shown;
      for (const row of this.rows) row.classList.toggle("out", !isWhole && !seen.has(row));
      const count = Math.min(found.length, this.shown);
      const all = `${counted(this.groups.size)} rows`;
      const matching = this.terms.length ? `${counted(found.length)} of ${all} match` : all;
      this.status.textContent = count < found.length ? `${matching}, ${counted(count)} shown` : matching;
      this.left = found.length - count;
      this.toggle.hidden = found.length <= FOLDED;
      this.toggle.ariaExpanded = !this.left;
      this.toggle.textContent = !this.left ? "Show fewer" : this.left > 5 * MORE ? `Show ${counted(MORE)} more` : `Show all ${counted(found.length)} rows`;
    }

    unfold() {
      const folds = !this.left;
      this.shown = folds ? FOLDED : this.left > 5 * MORE ? this.shown + MORE : Infinity;
      this.show();
      if (folds) this.toggle.scrollIntoView({ block: "nearest" });
    }
  }

  function ready() {
    for (const box of document.querySelectorAll(".scroll.many-rows:not(.ready, [data-own])")) new LongTable(box);
  }
  ready();
  document.addEventListener("onrecord:page", ready);
})();
