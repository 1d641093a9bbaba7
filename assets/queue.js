// The table recorder's entries wait here until the server has them. Each has its own key, so none is recorded twice.
import { element } from "./element.js";
import { complain, load, whileSettling } from "./live.js";
import { recall, store } from "./stored.js";

/**
 * @typedef {object} Entry
 * @property {string} path The recorder that it was made in.
 * @property {string} key
 * @property {string} do
 * @property {string} line
 * @property {string} version The board that it was made on, or empty if it follows `after`.
 * @property {string} after The key of the entry before it.
 * @property {boolean} [tried] It may have reached the server.
 * @property {boolean} [waited]
 * @property {string} [refusal]
 * @property {boolean} [unsure] The refusal leaves open whether an earlier try was recorded.
 */

const panel = document.querySelector("section#pending");
const name = `queue ${panel?.getAttribute("data-match")} ${panel?.getAttribute("data-person")}`;
export const entries = () => /** @type {Entry[]} */ (recall(name));
/** @param {string} selector */
const field = (selector) => document.querySelector(selector)?.getAttribute("value") ?? "";
const boardVersion = () => field("#moves [name=version]");

/** The last entry that was recorded, while the board on the page is from before it. */
let unseen = "";
let sending = false;
let unreachable = false;

/** @param {number} bytes */
export const randomHex = (bytes) => [...crypto.getRandomValues(new Uint8Array(bytes))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * @param {string} deed
 * @param {string} line
 */
export function enqueue(deed, line) {
  const queue = entries();
  const last = queue.at(-1);
  if (deed === "undo" && last?.do === "act" && (!last.tried || last.refusal)) {
    queue.pop();
  } else {
    const after = last?.key ?? unseen;
    queue.push({ path: location.pathname, key: randomHex(16), do: deed, line, version: after ? "" : boardVersion(), after });
  }
  store(name, queue);
  document.querySelector("#said")?.replaceChildren();
  if (unreachable) clearTyped();
  show();
  void (unreachable ? flush() : whileSettling(flush));
}

/** With no fresh page to empty its box, a line that waits would be queued again by the next Enter. */
function clearTyped() {
  const line = entries().at(-1)?.line;
  for (const input of document.querySelectorAll("input")) if (input.name === "line" && input.type === "text" && input.value === line) input.value = "";
}

/** For a tap that needed the server and did not reach it. */
export function goOffline() {
  unreachable = true;
  show();
}

/**
 * Another tab may have changed the queue meanwhile, so it is read afresh.
 * @param {Entry} entry
 * @param {Partial<Entry> | null} change Null takes it out.
 */
function update(entry, change) {
  store(name, entries().flatMap((other) => (other.key !== entry.key ? [other] : change ? [{ ...other, ...change }] : [])));
}

/** @param {Entry} entry */
async function send(entry) {
  update(entry, { tried: true });
  const { key, line, version, after } = entry;
  const body = new URLSearchParams({ csrf: field("[name=csrf]"), do: entry.do, key, line, version, after });
  const response = await fetch(entry.path, { method: "POST", body, signal: AbortSignal.timeout(5000) });
  if (response.status >= 500 || response.status === 429) throw new Error("the server is down");
  const answer = await response.json().catch(() => ({ detail: "Sign in again, then try it again." }));
  if (response.ok && answer.hash) {
    unseen = key;
    update(entry, null);
  } else if (!entry.waited && entries().length === 1) {
    update(entry, null);
    complain(answer.rule ? `${answer.detail} (${answer.rule})` : answer.detail);
  } else {
    // Only the server's own verdict on the command shows that an earlier try was not recorded.
    update(entry, { refusal: answer.detail, unsure: ![409, 422].includes(response.status) });
  }
}

async function flush() {
  const due = () => entries().slice(0, 1).find((entry) => !entry.refusal);
  if (sending || !panel || !(due() || unseen || unreachable)) return;
  sending = true;
  try {
    for (let entry = due(); entry; entry = due()) await send(entry);
    history.replaceState(null, "", location.pathname);
    await load(location.pathname, { signal: AbortSignal.timeout(5000) }, true);
    [unseen, unreachable] = ["", false];
  } catch {
    if (!unreachable) clearTyped();
    unreachable = true;
    store(name, entries().map((entry) => ({ ...entry, waited: true })));
  }
  sending = false;
  show();
}

/**
 * Sends what is left as made on the board that is now shown.
 * @param {Entry[]} queue
 */
function resend(queue) {
  const keys = queue.map(() => randomHex(16));
  const anew = (/** @type {Entry} */ { path, line, do: deed }, /** @type {number} */ index) => ({
    path, line, do: deed, key: keys[index], version: index ? "" : boardVersion(), after: keys[index - 1] ?? "", waited: true,
  });
  store(name, queue.map(anew));
  show();
  void flush();
}

/**
 * An entry that may be in the record already keeps its key, so that it cannot go in twice.
 * @param {Entry[]} queue
 */
function tryAgain(queue) {
  if (!queue[0].unsure) return resend(queue);
  update(queue[0], { refusal: undefined });
  void flush();
}

function show() {
  const queue = entries();
  const refusal = queue[0]?.refusal;
  document.documentElement.classList.toggle("offline", unreachable);
  document.documentElement.classList.toggle("refused", Boolean(refusal));
  document.dispatchEvent(new Event("queued"));
  const wasSaying = panel?.hasAttribute("hidden") ? "" : panel?.firstChild?.textContent;
  panel?.toggleAttribute("hidden", !unreachable && !refusal);
  const list = element("ol", "");
  list.append(...queue.map((entry) => element("li", `${entry.line || "Undo"}${entry.refusal ? ` ✗ ${entry.refusal}` : ""}`)));
  const waiting = "No network. Go on recording: these lines wait on this phone, and the board catches up when they are sent.";
  const buttons = element("p", "", { className: "actions" });
  if (refusal && queue[0].path === location.pathname) {
    buttons.append(element("button", "Try it again", { onclick: () => tryAgain(queue) }));
    if (queue.length > 1) buttons.append(element("button", "Drop it, and send the rest", { onclick: () => resend(queue.slice(1)) }));
  }
  if (refusal) buttons.append(element("button", queue.length > 1 ? "Drop them all" : "Drop it", { onclick: () => resend([]) }));
  const heading = element("b", refusal ? "This line was refused. It and those behind it are not recorded." : waiting);
  const fresh = [heading, list, buttons];
  if (panel?.textContent !== fresh.map((part) => part.textContent).join("")) panel?.replaceChildren(...fresh);
  if (!refusal) list.scrollTop = list.scrollHeight;
  // The buttons have just changed under the player's thumb, and only this says why.
  if (wasSaying !== heading.textContent) panel?.scrollIntoView({ block: "nearest" });
}

show();
void flush();
addEventListener("online", flush);
setInterval(flush, 2000);
