// Draws Altair's and Plotly's charts in place of their still pictures.
(() => {
  const DRAW = {
    vega: (box, spec) => vegaEmbed(box, spec, { actions: false, renderer: "svg" }),
    plotly: (box, { data, layout, frames }) =>
      Plotly.newPlot(box, { data, layout, frames, config: { responsive: true, displaylogo: false } }),
  };

  async function draw(link) {
    const box = Object.assign(document.createElement("div"), { className: "live" });
    link.parentElement.prepend(box);
    await DRAW[link.dataset.library](box, await (await fetch(link.href)).json());
    box.classList.add("drawn");
  }

  const ready = () => document.querySelectorAll(".chart:not(:has(.live)) > [data-library]:not([data-own])").forEach(draw);
  ready();
  document.addEventListener("onrecord:page", ready);
})();
