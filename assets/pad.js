// Spelling lines of notation with no server. The keys say what they begin or add, so nearly all of this knows no game.
import { element } from "./element.js";
import { enqueue } from "./queue.js";

let begun = "";
let wantsOne = false;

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

export function passTurn() {
  const seat = select("pad-seat");
  if (seat) seat.selectedIndex = (seat.selectedIndex + 1) % seat.length;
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
  if (wants === "turn") passTurn();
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

// A fresh board knows whose turn it is.
document.addEventListener("swapped", () => {
  for (const option of select("pad-seat")?.options ?? []) option.selected = option.defaultSelected;
});
