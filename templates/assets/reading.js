// Enlarges a figure or an image, and gives each block of code a button that copies it.
(() => {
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

  function ready() {
    for (const block of navigator.clipboard ? document.querySelectorAll(".code:not(:has(.copy)) > pre") : []) {
      block.before(make("button", { type: "button", className: "copy", textContent: "Copy" }));
    }
  }
  ready();
  document.addEventListener("onrecord:page", ready);
})();
