// Shrink each formula or table that is wider than the column, as far as stays legible.
// Returns the text of whatever still crosses the column's edges.
() => {
  const SMALLEST = 0.65;
  const column = document.body.getBoundingClientRect();
  for (const element of document.querySelectorAll("mjx-math, table")) {
    const box = element.getBoundingClientRect();
    const home = element.parentElement.closest("div, p, section, body");
    const room = column.right - home.getBoundingClientRect().left - 2;
    if (box.width > room + 2) {
      element.style.zoom = Math.max(SMALLEST, room / box.width);
    }
  }
  const clipped = [];
  for (const element of document.querySelectorAll("mjx-math, table, pre, img, p")) {
    const box = element.getBoundingClientRect();
    const right = Math.max(box.right, box.left + overflow(element));
    if (box.width && (right > column.right + 1 || box.left < column.left - 1)) {
      const chapter = element.closest("article")?.id;
      const [formula] = MathJax.startup.document.getMathItemsWithin(element.parentNode);
      clipped.push(`${chapter}: ${(formula?.math ?? element.textContent).slice(0, 120)}`);
    }
  }
  return clipped;

  function overflow(element) {
    return element.matches("pre, p") ? element.scrollWidth : 0;
  }
}
