// Stepping through a replay. Until a slow page arrives its links are the old action's, so the slider counts the taps.
/** @type {Record<string, number | undefined>} */
const STRIDES = { Home: -Infinity, ArrowLeft: -1, ArrowRight: 1, End: Infinity };

/**
 * @param {HTMLAnchorElement} link
 * @returns {string} Where it leads after the taps so far.
 */
export function destination(link) {
  const [slider, stride] = [link.closest("#stepper")?.querySelector("input"), STRIDES[link.dataset.key ?? ""]];
  if (!slider || !stride) return link.href;
  slider.valueAsNumber = Math.max(0, Math.min(Number(slider.max), slider.valueAsNumber + stride));
  const url = new URL(link.href);
  url.searchParams.set("at", slider.value);
  return url.href;
}
