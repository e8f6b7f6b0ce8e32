// Finds the pages that have every word asked for. MiniSearch scores them, and whole phrases and
// whole words come first. onrecord/publish/search.py describes the index.
(() => {
  const AROUND = 110, MOST = 30, WITH_EXCERPTS = 8;
  const WORD = /[\u3040-\u30ff\u3400-\u9fff]|(?:(?![\u3040-\u9fff])[\p{L}\p{N}_]|(?<=[\p{L}\p{N}])-(?=[\p{L}\p{N}])|(?<=\d)\.(?=\d))+/gu;
  const [query, count, list] = ["_query", "_count", "_found"].map((id) => document.getElementById(id));
  const fetched = new Map();
  let latest;

  const words = (text) =>
    text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]|(?<=\d),(?=\d{3}(?!\d))/g, "").match(WORD) ?? [];
  const placesOf = (steps, place = 0) => steps.map((step) => (place += step));
  const make = (tag, more) => Object.assign(document.createElement(tag), more);

  function load(name, as = "json") {
    if (!fetched.has(name)) fetched.set(name, fetch(name).then((response) => response[as]()));
    return fetched.get(name);
  }

  async function find(asked) {
    const { parts, pages } = await load("index.json");
    const partOf = ([first, second = " "]) => (first.codePointAt(0) * 31 + second.codePointAt(0)) % parts;
    const loaded = await Promise.all(asked.map((word) => load(`${partOf(word)}.json`)));
    const index = new MiniSearch({ fields: ["title", "text"], tokenize: (text) => text.split(" ") });
    const standing = pages.map((_, id) => {
      const own = { id, title: "", text: "" };
      asked.forEach((word, n) => {
        for (const found in loaded[n][id]) {
          if (found !== word && !(word[1] && found.startsWith(word))) continue;
          for (const place of placesOf(loaded[n][id][found].slice(0, 6))) own[place < 0 ? "title" : "text"] += ` ${found}`;
        }
      });
      if (own.title || own.text) index.add(own);
      if (!asked.every((word, n) => Object.hasOwn(loaded[n][id], word))) return 0;
      const whole = asked.map((word, n) => placesOf(loaded[n][id][word]));
      return 1 + whole[0].some((start) => whole.every((places, n) => places.includes(start + n)));
    });
    return index
      .search(asked.join(" "), { prefix: true, combineWith: "AND", boost: { title: 3 }, bm25: { k: 1.2, b: 0, d: 0.5 } })
      .sort((a, b) => standing[b.id] - standing[a.id] || b.score - a.score)
      .map(({ id }) => pages[id]);
  }

  async function excerpt(address, asked) {
    const main = new DOMParser().parseFromString(await load(`../${address}`, "text"), "text/html").querySelector("main");
    main.querySelectorAll("nav, .byline, svg").forEach((each) => each.remove());
    const text = main.textContent.replace(/\s+/g, " ");
    const loose = asked.map((word) => [...word].map((each) => each.replace(".", "\\.")).join(",?"));
    const edge = "(?<![\\p{L}\\p{N}.])";
    const patterns = [loose.join("\\W+") + "\\b", ...loose].map((each) => new RegExp(edge + each, "iu"));
    const { index = 0, 0: found = "" } = patterns.map((each) => each.exec(text)).find(Boolean) ?? {};
    const end = index + found.length;
    return [
      text.slice(Math.max(0, index - AROUND), index).replace(index > AROUND ? /^\S*/ : /$^/, index > AROUND ? "…" : ""),
      make("mark", { textContent: found }),
      text.slice(end, end + AROUND).replace(/\S*$/, "…"),
    ];
  }

  function result([address, title], position, asked) {
    const [item, heading, words] = ["li", "h2", "p"].map((tag) => make(tag));
    heading.append(make("a", { href: `../${address}`, textContent: title }));
    item.append(heading, words);
    if (position < WITH_EXCERPTS) setTimeout(async () => item.isConnected && words.append(...(await excerpt(address, asked))), 150);
    return item;
  }

  async function search() {
    const asked = (latest = words(query.value));
    history.replaceState(null, "", query.value ? `?q=${encodeURIComponent(query.value)}` : "./");
    try {
      const found = asked.length ? await find(asked) : [];
      if (asked !== latest) return;
      count.textContent = asked.length ? `${found.length} ${found.length === 1 ? "page" : "pages"} found` : "";
      list.replaceChildren(...found.slice(0, MOST).map((page, position) => result(page, position, asked)));
    } catch {
      fetched.clear();
      count.textContent = "The index could not be loaded.";
    }
  }

  load("index.json");
  query.addEventListener("input", search);
  query.value = new URLSearchParams(location.search).get("q") ?? query.value;
  if (query.value) search();
})();
