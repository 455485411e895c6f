// Unsaved text outlives its page, so that a look at another page loses nothing. It is held only in memory.

/** @type {Map<string, any>} */
export const drafts = new Map();

window.addEventListener("beforeunload", (event) => {
  if (drafts.size) event.preventDefault();
});
