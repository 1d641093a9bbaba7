// Receipts stay on the device. None is ever replaced, since a later one could be for a rewritten history.
import { element } from "./element.js";
import { recall, store } from "./stored.js";

export function keepReceipts() {
  /** @type {{label: string, day: string, receipt: {stream: string, hash: string, number: number}}[]} */
  const kept = recall("receipts");
  for (const shown of document.querySelectorAll("[data-receipt]")) {
    const receipt = JSON.parse(shown.getAttribute("data-receipt") ?? "");
    if (kept.some((old) => old.receipt.hash === receipt.hash)) continue;
    kept.push({ label: shown.getAttribute("data-label") ?? "", day: new Date().toLocaleDateString("en-GB", { dateStyle: "medium" }), receipt });
    store("receipts", kept);
  }
  // The server names no record in its answer, since a receipt may be for a private one.
  for (const link of document.querySelectorAll("a[data-stream]")) {
    const [stream, number] = [link.getAttribute("data-stream"), Number(link.getAttribute("data-number"))];
    link.textContent = kept.find(({ receipt }) => receipt.stream === stream && receipt.number === number)?.label ?? link.textContent;
  }
  const form = document.querySelector("form#kept");
  if (!form || kept.length === 0) return;
  const lines = kept.map(({ receipt }) => `${JSON.stringify(receipt)}\n`);
  const items = [...new Map(kept.map(({ label, day, receipt }) => [receipt.stream, { label, day }]))].map(([stream, { label, day }]) => {
    const count = kept.filter(({ receipt }) => receipt.stream === stream).length;
    return element("li", `${label}, ${day}${count > 1 ? `: ${count} receipts, as the record grew` : ""}`);
  });
  form.removeAttribute("hidden");
  form.querySelector("ul")?.replaceChildren(...items.reverse());
  form.querySelector("[name=text]")?.setAttribute("value", lines.slice(-1000).reverse().join(""));
  form.querySelector("a")?.setAttribute("href", `data:application/x-ndjson,${encodeURIComponent(lines.join(""))}`);
}
