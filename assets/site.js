// Everything here is an extra: each page works without it.
import { reveal } from "./attention.js";
import "./autoplay.js";
import { goUnanswered, isCutOff, isSwapping, load, refreshSoon, visit, whileSettling } from "./live.js";
import { addKey, begin } from "./pad.js";
import "./projector.js";
import { enqueue, goOffline, randomHex } from "./queue.js";
import { keepReceipts } from "./receipts.js";
import { enterSlip } from "./slips.js";
import { destination } from "./stepper.js";

const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
// The server told the time as the page arrived, which on a slow phone is well before this runs.
const clockOffset = Number(document.body.dataset.now) + (arrival ? performance.now() - arrival.responseStart : 0) - Date.now();
/** The ends of the clocks that this page has seen running. */
const running = new Set();

function tick() {
  for (const clock of document.querySelectorAll("time")) {
    if (clock.dataset.since) clock.textContent = `waiting ${Math.max(0, Math.floor((Date.now() + clockOffset - Number(clock.dataset.since)) / 60_000))} min`;
    if (!clock.dataset.ends) continue;
    const left = Math.round((Number(clock.dataset.ends) - Date.now() - clockOffset) / 1000);
    const [minutes, seconds] = [Math.floor(Math.abs(left) / 60), String(Math.abs(left) % 60).padStart(2, "0")];
    const long = minutes >= 2880 ? `${Math.floor(minutes / 1440)} days` : `${Math.floor(minutes / 60)} hours`;
    clock.textContent = `${left < 0 ? "Time! +" : ""}${minutes >= 180 ? long : `${minutes}:${seconds}`}`;
    clock.classList.toggle("over", left < 0);
    // A match's page has more to offer once its clock has run out.
    if (left >= 0) running.add(clock.dataset.ends);
    else if (clock.closest(".crumbs") && running.delete(clock.dataset.ends)) refreshSoon();
  }
}

/** @param {string} text */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** Brings up to date all that follows from what is typed or shown. */
function enhance() {
  tick();
  keepReceipts();
  for (const input of document.querySelectorAll("input")) {
    if ("find" in input.dataset) {
      for (const item of input.closest("details, section, main")?.querySelectorAll("[data-findable]") ?? []) {
        const text = item.getAttribute("data-findable") || item.textContent;
        item.toggleAttribute("hidden", !folded(text ?? "").includes(folded(input.value.trim())));
        if (item instanceof HTMLDetailsElement && input.value.trim().length > 2) item.open = true;
      }
    }
    if ("nonce" in input.dataset && !input.value) {
      input.value = randomHex(16);
      input.form?.requestSubmit();
    }
    if (input.type === "range" && !isSwapping() && !input.matches(":active")) input.value = input.defaultValue;
  }
  for (const select of document.querySelectorAll("select")) {
    if (select.name === "infraction" && select.form) select.required = Boolean(new FormData(select.form).get("severity"));
  }
  for (const form of document.forms) {
    const output = form.querySelector("output");
    if (output && form.dataset.total) {
      const total = [...form.querySelectorAll("select")].reduce((sum, select) => sum + Number(select.value), 0);
      output.value = `${total} of ${form.dataset.total} cards`;
    } else if (output) {
      const rows = [...(document.querySelector("table")?.rows ?? [])];
      const row = rows.find((row) => row.cells[0]?.textContent === new FormData(form).get("table"));
      output.value = row?.cells[1]?.textContent ?? "";
    }
  }
  const [log, step] = [document.querySelector(".log"), document.querySelector(".log [aria-current]")];
  if (log && step instanceof HTMLElement) log.scrollTop = step.offsetTop - log.clientHeight / 2;
}

/**
 * An entry of the table recorder.
 * @param {URLSearchParams} fields
 */
function record(fields) {
  const tapped = fields.get("line") ?? "";
  const line = tapped.startsWith("->") ? `${fields.get("attacker")} ${tapped}` : tapped;
  if (!line.endsWith("...")) return enqueue(fields.get("do") === "undo" ? "undo" : "act", line);
  // The server knows which choices the card needs. Without it, they are spelled on the pad.
  const spell = () => {
    goOffline();
    begin(line.replace(/ *-> *\.\.\.$/, ""));
  };
  void whileSettling(() => load(`?${new URLSearchParams({ line })}`, { signal: AbortSignal.timeout(5000) }, false).catch(spell));
}

