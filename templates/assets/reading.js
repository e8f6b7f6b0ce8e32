// Enlarges a figure or an image, gives each block of code a button that copies it, and scrolls to what changed.
// It fetches what only some tables need.
(() => {
  const assets = document.currentScript.src;
  const make = (tag, more) => Object.assign(document.createElement(tag), more);

  function enlarge(picture) {
    const dialog = make("dialog", { className: "enlarged", ariaLabel: "Enlarged figure" });
    const copy = picture.cloneNode(true);
    copy.style.setProperty("--least", `${picture.getBoundingClientRect().width * (innerWidth < 700 ? 2 : 1)}px`);
    dialog.append(make("button", { textContent: "Close", onclick: () => dialog.close() }), copy);
    dialog.onclose = () => dialog.remove();
    document.body.append(dialog);
    dialog.showModal();
  }

  document.addEventListener("click", async (event) => {
    const { target } = event;
    const picture = target.matches(".enlarge, .picture img") && target.closest("figure").querySelector("svg, img");
    if (picture) {
      event.preventDefault();
      enlarge(picture);
    } else if (target.matches(".copy")) {
      await navigator.clipboard.writeText(target.closest(".code").querySelector("pre").textContent);
      target.textContent = "Copied";
      setTimeout(() => (target.textContent = "Copy"), 1500);
    }
  });

  // A table of changes opens at the first of them, beside its row's label.
  function scrollToChange(box) {
    const cell = box.querySelector("td:has(del)") ?? box.querySelector("td:has(ins)");
    if (!cell || cell.getBoundingClientRect().right <= box.getBoundingClientRect().right) return;
    box.scrollLeft += cell.getBoundingClientRect().left - cell.parentElement.firstElementChild.getBoundingClientRect().right;
  }

  const fetched = new Set();
  function fetchFor(selector, ...names) {
    for (const name of document.querySelector(selector) ? names.filter((name) => !fetched.has(name)) : []) {
      const address = new URL(name, assets);
      const onerror = () => document.querySelectorAll(selector).forEach((box) => box.classList.add("ready"));
      fetched.add(name);
      document.head.append(name.endsWith(".js") ? make("script", { src: address, onerror }) : make("link", { rel: "stylesheet", href: address }));
    }
  }

  // Paper does not scroll, so the style sheet shrinks a long equation by its width in ems.
  function measureEquations() {
    const boxes = [...document.querySelectorAll(".equation > .maths")];
    const ems = boxes.map((box) => {
      const parts = [...box.querySelectorAll("math > *")].map((part) => part.getBoundingClientRect());
      const width = Math.max(...parts.map(({ right }) => right)) - Math.min(...parts.map(({ left }) => left));
      return width / parseFloat(getComputedStyle(box).fontSize);
    });
    boxes.forEach((box, number) => ems[number] > 0 && box.style.setProperty("--ems", ems[number] + 1));
  }
  addEventListener("beforeprint", measureEquations);

  function ready() {
    fetchFor(".scroll.many-rows", "tables.css", "tables.js");
    fetchFor(".scroll.levels", "labels.js");
    document.fonts.ready.then(measureEquations);
    document.querySelectorAll(".compared .scroll").forEach(scrollToChange);
    for (const block of navigator.clipboard ? document.querySelectorAll(".code:not(:has(.copy)) > pre") : []) {
      block.before(make("button", { type: "button", className: "copy", textContent: "Copy" }));
    }
  }
  ready();
  document.addEventListener("onrecord:page", ready);
})();
