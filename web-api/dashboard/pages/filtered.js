// Loading for lists whose filters and place come from the address.

/** @typedef {Api.List<any> & {problem?: string}} Filtered */

/**
 * Loads the page that `cursor` names. Lists shrink, and an empty page far into one must not pass for an empty list,
 * so that gives way to the first page. So does a cursor that the API cannot read.
 * @param {View} view
 * @param {string} path
 * @param {object} query
 * @returns {Promise<Api.List<any>>}
 */
export async function loadPage(view, path, query) {
  const cursor = view.param("cursor");
  if (cursor) {
    const page = await view.get(path, { ...query, cursor }).catch((error) => {
      if (error.field !== "cursor") throw error;
    });
    if (page?.items.length) return page;
    view.setParams({ cursor: null }, { reload: false });
  }
  return view.get(path, query);
}

/**
 * A filter that the API refuses gives an empty page with a `problem`, so that it stays on screen to be mended.
 * @param {View} view
 * @param {string} path
 * @param {object} query
 * @returns {Promise<Filtered>}
 */
export async function loadFiltered(view, path, query) {
  try {
    return await loadPage(view, path, query);
  } catch (error) {
    if (![400, 403, 413, 422].includes(error.status)) throw error;
    return refused(error.message);
  }
}

/**
 * @param {string} problem
 * @returns {Filtered}
 */
export function refused(problem) {
  return { items: [], next_cursor: null, problem };
}
