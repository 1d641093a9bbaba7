// Spelling lines of notation with no server. The keys say what they begin or add, so nearly all of this knows no game.
import { element } from "./element.js";
import { enqueue, entries } from "./queue.js";

let begun = "";
let wantsOne = false;
/** Whose turn it was when "Who acts" was last set. A choice made by hand stands until that changes. */
let turn = -1;

/**
 * @param {string} line Empty for none.
 * @param {boolean} [one] The next choice finishes it.
 */
export function begin(line, one = false) {
  [begun, wantsOne] = [line, one];
  const shown = document.querySelector("#pad-line");
  shown?.toggleAttribute("hidden", !line);
  shown?.querySelector("span")?.replaceChildren(`${line} → …`);
  document.documentElement.classList.toggle("spelling", Boolean(line));
}

/** @param {string} id */
const select = (id) => /** @type {HTMLSelectElement | null} */ (document.getElementById(id));

const lastSent = () => document.getElementById("pad")?.dataset.lastSent ?? "";

/** Greys the cards that are played once, from the board and the lines that wait. */
function followSpent() {
  /** @type {string[]} */
  const waiting = [];
  let undone = 0;
  for (const entry of entries()) {
    if (entry.do !== "undo") waiting.push(entry.line.trim().toLowerCase());
    else if (waiting.pop() === undefined) undone += 1;
  }
  for (const key of /** @type {NodeListOf<HTMLButtonElement>} */ (document.querySelectorAll("#pad [data-spent]"))) {
    const { start = "", spent } = key.dataset;
    // Only the last line sent is known here, so a second undo may have given back any card.
    const isBack = undone > 1 || (undone === 1 && start === lastSent());
    const index = waiting.indexOf(start.toLowerCase());
    if (index >= 0) waiting.splice(index, 1);
    key.disabled = index >= 0 || (spent === "true" && !isBack);
  }
}

/** Sets "Who acts" from the board and the lines that wait. */
function followTurn() {
  const seat = select("pad-seat");
  if (!seat) return;
  const seats = [...seat.options];
  const endedBy = (/** @type {string} */ line) => seats.findIndex(({ value }) => line.trim().toLowerCase() === `${value} end`.toLowerCase());
  const ends = [endedBy(lastSent())];
  let now = seats.findIndex((option) => option.defaultSelected);
  for (const entry of entries()) {
    const ended = entry.do === "undo" ? (ends.pop() ?? -1) : endedBy(entry.line);
    if (entry.do !== "undo") ends.push(ended);
    if (ended >= 0) now = entry.do === "undo" ? ended : (ended + 1) % seats.length;
  }
  if (now !== turn) seat.selectedIndex = turn = now;
}

/**
 * A key for a card that has just been written in, until the server can send one.
 * @param {string} card
 * @param {string} kind
 */
export function addKey(card, kind) {
  const key = element("button", card);
  const start = kind === "Land" ? `land ${card}` : kind.endsWith("creature") ? `{seat} summon ${card}{cost}` : `{seat} play ${card}`;
  Object.assign(key.dataset, { start, wants: "none", choice: card, findable: "" });
  document.querySelector("#pad section:last-child small")?.after(key);
}

/** @param {string} line */
function finish(line) {
  begin("");
  enqueue("act", line);
}

/** @param {DOMStringMap} key */
function press({ pad, start, wants, choice }) {
  const [seat, cost] = [select("pad-seat"), select("pad-cost")];
  if (pad) return pad === "send" ? finish(begun) : begin("");
  if (begun && choice) return wantsOne ? finish(`${begun} -> ${choice}`) : begin(`${begun} -> ${choice}`);
  if (!start) return;
  const line = start.replace("{cost}", cost?.value ?? "").replaceAll("{seat}", seat?.value ?? "");
  if (cost) cost.value = "";
  if (wants === "one" || wants === "some") begin(line, wants === "one");
  else finish(line);
}

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement) || !target.closest("#pad")) return;
  press(target.dataset);
  for (const input of document.querySelectorAll("#pad input")) {
    Object.assign(input, { value: "" }).dispatchEvent(new Event("input", { bubbles: true }));
  }
});

function followQueue() {
  followTurn();
  followSpent();
}

document.addEventListener("queued", followQueue);
document.addEventListener("swapped", () => {
  turn = -1;
  followQueue();
});
followQueue();
