// Typing result slips. A page that reloaded would drop the keys of the next slip, and "16" could become table 6.
// So the form clears at once, slips go out in their order, and one that fails is set aside without taking the keyboard.
import { element } from "./element.js";
import { announce, refreshSoon } from "./live.js";
import { recall, store } from "./stored.js";

let sending = Promise.resolve();
let unsent = 0;

/** @param {URLSearchParams} slip */
const wording = (slip) => `${slip.get("table")?.trim()} ${slip.get("score")?.trim()}`;
const setAside = () => [...document.querySelectorAll("#unentered > p")].filter((note) => note instanceof HTMLElement);
const focusTable = () => [...document.querySelectorAll("input")].find((input) => input.name === "table")?.focus();
/** @param {string} name */
const hidden = (name) => document.querySelector(`#slip [name=${name}]`)?.getAttribute("value") ?? "";
const round = () => document.querySelector("#slip")?.getAttribute("data-round");
const hasFinished = () => Boolean(document.querySelector("#slip[data-finished]"));
const playing = () => document.querySelector("#slip")?.getAttribute("data-playing")?.split(" ").map(Number) ?? [];
const shelf = `slips ${location.pathname}`;

/**
 * @param {HTMLFormElement} form
 * @param {URLSearchParams} slip
 */
export function enterSlip(form, slip) {
  for (const input of form.querySelectorAll("input")) if (input.type !== "hidden") input.value = "";
  form.querySelector("output")?.replaceChildren();
  queue(slip);
}

/** @param {URLSearchParams} slip */
function queue(slip) {
  // To type a slip again is to insist on it, but only once its question has been shown.
  const questioned = setAside().some((note) => note.dataset.questioned === wording(slip));
  slip.set("refused", questioned ? `${slip.get("table")} ${slip.get("score")}` : "");
  focusTable();
  unsent++;
  sending = sending.then(() => send(slip)).finally(() => unsent--);
}

/** @param {URLSearchParams} slip */
async function send(slip) {
  try {
    const response = await fetch(location.href, { method: "POST", body: slip, signal: AbortSignal.timeout(15_000) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!response.ok || new URL(response.url).pathname !== location.pathname) {
      return refuse(slip, page.querySelector(".note.bad")?.textContent ?? "Reload the page, and type it again.", response.status);
    }
    for (const note of setAside()) if (note.dataset.table === slip.get("table")?.trim()) note.remove();
    announce(page.querySelector("#said .good")?.textContent ?? `Table ${slip.get("table")} is entered.`);
    refreshSoon();
  } catch {
    refuse(slip, "The server could not be reached.");
  }
}

/** @type {typeof keep} */
function refuse(slip, why, status) {
  document.querySelector("#said .good")?.remove();
  keep(slip, why, status);
}

/** @param {number} [status] */
const invitesRetry = (status) => !status || status === 409 || status >= 429;

/** A table may get its result from the players or another desk, and then a slip's advice to try again is wrong. */
function withdrawStaleAdvice() {
  for (const note of setAside()) {
    const { table, score, status } = JSON.parse(note.dataset.kept ?? "{}");
    if (invitesRetry(status) && !playing().includes(Number(table))) {
      keep(new URLSearchParams({ table, score }), "That table is not waiting for a result now. To correct one, open its match.", 422);
    }
  }
}

/**
 * @param {URLSearchParams} slip
 * @param {string} why
 * @param {number} [status] None if the server did not answer.
 */
function keep(slip, why, status) {
  const [note, table] = [element("p", "", { className: "note bad" }), slip.get("table")?.trim()];
  const kept = JSON.stringify({ round: round(), seen: slip.get("seen"), table, score: slip.get("score"), why, status });
  Object.assign(note.dataset, { table, kept, slip: wording(slip) }, status === 409 && { questioned: wording(slip) });
  note.append(element("b", `Table ${table}, “${slip.get("score")}”, is not entered.`), ` ${why} `);
  const again = element("button", "Enter it again", { onclick: () => (queue(slip), note.remove()) });
  if (invitesRetry(status)) note.append(again, " ");
  note.append(element("button", "Dismiss", { onclick: () => (note.remove(), focusTable()) }));
  for (const earlier of setAside()) if (earlier.dataset.slip === wording(slip)) earlier.remove();
  document.querySelector("#unentered")?.append(note);
}

// What is set aside outlasts a reload, for as long as its round does.
const pile = document.querySelector("#unentered");
if (pile) {
  for (const { why, status, ...slip } of recall(shelf)) {
    if (slip.round === round() && !hasFinished()) keep(new URLSearchParams({ ...slip, csrf: hidden("csrf") }), why, status);
  }
  withdrawStaleAdvice();
  const save = () => store(shelf, setAside().map((note) => JSON.parse(note.dataset.kept ?? "{}")));
  new MutationObserver(save).observe(pile, { childList: true });
  save();
  let hadFinished = hasFinished();
  document.addEventListener("swapped", () => {
    if (hasFinished() && !hadFinished) pile.replaceChildren();
    hadFinished = hasFinished();
    withdrawStaleAdvice();
  });
}

addEventListener("beforeunload", (event) => unsent > 0 && event.preventDefault());
