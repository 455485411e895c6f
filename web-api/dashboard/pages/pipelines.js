// The list of pipelines.

import { isFinal } from "../core/work.js";
import { card, emptyState, notice, pageHeader } from "../ui/blocks.js";
import { textField } from "../ui/controls.js";
import { cursorPager, table } from "../ui/table.js";
import { COLUMNS, nameColumn } from "../ui/task-columns.js";
import { loadFiltered } from "./filtered.js";

const endedSteps = ({ progress }) => `${progress.filter(isFinal).length} / ${progress.length}`;
const PIPELINE_COLUMNS = [
  nameColumn("pipelines", "Pipeline"),
  COLUMNS.state,
  { title: "Steps ended", class: "number", cell: endedSteps },
  COLUMNS.user,
  COLUMNS.submitted,
];

/**
 * @param {View} view
 * @returns {Page}
 */
export function pipelinesPage(view) {
  const pager = cursorPager(view);
  const list = (items) => table(PIPELINE_COLUMNS, items, ({ id }) => id);
  const nothing = () => (view.param("user")
    ? emptyState("No pipeline matches", "The filter takes a whole name.")
    : emptyState("No pipelines yet", "A file with steps makes one."));
  const draw = ({ items, next_cursor: next, problem }) => [
    pageHeader({ title: "Pipelines" },
      textField("User", view.param("user"), (user) => view.setParams({ user: user.trim(), cursor: null }))),
    problem
      ? notice("bad", problem)
      : card({ id: "pipelines" }, items.length ? list(items) : nothing(), pager(next)),
  ];
  return { load: () => loadFiltered(view, "pipelines", { user: view.param("user"), limit: 25 }), draw };
}
