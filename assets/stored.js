// Lists kept on the device. A browser may refuse storage, and then they last as long as the page.

/** @type {Map<string, string>} */
const fallback = new Map();

/**
 * @param {string} name
 * @returns {any[]}
 */
export function recall(name) {
  try {
    return JSON.parse(fallback.get(name) ?? localStorage.getItem(name) ?? "[]");
  } catch {
    return [];
  }
}

/**
 * @param {string} name
 * @param {unknown[]} items
 */
export function store(name, items) {
  try {
    if (items.length > 0) localStorage.setItem(name, JSON.stringify(items));
    else localStorage.removeItem(name);
    fallback.delete(name);
  } catch {
    fallback.set(name, JSON.stringify(items));
  }
}
