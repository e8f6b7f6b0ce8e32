// Waits for the next build, then brings the page up to date and keeps the reader's place.
(() => {
  const { dataset } = document.currentScript;
  const PLACE = `onrecord ${location.pathname}`;
  const channel = new BroadcastChannel("onrecord");
  let { version } = dataset;
  let place = JSON.parse(sessionStorage.getItem(PLACE));
  let updating = Promise.resolve();

  // What a swap of the body would not bring up to date.
  const fixed = (page) =>
    [...page.head.querySelectorAll(':not(title, meta, [type$=json], [id])')].map((each) => each.outerHTML).join();
  // The page as the server last sent it, which scripts have not touched.
  let sent = fetch(location.href).then(parse);
  const isAtEnd = () => scrollY + innerHeight >= document.documentElement.scrollHeight - 2;

  async function parse(response) {
    return new DOMParser().parseFromString(await response.text(), "text/html");
  }

  // Replaces only what differs, so that the browser need not lay out a long note again.
  function patch(live, was, now) {
    if (was.isEqualNode(now)) return;
    const [lives, olds, news] = [live, was, now].map((each) => [...each.childNodes]);
    const isAlike = was.cloneNode().isEqualNode(now.cloneNode()) && live.nodeName === was.nodeName;
    if (!isAlike || lives.length !== olds.length) return live.replaceWith(now.cloneNode(true));
    if (olds.length === news.length) return lives.forEach((each, n) => patch(each, olds[n], news[n]));
    while (olds.length && news.length && olds[0].isEqualNode(news[0])) [lives, olds, news].forEach((each) => each.shift());
    let next = null;
    while (olds.length && news.length && olds.at(-1).isEqualNode(news.at(-1))) [next] = [lives, olds, news].map((each) => each.pop());
    lives.forEach((each) => each.remove());
    news.forEach((each) => live.insertBefore(each.cloneNode(true), next));
  }

  function restore() {
    const faults = document.getElementById("_faults");
    if (faults && sessionStorage.getItem("onrecord closed")) faults.open = false;
    if (place !== null) scrollTo(0, place);
  }

  async function update(latest) {
    if (latest === version) return;
    const page = await parse(await fetch(location.href));
    const before = await sent;
    const now = page.querySelector("script[data-version]").dataset;
    // A page that is too short for now does not lose the place.
    if (place === null || !(isAtEnd() && scrollY < place)) place = scrollY;
    if (now.files !== dataset.files || fixed(page) !== fixed(before)) {
      sessionStorage.setItem(PLACE, place);
      history.scrollRestoration = "manual";
      location.reload();
      return new Promise(() => {});
    }
    const folds = [...document.querySelectorAll("main details")].map((each) => each.open);
    const isAsSent = before.querySelector("script[data-version]").dataset.version === version;
    // Scripts have been at work all over a page that shows its numbers or draws a chart.
    const canPatch = isAsSent && !document.querySelector(".revealed, [data-library]");
    canPatch ? patch(document.body, before.body, page.body) : document.body.replaceWith(page.body.cloneNode(true));
    document.querySelectorAll("main details").forEach((each, n) => (each.open = folds[n] ?? each.open));
    ({ version } = now);
    document.title = page.title;
    sent = page;
    document.dispatchEvent(new Event("onrecord:page"));
    restore();
  }

  const tell = (latest) => (updating = updating.then(() => update(latest)).catch(() => {}));

  async function listen() {
    for (let seen = ""; ; ) {
      try {
        seen = await (await fetch(`/_preview?seen=${seen}`)).text();
        channel.postMessage(seen);
        tell(seen);
      } catch {
        await new Promise((resume) => setTimeout(resume, 1000)); // the server is restarting
      }
    }
  }

  document.addEventListener("click", ({ target }) => {
    if (target.matches("#_faults > summary")) sessionStorage.setItem("onrecord closed", target.parentElement.open ? "yes" : "");
  });
  restore();
  addEventListener("load", () => {
    restore();
    sessionStorage.removeItem(PLACE);
    history.scrollRestoration = "auto";
    // A browser makes only six connections to one server, so one tab listens for all.
    channel.onmessage = ({ data }) => tell(data);
    fetch("/_preview").then((response) => response.text()).then(tell);
    navigator.locks ? navigator.locks.request("onrecord", listen) : listen();
  });
})();
