// Changing a page in place. An element marked `data-kept` belongs to a script, and is left alone.

/**
 * Makes `old` like `fresh` with few changes, so that focus, scrolling and what was typed all survive.
 * @param {Element} old
 * @param {Element} fresh
 */
export function morph(old, fresh) {
  if (old.hasAttribute("data-kept")) return;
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
