// Waits for the next build, then swaps the page's body, which keeps the reader's place.
(async () => {
  let { version, style } = document.currentScript.dataset;
  for (;;) {
    try {
      const latest = await (await fetch(`/_preview?seen=${version}`)).text();
      if (latest === version) continue;
      const response = await fetch(location.href);
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      const script = page.querySelector("script[data-version]");
      const restyled = script.dataset.style !== style;
      if (restyled || page.head.childElementCount !== document.head.childElementCount) {
        return location.reload();
      }
      version = script.dataset.version;
      document.title = page.title;
      document.body.replaceWith(page.body);
      document.dispatchEvent(new Event("onrecord:page"));
    } catch {
      await new Promise((resume) => setTimeout(resume, 1000)); // the server is restarting
    }
  }
})();
