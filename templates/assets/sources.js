// Shows where a number came from, and what a citation cites.
// Until a reader asks, numbers are plain text: no tab stops, no
// roles. "Check the numbers" makes them buttons, for the keyboard and for screen readers.
(() => {
  // An element on which an author put a class or data of their own says so, and is never ours.
  const ours = (selector) => `:is(${selector}):not([data-own])`;
  const VALUE = ours("[data-key]");
  const NOT_TYPED = `${VALUE}:not([data-key^="claim "]), ${ours("[data-name]")} :is(tbody, svg, .live), pre, code, sup,
    ${ours(".styled, .markup")} > :not(figcaption), ${ours(".table-tools")}, ${ours(".aside")} > b, ${ours(".label, .reference, .citation, .notice, .contents")}`;
  const LEGEND = ["computed", "quoted", "typed"].map((kind) => `<span data-kind="${kind}">${kind}</span>`).join(" · ");
  let panel, asked;

  const make = (tag, text, more = {}) =>
    Object.assign(document.createElement(tag), { textContent: text, ...more });

  const referenceOf = (element) =>
    element.matches(ours("a.citation")) && document.getElementById(decodeURIComponent(element.hash.slice(1)));

  function facts(element) {
    const { key } = element.dataset;
    const changed = element.closest(ours("[data-changed]"))?.dataset.changed;
    if (element.classList.contains("quoted")) return [["Not ours", element.title]];
    const root = document.body.dataset.root;
    const page = element.closest(ours("[data-note]"))?.dataset.note;
    const from = element.closest(ours("[data-from]"))?.dataset.from.split(" ").filter(Boolean) ?? [];
    const sources = from.map((each) => (each.includes("/") ? each.split("/") : [page, each])).filter(([slug, , version]) => slug && !version);
    const script = (slug) => `${root}code/analysis/${encodeURIComponent(slug)}/run.py.html`;
    const folder = (slug) => (slug ? `${root}${encodeURIComponent(slug)}/` : root);
    const rows = key.startsWith("claim ")
      ? [["Checked", make("code", key.slice(6))]]
      : [["rounded" in element.dataset ? "As shown" : "Unrounded", element.value ?? element.textContent], ["Name", make("code", key)]];
    if (changed) rows.push(["Changed", changed]);
    for (const [slug, name] of sources) {
      const words = `${name.replace(/^%/, "the cell ")}, in analysis/${slug}/run.py`;
      rows.push(["Code", make("a", words, { href: `${script(slug)}#r-${encodeURIComponent(name)}` })]);
    }
    for (const slug of new Set(sources.map(([slug]) => slug))) {
      rows.push(["Data", make("a", `of ${slug}`, { href: `${script(slug)}#_data` })]);
    }
    return [...rows, ["All values", make("a", "results.json", { href: `${folder(page)}results.json` })]];
  }

  function close() {
    if (panel?.contains(document.activeElement)) asked.focus();
    panel?.remove();
    asked?.classList.remove("asked");
    panel = asked = undefined;
  }

  function open(element) {
    const reference = referenceOf(element);
    const list = make(reference ? "div" : "dl", "", { innerHTML: reference?.innerHTML ?? "" });
    for (const [name, value] of reference ? [] : facts(element)) {
      list.append(make("dt", name), make("dd", ""));
      list.lastChild.append(value);
    }
    const ariaLabel = reference ? "Reference" : "Source of this value";
    panel = make("div", "", { className: "source", role: "dialog", tabIndex: -1, ariaLabel });
    panel.append(list);
    document.body.append(panel);
    const box = element.getBoundingClientRect();
    const widest = document.documentElement.clientWidth - panel.offsetWidth - 16;
    panel.style.left = `${scrollX + Math.max(16, Math.min(box.left, widest))}px`;
    const fits = box.bottom + panel.offsetHeight + 12 < innerHeight;
    panel.style.top = `${scrollY + (fits ? box.bottom + 6 : Math.max(6, box.top - panel.offsetHeight - 6))}px`;
    (asked = element).classList.add("asked");
    if (element.role || reference) panel.focus({ preventScroll: true });
  }

  function* typedNumbers() {
    const texts = document.createTreeWalker(document.querySelector(".text"), NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); ) {
      if (text.parentElement.closest(NOT_TYPED)) continue;
      for (const { index, 0: digits } of text.data.matchAll(/\d+(?:[.,]\d+)*/g)) {
        yield new StaticRange({ startContainer: text, startOffset: index, endContainer: text, endOffset: index + digits.length });
      }
    }
  }

  function reveal(button) {
    const on = document.body.classList.toggle("revealed");
    button.ariaPressed = on;
    document.querySelector(ours(".legend"))?.remove();
    if (on) button.after(make("span", "", { className: "legend", innerHTML: LEGEND }));
    CSS.highlights?.set("typed", new Highlight(...(on ? typedNumbers() : [])));
    document.querySelectorAll(ours(".pass")).forEach((each) => each.remove());
    for (const box of on ? document.querySelectorAll(`${ours(".scroll, .output")}:has(${VALUE})`) : []) {
      const end = make("span", "", { className: "pass", tabIndex: -1 });
      box.before(make("button", "Skip these numbers", { className: "pass", onclick: () => end.focus() }));
      box.after(end);
    }
    for (const element of document.querySelectorAll(`${VALUE}:not(a *)`)) {
      // A button cannot hold another, so a claim with a number in it is only a stop.
      element.role = on ? (element.querySelector(`${VALUE}, a`) ? "group" : "button") : null;
      on ? (element.tabIndex = 0) : element.removeAttribute("tabindex");
    }
  }

  document.addEventListener("click", (event) => {
    const { target } = event;
    if (panel?.contains(target)) return;
    const citation = target.closest(ours("a.citation"));
    const element = citation ?? target.closest(VALUE);
    const again = element === asked;
    close();
    if (target.matches(ours(".reveal"))) reveal(target);
    else if (citation && referenceOf(citation)) {
      event.preventDefault();
      if (!again) open(citation);
    } else if (element && !again && !target.closest("a") && getSelection().isCollapsed) open(element);
  });

  document.addEventListener("keydown", (event) => {
    const { key, target, shiftKey } = event;
    if (key === "Escape") close();
    else if ((key === "Enter" || key === " ") && target.matches(VALUE)) {
      event.preventDefault();
      close();
      open(target);
    } else if (key === "Tab" && panel?.contains(target)) {
      // Tabbing out of the panel carries on from the number.
      const last = [...panel.querySelectorAll("a")].pop() ?? panel;
      if (target === (shiftKey ? panel : last)) close();
    }
  });

  function ready() {
    document.body.classList.add("asks");
    for (const button of document.querySelectorAll(ours(".reveal"))) button.hidden = false;
  }
  ready();
  document.addEventListener("onrecord:page", ready);
})();
