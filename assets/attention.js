// A phone is often scrolled away from what has just come up, so whatever is newly marked `data-attend` is brought into view.

/**
 * Scrolls no further than it must, and keeps clear of a board that sticks to the top.
 * @param {Element | null} element
 */
export function reveal(element) {
  if (!(element instanceof HTMLElement)) return;
  const board = element.closest("#controls") && document.querySelector(".table-top");
  const covered = board && getComputedStyle(board).position === "sticky" ? board.clientHeight : 0;
  element.style.scrollMarginTop = `calc(var(--said, 0px) + ${covered}px)`;
  element.scrollIntoView({ block: "nearest" });
}

const marked = () => new Map([...document.querySelectorAll("[data-attend]")].map((element) => [element.getAttribute("data-attend"), element]));
let seen = new Set(marked().keys());

document.addEventListener("swapped", () => {
  const now = marked();
  // The highest comes last, so that it is the one to stay in view.
  for (const [matter, element] of [...now].reverse()) {
    if (seen.has(matter)) continue;
    reveal(element);
    if (element.matches(".prompt")) reveal(document.querySelector(".target"));
  }
  seen = new Set(now.keys());
});
