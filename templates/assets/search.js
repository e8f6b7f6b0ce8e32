// Finds the notes that have every word asked for. The index is fetched at the first keystroke.
(() => {
  const AROUND = 110;
  const MOST = 50;
  let index;

  // One character for one, so that a place in the folded text is the same place in the original.
  const fold = (text) =>
    text.replace(/[^ -@[-~]/g, (each) => ({ "−": "-", "’": "'" })[each] ?? each.normalize("NFD").toLowerCase()[0]);

  const load = async () => {
    const pages = await (await fetch("index.json")).json();
    return pages.map((page) => ({ ...page, inTitle: fold(page.title), inText: fold(page.text) }));
  };

  function score(page, words) {
    const counts = words.map((word) => page.inText.split(word).length - 1 + 20 * page.inTitle.includes(word));
    return counts.includes(0) ? 0 : counts.reduce((sum, count) => sum + Math.log1p(count), 0);
  }

  function result(page, words) {
    const [item, heading, link, excerpt, mark] = ["li", "h2", "a", "p", "mark"].map((tag) => document.createElement(tag));
    Object.assign(link, { href: `../${encodeURI(page.address)}`, textContent: page.title });
    const word = words.find((each) => page.inText.includes(each)) ?? "";
    const start = page.inText.indexOf(word);
    const end = start + word.length;
    mark.textContent = page.text.slice(start, end);
    const before = page.text.slice(Math.max(0, start - AROUND), start);
    const after = page.text.slice(end, end + AROUND);
    excerpt.append(
      start > AROUND ? before.replace(/^\S*/, "…") : before,
      mark,
      end + AROUND < page.text.length ? after.replace(/\S*$/, "…") : after,
    );
    heading.append(link);
    item.append(heading, excerpt);
    return item;
  }

  async function search() {
    const [query, count, list] = ["_query", "_count", "_found"].map((id) => document.getElementById(id));
    try {
      const pages = await (index ??= load());
      const words = fold(query.value).split(/\s+/).filter(Boolean);
      const found = pages.map((page) => [score(page, words), page]).filter(([points]) => points);
      found.sort((a, b) => b[0] - a[0]);
      count.textContent = words.length ? `${found.length} ${found.length === 1 ? "page" : "pages"} found` : "";
      list.replaceChildren(...found.slice(0, MOST).map(([, page]) => result(page, words)));
    } catch {
      index = undefined;
      count.textContent = "The index could not be loaded.";
    }
  }

  document.addEventListener("input", search);
  const asked = new URLSearchParams(location.search).get("q");
  if (asked) {
    document.getElementById("_query").value = asked;
    search();
  }
})();
