// Draws Altair's and Plotly's charts in place of their still pictures, to fit the page and its scheme.
(() => {
  const PHONE = 520, PAPER_WIDTH = 640, FINGER = 28; // in pixels
  const dark = matchMedia("screen and (prefers-color-scheme: dark)");
  const printing = matchMedia("print");
  const make = (className) => Object.assign(document.createElement("div"), { className });
  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

  function lines(text, letters) {
    const made = [];
    for (const word of text.split(" ")) {
      if (made.length && `${made.at(-1)} ${word}`.length <= letters) made[made.length - 1] += ` ${word}`;
      else made.push(word);
    }
    return made;
  }

  // Vega

  const groupsIn = (group) => [group, ...(group.marks ?? []).filter((mark) => mark.type === "group").flatMap(groupsIn)];

  // Legends go under the chart, views that were side by side go under one another, and titles wrap.
  function stacked(spec, room) {
    for (const group of groupsIn(spec)) {
      for (const legend of group.legends ?? []) {
        Object.assign(legend, { orient: "bottom", direction: "horizontal", columns: 2, labelLimit: room / 2 - 30, gridAlign: "all" });
        legend.gradientLength = Math.min(200, room / 2);
      }
      if (group.layout && !group.marks.some((mark) => mark.from?.facet)) group.layout.columns = 1;
      for (const key of ["text", "subtitle"]) {
        if (typeof group.title?.[key] === "string") group.title[key] = lines(group.title[key], room / 9);
      }
    }
    spec.config = { ...spec.config, legend: { ...spec.config?.legend, layout: { bottom: { direction: "vertical" } } } };
    return spec;
  }

  function narrowed(given, share) {
    const spec = structuredClone(given);
    if (typeof spec.width === "number") spec.width *= share;
    for (const signal of groupsIn(spec).flatMap((group) => group.signals ?? [])) {
      if (/(^|_)(width|x_step)$|[cC]hildWidth$/.test(signal.name) && typeof signal.value === "number") signal.value *= share;
    }
    return spec;
  }

  async function drawVega(box, given, room) {
    async function embed(spec) {
      box.embedded?.finalize();
      const holder = make("");
      box.replaceChildren(holder);
      const options = { mode: "vega", actions: false, renderer: "svg", tooltip: { theme: "page" } };
      box.embedded = await vegaEmbed(holder, structuredClone(spec), options);
      for (const name of ["role", "aria-label", "aria-roledescription"]) holder.removeAttribute(name);
      return holder.querySelector("svg").width.baseVal.value;
    }
    let spec = structuredClone(given);
    if (spec.usermeta.fills) await embed({ ...(room < PHONE ? stacked(spec, room) : spec), width: room });
    else if ((await embed(spec)) > room) {
      if (room < PHONE) spec = stacked(spec, room);
      const whole = await embed(spec);
      if (whole > room) {
        const saved = 2 * (whole - (await embed(narrowed(spec, 0.5))));
        await embed(narrowed(spec, saved > 0 ? Math.max(1 - (whole - room + 1) / saved, 0.4) : 1));
      }
    }
    const svg = box.querySelector("svg");
    svg.style.minWidth = `${svg.width.baseVal.value * 0.65}px`;
    return svg;
  }

  // A finger is wider than a point, and Vega gives a line's tooltip only right on one of its corners.
  function tapVega(box, { target, clientX, clientY }) {
    const svg = box.querySelector("svg"), frame = svg.getBoundingClientRect(), scale = frame.width / svg.width.baseVal.value;
    const places = [...box.querySelectorAll(".role-mark > *")].flatMap((mark) => {
      const item = [mark.__data__].flat()[0];
      if (item?.tooltip == null) return [];
      if (/line|area|trail/.test(item.mark.marktype)) {
        return item.mark.items.map((corner) => {
          const { x, y } = new DOMPoint(corner.x, corner.y).matrixTransform(mark.getScreenCTM());
          const away = Math.hypot(x - clientX, y - clientY) / 2;
          return { mark, away: mark === target ? away / 100 : away, x: frame.x + (x - frame.x) / scale, y: frame.y + (y - frame.y) / scale };
        });
      }
      const { left, right, top, bottom } = mark.getBoundingClientRect();
      const away = Math.hypot(Math.max(left - clientX, 0, clientX - right), Math.max(top - clientY, 0, clientY - bottom));
      return { mark, away: mark === target ? -1 : away, x: clientX, y: clientY };
    });
    const [nearest] = places.filter(({ away }) => away <= FINGER).sort((one, other) => one.away - other.away);
    for (const type of nearest ? ["pointerover", "pointermove", "mousemove"] : []) {
      nearest.mark.dispatchEvent(new PointerEvent(type, { bubbles: true, clientX: nearest.x, clientY: nearest.y, pointerType: "mouse" }));
    }
  }

  const hideTooltip = () => document.querySelector("#vg-tooltip-element")?.classList.remove("visible");

  // Plotly

  const isWhite = (name) => /^(white|#fff(fff)?|rgba?\(255, ?255, ?255\b.*|rgba\(.*, ?0\))$/i.test(name ?? "white");
  const axesOf = (layout) => Object.keys(layout).filter((key) => /^[xy]axis\d*$/.test(key));

  // The colours go in the template, so that those which the author chose still win.
  function darkened(spec) {
    const [ink, rule, wash, paper] = ["ink", "rule", "wash", "paper"].map(colour);
    const isBlack = (key, value) => /color$/.test(key) && /^(black|#000(000)?|#2a3f5f|rgb\((0, ?0, ?0|36,36,36)\))$/i.test(value);
    spec = JSON.parse(JSON.stringify(spec), (key, value) => (isBlack(key, value) ? ink : value));
    const { layout } = spec, template = (layout.template ??= {}), usual = (template.layout ??= {});
    const set = (holder, key, more) => (holder[key] = { ...holder[key], ...more });
    const ruled = { gridcolor: rule, linecolor: rule, zerolinecolor: colour("muted"), backgroundcolor: wash };
    layout.paper_bgcolor = paper;
    if (isWhite(layout.plot_bgcolor)) layout.plot_bgcolor = wash;
    set(usual, "font", { color: ink });
    for (const axis of ["xaxis", "yaxis"]) set(usual, axis, ruled);
    for (const [kind, axes] of Object.entries({ scene: ["x", "y", "z"], polar: ["radial", "angular"], ternary: ["a", "b", "c"] })) {
      set(usual, kind, kind === "scene" ? {} : { bgcolor: wash });
      for (const axis of axes) set(usual[kind], `${axis}axis`, ruled);
    }
    for (const control of layout.updatemenus ?? []) set(control, "font", { color: "#8a8a84" }); // its active button stays pale
    const cells = { fill: { color: wash }, line: { color: rule } };
    set(template, "data", { table: [{ cells, header: cells }] });
    return spec;
  }

  function forPhone({ layout, data }, room) {
    layout.margin = { l: 8, r: 8, t: layout.title?.text ? 60 : 30, b: 30 };
    for (const axis of new Set(["xaxis", "yaxis", ...axesOf(layout)])) layout[axis] = { ...layout[axis], automargin: true };
    if (data.some((trace) => /polar|ternary|parc/.test(trace.type))) Object.assign(layout.margin, { l: 40, r: 40, t: 60 });
    if (layout.annotations?.some((note) => note.textangle === 90)) layout.margin.r = 24;
    const under = { orientation: "h", x: 0, xanchor: "left", y: 0, yanchor: "bottom", yref: "container" };
    if (!layout.sliders) layout.legend = { ...layout.legend, ...under, title: { ...layout.legend?.title, side: "top" } };
    if (layout.coloraxis) layout.coloraxis.colorbar = { ...layout.coloraxis.colorbar, thickness: 12, title: { ...layout.coloraxis.colorbar?.title, side: "right" } };
    if (layout.title?.text && !layout.title.text.includes("<")) {
      const title = lines(layout.title.text, room / 8.5);
      layout.title = { ...layout.title, text: title.join("<br>"), font: { ...layout.title.font, size: 15 } };
      layout.margin.t += 20 * (title.length - 1);
    }
  }

  async function drawPlotly(box, given, room, isPrinted) {
    let spec = structuredClone(given);
    const ground = spec.layout.paper_bgcolor ?? spec.layout.template?.layout?.paper_bgcolor;
    if (dark.matches && !isPrinted && isWhite(ground) && isWhite(spec.layout.plot_bgcolor)) spec = darkened(spec);
    else if (isWhite(ground) && !dark.matches) spec.layout.paper_bgcolor = isPrinted ? "#fff" : colour("paper");
    spec.layout.width = Math.min(spec.layout.width ?? room, room);
    spec.layout.height ??= 450;
    if (room < PHONE) forPhone(spec, room);
    const config = { displaylogo: false, showSendToCloud: false, modeBarButtonsToRemove: ["sendChartToCloud", "sendDataToCloud", "editInChartStudio"] };
    await Plotly.newPlot(box, { ...spec, config });
    return box.querySelector("svg");
  }

  // After a tap, the browser sends a mouse's events. Plotly would clear the tooltip on their click.
  function tapPlotly(box, { clientX, clientY }) {
    setTimeout(() => {
      const target = document.elementFromPoint(clientX, clientY);
      for (const type of ["mouseover", "mousemove"]) target?.dispatchEvent(new MouseEvent(type, { bubbles: true, clientX, clientY }));
    }, 60);
  }

  // Both

  const LIBRARIES = { vega: [drawVega, tapVega], plotly: [drawPlotly, tapPlotly] };

  // A wheel and a finger are the page's. With Ctrl, or by pinching a trackpad, the wheel zooms the chart.
  function leaveScrolling(box, tap) {
    const keep = (type, isPages) => box.addEventListener(type, (event) => isPages(event) && event.stopPropagation(), { capture: true, passive: true });
    keep("wheel", (event) => !event.ctrlKey && !event.metaKey);
    for (const type of ["touchstart", "touchmove", "touchend"]) keep(type, () => true);
    let isFinger = false;
    box.addEventListener("pointerdown", (event) => (isFinger = event.pointerType === "touch"), true);
    for (const type of ["pointerdown", "pointermove", "pointerout"]) keep(type, (event) => event.pointerType === "touch");
    box.addEventListener("mouseup", (event) => isFinger && tap(box, event), true);
    box.addEventListener("mousedown", (event) => isFinger && event.target.matches(".nsewdrag") && event.stopPropagation(), true);
  }

  async function start(link) {
    const figure = link.parentElement, still = figure.querySelector(":scope > svg");
    const [draw, tap] = LIBRARIES[link.dataset.library];
    const box = make(`live ${link.dataset.library}`);
    box.classList.toggle("themed", still.classList.contains("themed"));
    figure.prepend(box);
    leaveScrolling(box, tap);
    let spec, drawnFor, latest = Promise.resolve();
    async function redraw(isPrinted = printing.matches) {
      const room = isPrinted ? PAPER_WIDTH : figure.clientWidth;
      const state = draw === drawVega ? `${room}` : `${room} ${dark.matches} ${isPrinted}`;
      if (!room || state === drawnFor || (isPrinted && draw === drawVega)) return;
      drawnFor = state;
      const svg = await draw(box, spec, room, isPrinted);
      svg.setAttribute("role", "img");
      svg.setAttribute("aria-label", still.getAttribute("aria-label"));
      box.classList.add("drawn");
    }
    const queue = () => (latest = latest.then(() => redraw()));
    try {
      spec = await (await fetch(link.href)).json();
      await queue();
    } catch (error) {
      box.hidden = true; // and the still picture stays
      throw error;
    }
    new ResizeObserver(queue).observe(figure);
    for (const query of [dark, printing]) query.addEventListener("change", queue);
    addEventListener("beforeprint", () => redraw(true));
    addEventListener("afterprint", queue);
  }

  const ready = () => document.querySelectorAll(".chart:not(:has(.live)) > [data-library]:not([data-own])").forEach(start);
  ready();
  document.addEventListener("onrecord:page", ready);
  document.addEventListener("touchstart", hideTooltip, { capture: true, passive: true });
})();
