// Keeps every level of a table's row labels in view while it scrolls. reading.js loads this only for a page that has such a table.
(() => {
  const MOST = 0.6; // of the box's width. Labels that are wider are wrapped

  // For each row, its cells with the columns in which they start.
  function placesOf(table) {
    const taken = []; // by column, the row at which the cell above ends
    return [...table.rows].map((row, number) => {
      let column = 0;
      return [...row.cells].map((cell) => {
        while (taken[column] > number) column++;
        const start = column;
        for (; column < start + cell.colSpan; column++) taken[column] = number + cell.rowSpan;
        return [cell, start];
      });
    });
  }

  function keepInView(box) {
    const table = box.querySelector("table");
    const rows = placesOf(table);
    const firstValues = rows.filter(([[cell] = []]) => cell?.parentElement.parentElement.matches("tbody") && cell.parentElement.cells.length > 1);
    const starts = firstValues.map((cells) => cells.find(([cell]) => cell.matches("td:not(:empty)"))?.[1] ?? Infinity);
    const fewest = starts.reduce((least, start) => Math.min(least, start), Infinity);
    const count = Math.max(1, Number.isFinite(fewest) ? fewest : 1);
    const samples = []; // a cell of each level, to measure it by
    for (const [cell, column] of rows.flat()) {
      if (column + cell.colSpan > count) continue;
      cell.classList.add("stuck");
      cell.style.left = `var(--level-${column}, 0)`;
      if (cell.colSpan === 1) samples[column] ??= cell;
    }
    const widths = () => Array.from(samples, (cell) => cell?.getBoundingClientRect().width ?? 0);
    const total = () => widths().reduce((sum, width) => sum + width, 0);
    let boxWidth;
    const measure = () => {
      if (boxWidth !== (boxWidth = box.clientWidth)) {
        box.classList.remove("narrow-labels");
        box.style.setProperty("--label", `${(MOST * boxWidth) / count}px`);
        box.classList.toggle("narrow-labels", box.scrollWidth > boxWidth && total() > MOST * boxWidth);
      }
      let left = 0;
      widths().forEach((width, level) => {
        box.style.setProperty(`--level-${level}`, `${left}px`);
        left += width;
      });
    };
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    [box, ...samples.filter(Boolean)].forEach((element) => observer.observe(element));
    box.classList.add("measured");
    measure();
  }

  const ready = () => document.querySelectorAll(".scroll.levels:not(.measured, [data-own])").forEach(keepInView);
  ready();
  document.addEventListener("onrecord:page", ready);
})();
