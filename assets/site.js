// Everything here is an extra: each page works without it.

const clockOffset = Number(document.body.dataset.now) - Date.now();

/**
 * Makes `old` like `fresh` with few changes, so that focus, scrolling and what was typed all survive.
 * @param {Element} old
 * @param {Element} fresh
 */
function morph(old, fresh) {
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const ids = new Set([...fresh.children].map((child) => child.id));
  for (const child of [...old.children]) if (child.id && !ids.has(child.id)) child.remove();
  /** @type {ChildNode | null} */
  let here = old.firstChild;
  for (const wanted of [...fresh.childNodes]) {
    const id = wanted instanceof Element ? wanted.id : "";
    const kept = id ? [...old.children].find((child) => child.id === id) : here;
    if (kept instanceof Element && wanted instanceof Element && kept.tagName === wanted.tagName && kept.id === id) {
      // What stands before a kept element has no place any more. Moving the element instead would take its focus.
      while (here && here !== kept) {
        const stale = /** @type {ChildNode} */ (here);
        here = stale.nextSibling;
        stale.remove();
      }
      morph(kept, wanted);
      here = kept.nextSibling;
    } else if (here instanceof Text && wanted instanceof Text) {
      here.data = wanted.data;
      here = here.nextSibling;
    } else {
      old.insertBefore(wanted, here);
    }
  }
  while (here) {
    const stale = here;
    here = stale.nextSibling;
    stale.remove();
  }
}

let latestLoad = 0;
let userLoads = 0;
let refreshOwed = false;

/**
 * Fetches a page and shows it in place of this one. A refresh leaves the address and the message alone.
 * @param {string} url
 * @param {RequestInit} init
 * @param {boolean} isRefresh
 */
async function load(url, init, isRefresh) {
  const ticket = ++latestLoad;
  const response = await fetch(url, init);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (ticket !== latestLoad || (isRefresh && !response.ok)) return;
  if (new URL(response.url).pathname !== location.pathname) return location.assign(response.url);
  for (const selector of isRefresh ? ["main"] : ["main", "#said"]) {
    const [old, fresh] = [document.querySelector(selector), page.querySelector(selector)];
    if (old && fresh) morph(old, fresh);
  }
  if (!isRefresh) history.replaceState(null, "", response.url);
  enhance();
  if (source?.readyState === EventSource.OPEN && new URL(source.url).pathname !== livePath()) follow();
}

/**
 * @param {string} url
 * @param {RequestInit} init
 */
async function visit(url, init) {
  userLoads++;
  // The buttons move with each action, so a second tap would land on someone else's.
  if (init.method === "POST") document.documentElement.classList.add("settling");
  try {
    await load(url, init, false);
  } catch {
    const note = Object.assign(document.createElement("p"), { className: "note bad" });
    note.textContent = "The server cannot be reached. Check the Wi-Fi and try again: nothing is entered twice.";
    document.querySelector("#said")?.replaceChildren(note);
  }
  userLoads--;
  setTimeout(() => document.documentElement.classList.remove("settling"), 350);
}

/** Pages that show the answer to a post, such as a preview or a new link, would lose it in a refresh. */
const showsAnswer = document.body.hasAttribute("data-posted");

/** @type {EventSource | undefined} */
let source;
const tabs = new BroadcastChannel("live");
const livePath = () => (document.hidden || showsAnswer ? undefined : document.querySelector("main")?.dataset.live);

/** A browser has six connections to a host, so only the tab used last holds a stream. Other visible tabs poll. */
function follow() {
  source?.close();
  const path = livePath();
  if (!path) return;
  let head = source ? undefined : document.querySelector("main")?.dataset.head;
  source = new EventSource(path);
  source.onmessage = (message) => {
    refreshOwed ||= message.data !== head;
    head = undefined;
  };
  tabs.postMessage(path);
}

function poll() {
  refreshOwed ||= livePath() !== undefined && source?.readyState !== EventSource.OPEN;
}

async function refreshWhenOwed() {
  if (refreshOwed && userLoads === 0) {
    refreshOwed = false;
    await load(location.href, {}, true).catch(() => (refreshOwed = true));
  }
  setTimeout(refreshWhenOwed, 300);
}

function tick() {
  for (const clock of document.querySelectorAll("time")) {
    if (!clock.dataset.ends) continue;
    const left = Math.ceil((Number(clock.dataset.ends) - Date.now() - clockOffset) / 1000);
    const [minutes, seconds] = [Math.floor(Math.abs(left) / 60), String(Math.abs(left) % 60).padStart(2, "0")];
    const long = minutes >= 2880 ? `${Math.floor(minutes / 1440)} days` : `${Math.floor(minutes / 60)} hours`;
    clock.textContent = `${left < 0 ? "Time! +" : ""}${minutes >= 180 ? long : `${minutes}:${seconds}`}`;
    clock.classList.toggle("over", left < 0);
  }
}

/** @param {string} text */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** Brings up to date all that follows from what is typed or shown. */
function enhance() {
  tick();
  for (const input of document.querySelectorAll("input")) {
    if ("find" in input.dataset) {
      for (const item of input.closest("details, section, main")?.querySelectorAll("[data-findable]") ?? []) {
        item.toggleAttribute("hidden", !folded(item.textContent ?? "").includes(folded(input.value.trim())));
      }
    }
    if (input.type === "range" && userLoads <= 1 && !input.matches(":active")) input.value = input.defaultValue;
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

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || !("swap" in form.dataset)) return;
  event.preventDefault();
  const fields = new URLSearchParams([...new FormData(form, event.submitter)].map(([name, value]) => [name, String(value)]));
  const action = form.getAttribute("action") ?? location.href;
  void (form.method === "post" ? visit(action, { method: "POST", body: fields }) : visit(`${action}?${fields}`, {}));
});

document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (event.target.closest("[data-print]")) print();
  const link = event.target.closest("a");
  if (link && "swap" in link.dataset) {
    event.preventDefault();
    void visit(link.href, {});
  }
});

document.addEventListener("input", ({ target }) => {
  // A preview no longer shows what the form says.
  if (target instanceof Element && target.closest("#ruling")) document.querySelector("#preview")?.remove();
  if (target instanceof HTMLInputElement && target.type === "range") target.form?.requestSubmit();
  else enhance();
});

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

/** Nobody scrolls a projector, so it turns its own pages. */
function turnPage() {
  const atEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
  scrollTo({ top: atEnd ? 0 : scrollY + innerHeight * 0.7, behavior: "smooth" });
}

document.documentElement.classList.add("script");
for (const input of document.querySelectorAll("input")) {
  if ("zone" in input.dataset) input.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
}
if (document.querySelector("[data-projector]")) setInterval(turnPage, 8000);
document.addEventListener("visibilitychange", follow);
addEventListener("pagehide", () => source?.close());
addEventListener("pageshow", follow);
addEventListener("focus", follow);
tabs.onmessage = () => source?.close();
setInterval(poll, 3000);
setInterval(tick, 1000);
enhance();
void refreshWhenOwed();
