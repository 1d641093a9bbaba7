// Playing a replay by itself, an action at a time, until its end or until the viewer steps in.
import { visit } from "./live.js";

const PAUSE = 1100;
/** Changes whenever play starts or stops, so that an earlier run ends. */
let run = 0;
let playing = false;

/** @param {string} key */
const stepLink = (key) => document.querySelector(`#stepper [data-key=${key}]`)?.getAttribute("href") ?? "";
const atEnd = () => [...document.querySelectorAll("input")].some((input) => input.type === "range" && input.defaultValue === input.max);

function show() {
  const button = document.querySelector("#autoplay");
  if (button) button.textContent = playing ? "Pause" : "Play";
}

/** @param {boolean} on */
async function play(on) {
  const own = ++run;
  playing = on;
  show();
  if (on && atEnd()) await visit(stepLink("Home"), {});
  while (on && own === run && !atEnd()) {
    await visit(stepLink("ArrowRight"), {});
    await new Promise((resume) => setTimeout(resume, PAUSE));
  }
  if (own === run) playing = false;
  show();
}

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  if (target.closest("#autoplay")) void play(!playing);
  else if (target.closest("a")) void play(false);
});
document.addEventListener("input", () => void play(false));
document.addEventListener("swapped", show);
if (document.querySelector("#autoplay") && new URLSearchParams(location.search).has("autoplay")) void play(true);
