// Swapping in fresh pages: after a tap, and whenever the server says that something has changed.
import { element } from "./element.js";
import { morph } from "./morph.js";

let latestLoad = 0;
let userLoads = 0;
let refreshOwed = false;
let refreshing = false;
let failedRefreshes = 0;
let saidAt = Date.now();

export const isCutOff = () => failedRefreshes > 0;
export const isSwapping = () => userLoads > 1;

/** @param {Document} page */
const isSignedIn = (page) => page.querySelector(".top .me[href='/account']") !== null;

/**
 * Fetches a page and shows it in place of this one. A refresh leaves the address and the message alone.
 * @param {string} url
 * @param {RequestInit} init
 * @param {boolean} isRefresh
 */
export async function load(url, init, isRefresh) {
  const ticket = ++latestLoad;
  const headers = new Headers(isRefresh ? { "Landledger-Refresh": "1" } : {});
  const response = await fetch(url, { signal: AbortSignal.timeout(15_000), headers, ...init });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (response.status >= 502) throw new Error("the server is down");
  failedRefreshes = 0;
  document.querySelector("#unreachable")?.remove();
  const unanswered = document.querySelector("#unanswered");
  unanswered?.replaceWith(element("p", "Connected again. If your last tap does not show, make it again.", { className: "note good" }));
  if (unanswered) saidAt = Date.now();
  if (ticket !== latestLoad) return;
  // A viewer who has lost their log-in or the right to this page is told so, and not left with one that misleads.
  const isShutOut = [401, 403, 404].includes(response.status) || (response.ok && isSignedIn(document) && !isSignedIn(page));
  if (isRefresh && !showsAnswer && isShutOut) return location.replace(response.url);
  if (isRefresh && !response.ok) return;
  if (new URL(response.url).pathname !== location.pathname) return location.assign(response.url);
  const ruled = document.querySelector("#ruled")?.textContent;
  for (const selector of isRefresh ? ["main"] : ["main", "#said"]) {
    const [old, fresh] = [document.querySelector(selector), page.querySelector(selector)];
    if (old && fresh) morph(old, fresh);
  }
  // What a form achieved is out of date once the page has changed again, and at once when a judge has ruled.
  if (!isRefresh) saidAt = Date.now();
  else if (Date.now() - saidAt > 5000 || (page.querySelector("#ruled")?.textContent ?? ruled) !== ruled) document.querySelector("#said .good")?.remove();
  document.title = page.title;
  if (!isRefresh) history.replaceState(null, "", response.url);
  document.dispatchEvent(new Event("swapped"));
  if (source?.readyState === EventSource.OPEN && new URL(source.url).pathname !== livePath()) follow();
}

/** @param {string} text What a form has achieved. */
export function announce(text) {
  saidAt = Date.now();
  document.querySelector("#said")?.replaceChildren(element("p", text, { className: "note good" }));
}

/**
 * @param {string} text
 * @param {boolean} [unreachable] It goes away when the server next answers.
 */
export function complain(text, unreachable) {
  const note = element("p", text, { className: "note bad", ...(unreachable && { id: "unreachable" }) });
  document.querySelector("#said")?.replaceChildren(note);
}

/**
 * Runs a task of the user's. The buttons move with each action, so until it is done a second tap would land on another.
 * @param {() => Promise<void>} task
 */
export async function whileSettling(task) {
  userLoads++;
  document.documentElement.classList.add("settling");
  try {
    await task();
  } finally {
    userLoads--;
    setTimeout(() => userLoads === 0 && document.documentElement.classList.remove("settling"), 200);
    void refreshIfOwed();
  }
}

/**
 * @param {string} url
 * @param {RequestInit} init
 */
export async function visit(url, init) {
  await whileSettling(() => load(url, init, false).catch(goUnanswered));
}

export function goUnanswered() {
  complain("The server could not be reached. If your tap does not show, make it again: nothing is entered twice.");
  document.querySelector("#said .bad")?.setAttribute("id", "unanswered");
  refreshOwed = true;
}

/** Pages that show the answer to a post, such as a preview or a new link, would lose it in a refresh. */
const showsAnswer = document.body.hasAttribute("data-posted");

/** @type {EventSource | undefined} */
let source;
const tabs = new BroadcastChannel("live");
const livePath = () => (document.hidden || showsAnswer ? undefined : document.querySelector("main")?.dataset.live);

/** A browser has six connections to a host, so only the tab used last holds a stream. It passes its notices on, and other visible tabs also poll. */
function follow() {
  source?.close();
  const path = livePath();
  if (!path) return;
  source = new EventSource(path);
  // The first notice counts too: a call or a clock may have changed the page since it loaded, with no event in this stream.
  source.onmessage = () => {
    heed(path);
    tabs.postMessage({ changed: path });
  };
  tabs.postMessage({ following: path });
}

/** @param {string} path The stream that has news. */
function heed(path) {
  refreshOwed ||= path === livePath();
  void refreshIfOwed();
}

/** For what changes with the clock, of which the server sends no notice, or what this page has changed itself. */
export function refreshSoon() {
  refreshOwed ||= livePath() !== undefined;
  void refreshIfOwed();
}

function poll() {
  refreshOwed ||= livePath() !== undefined && source?.readyState !== EventSource.OPEN;
  void refreshIfOwed();
}

async function refreshIfOwed() {
  if (!refreshOwed || refreshing || userLoads > 0) return;
  [refreshOwed, refreshing] = [false, true];
  const failed = await load(location.href, {}, true).catch(() => (refreshOwed = true));
  // The table recorder has its own way of saying so.
  if (failed && ++failedRefreshes === 2 && !document.querySelector("[data-queue], #said .bad")) {
    complain("No connection, so this page may be out of date. It will catch up by itself.", true);
  }
  // A busy hall changes many times a second, and each page keeps to a few refreshes.
  await new Promise((resume) => setTimeout(resume, 200));
  refreshing = false;
  if (!failed) void refreshIfOwed();
}

document.addEventListener("visibilitychange", follow);
addEventListener("pagehide", () => source?.close());
addEventListener("pageshow", follow);
addEventListener("offline", () => (refreshOwed = true));
addEventListener("focus", follow);
tabs.addEventListener("message", ({ data }) => (data.following ? source?.close() : heed(data.changed)));
setInterval(poll, 3000);
