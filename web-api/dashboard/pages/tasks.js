// The list of tasks. The master filters and pages it, so its size does not matter.

import { numberProblem } from "../core/checks.js";
import { h } from "../core/dom.js";
import { elapsed, withLocalTimes } from "../core/format.js";
import { link } from "../core/route.js";
import { isWriter, myName } from "../core/session.js";
import { STATE_FILTERS } from "../core/work.js";
import { card, codeBlock, emptyState, notice, pageHeader, reasonWords, whoMay } from "../ui/blocks.js";
import { checkbox, segmented, textField } from "../ui/controls.js";
import { cursorPager, table } from "../ui/table.js";
import { COLUMNS, nameColumn } from "../ui/task-columns.js";
import { choiceColumn, compareButton } from "./compare/choice.js";
import { loadFiltered, refused } from "./filtered.js";

const FILTERS = ["search", "state", "user", "team", "pool", "label", "experiment"];
const FIRST_TASK = "berth run -- echo hello";

/**
 * @param {View} view
 * @returns {Page}
 */
export function tasksPage(view) {
  const pager = cursorPager(view);
  const filter = (name) => (value) => view.setParams({ [name]: value.trim(), cursor: null });
  const filterLabels = (text) => view.setParams({ label: text.split(",").map((it) => it.trim()), cursor: null });
  const load = async () => {
    const problem = numberProblem("The experiment's id", view.param("experiment"));
    if (problem) return refused(problem);
    const query = Object.fromEntries(FILTERS.map((name) => [name, view.query.getAll(name)]));
    return loadFiltered(view, "tasks", { ...query, limit: 50 });
  };
  const draw = ({ items, next_cursor: next, problem }) => {
    const me = myName();
    const isFiltered = FILTERS.some((name) => view.param(name));
    return [
      pageHeader({ title: "Tasks" },
        segmented("State", STATE_FILTERS, view.param("state"), filter("state")),
        compareButton(view),
        isWriter() ? h("a.button.primary", { href: "#/submit" }, "Submit") : whoMay("A viewer cannot submit.")),
      h("div.filters", null,
        textField("Search", view.param("search"), filter("search"), { placeholder: "name" }),
        textField("User", view.param("user"), filter("user")),
        textField("Team", view.param("team"), filter("team")),
        textField("Pool", view.param("pool"), filter("pool")),
        textField("Labels", view.query.getAll("label").join(", "), filterLabels, { placeholder: "key=value" }),
        textField("Experiment", view.param("experiment"), filter("experiment"), { placeholder: "id" }),
        checkbox("Mine", view.param("user") === me, (isOn) => filter("user")(isOn ? me : ""))),
      problem
        ? notice("bad", problem)
        : card({ id: "tasks" }, items.length ? taskTable(view, items) : noTasks(isFiltered), pager(next)),
    ];
  };
  return { load, draw };
}

/**
 * @param {View} view
 * @param {Api.Task[]} tasks
 * @returns {Content}
 */
function taskTable(view, tasks) {
  const hasSentences = tasks.some(({ state }) => state === "Queued");
  return table([
    nameColumn("tasks", "Task"),
    COLUMNS.state,
    { title: "Reason", class: hasSentences ? "wide" : "wide lesser", cell: reasonCell },
    COLUMNS.user,
    COLUMNS.team,
    COLUMNS.pool,
    COLUMNS.gpus,
    { title: "Elapsed", class: "number optional", cell: (task) => elapsed(task.started_at, task.finished_at) },
    COLUMNS.submitted,
    choiceColumn(view),
  ], tasks, (task) => task.id);
}

/**
 * @param {Api.Task} task
 * @returns {Content} Why a task waits is written out, since a phone or a keyboard cannot reach a tooltip.
 */
function reasonCell({ state, reason, message, exit_code: exitCode }) {
  if (state === "Queued") return reasonWords(reason, message);
  return reason !== state && h("span.muted", { title: withLocalTimes(message) },
    reason, state === "Failed" && exitCode !== null && `, exit code ${exitCode}`);
}

/**
 * @param {boolean} isFiltered
 * @returns {Content}
 */
function noTasks(isFiltered) {
  if (!isFiltered) return emptyState("No tasks yet", "Choose Submit, or use a terminal:", codeBlock(FIRST_TASK));
  return emptyState("No task matches", "Search takes a part of a name, and the other filters whole names.",
    h("a.button", { href: link(["tasks"]) }, "Clear the filters"));
}
