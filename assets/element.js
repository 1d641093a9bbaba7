// Scripts make elements from text alone, so that what a user typed stays text.

/**
 * @param {string} tag
 * @param {string} textContent
 * @param {object} more
 */
export const element = (tag, textContent, more = {}) => Object.assign(document.createElement(tag), { textContent }, more);
