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
  const head = fetch(location.href).then(parse).then(fixed);
  const isAtEnd = () => scrollY + innerHeight >= document.documentElement.scrollHeight - 2;

  async function parse(response) {
    return new DOMParser().parseFromString(await response.text(), "text/html");
  }

  function restore() {
    const faults = document.getElementById("_faults");
    if (faults && sessionStorage.getItem("onrecord closed")) faults.open = false;
    if (place !== null) scrollTo(0, place);
  }

  async function update(latest) {
    if (latest === version) return;
    const page = await parse(await fetch(location.href));
    const now = page.querySelector("script[data-version]").dataset;
    // A page that is too short for now does not lose the place.
    if (place === null || !(isAtEnd() && scrollY < place)) place = scrollY;
    if (now.files !== dataset.files || fixed(page) !== (await head)) {
      sessionStorage.setItem(PLACE, place);
      history.scrollRestoration = "manual";
      location.reload();
      return new Promise(() => {});
    }
    const folds = [...document.querySelectorAll("main details")].map((each) => each.open);
    page.querySelectorAll("main details").forEach((each, n) => (each.open = folds[n] ?? each.open));
    ({ version } = now);
    document.title = page.title;
    document.body.replaceWith(page.body);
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