/**
 * @param {HTMLFormElement} form
 * @param {URLSearchParams} fields
 */
function writeIn(form, fields) {
  const [card, kind, type, strength, words] = ["card", "kind", "type", "strength", "words"].map((name) => fields.get(name) ?? "");
  enqueue("act", `write-in ${card} -> ${kind} ${type} ${strength} -> ${words}`);
  addKey(card, kind);
  form.reset();
  form.closest("details")?.removeAttribute("open");
  // The new card heads the list below it.
  reveal(document.querySelector("#undo"));
}

// A form's answer inherits the address's anchor, which may be that of a link to another part of the page.
document.addEventListener("submit", ({ target }) => {
  const isElsewhere = target instanceof Element && !target.closest(":target") && !target.querySelector(":target");
  if (location.hash && isElsewhere) history.replaceState(null, "", location.pathname + location.search);
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || !("swap" in form.dataset || "slip" in form.dataset || isCutOff())) return;
  event.preventDefault();
  const fields = new URLSearchParams([...new FormData(form, event.submitter)].map(([name, value]) => [name, String(value)]));
  if ("slip" in form.dataset) return enterSlip(form, fields);
  // The browser's own error page would lose what was typed, and would not come back by itself.
  if (!("swap" in form.dataset)) return goUnanswered();
  if (form.id === "written") return writeIn(form, fields);
  if ("queue" in form.dataset) return record(fields);
  const action = form.getAttribute("action") ?? location.href;
  void (form.method === "post" ? visit(action, { method: "POST", body: fields }) : visit(`${action}?${fields}`, {}));
});

document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (event.target.closest("[data-print]")) print();
  const link = event.target.closest("a");
  if (link && "swap" in link.dataset) {
    event.preventDefault();
    void visit(destination(link), {});
  }
});

document.addEventListener("input", ({ target }) => {
  // A preview no longer shows what the form says.
  if (target instanceof Element && target.closest("#ruling")) document.querySelector("#preview")?.remove();
  if (target instanceof Element && target.matches("[type=range], [data-submit]")) target.closest("form")?.requestSubmit();
  else enhance();
});

// A browser cannot point at a field that is folded away.
document.addEventListener("invalid", ({ target }) => target instanceof Element && target.closest("details")?.toggleAttribute("open", true), true);

document.addEventListener("keydown", (event) => {
  const field = event.target;
  if (field instanceof HTMLInputElement && event.key === "Enter") {
    // Enter would press the form's first button, which in the recorder is a move.
    if ("find" in field.dataset) event.preventDefault();
    if (field.name === "table" && field.form && "slip" in field.form.dataset) {
      event.preventDefault();
      field.form.querySelectorAll("input").forEach((input) => input.name === "score" && input.select());
    }
  }
  if (field instanceof Element && field.matches("input, textarea, select")) return;
  const link = [...document.querySelectorAll("a")].find((link) => link.dataset.key === event.key);
  if (link && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    link.click();
  }
});

document.documentElement.classList.add("script");
for (const input of document.querySelectorAll("input")) {
  if ("zone" in input.dataset) input.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
}
for (const bracket of document.querySelectorAll(".bracket")) {
  const round = bracket.querySelector(".playing-now")?.closest(".round");
  if (round) bracket.scrollLeft = round.getBoundingClientRect().left - bracket.getBoundingClientRect().left;
}
// Whatever else keeps to the top of the screen, as a board does, keeps below the message.
const watcher = new ResizeObserver(([said]) => {
  const covers = said && getComputedStyle(said.target).position === "sticky";
  document.documentElement.style.setProperty("--said", `${covers ? said.contentRect.height : 0}px`);
});
document.querySelectorAll("#said").forEach((said) => watcher.observe(said));
document.addEventListener("swapped", enhance);
setInterval(tick, 1000);
enhance();
