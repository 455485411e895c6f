// The controls around a task's log.

import { apiUrl } from "../../core/api.js";
import { isWholeNumber, numberProblem } from "../../core/checks.js";
import { h } from "../../core/dom.js";
import { isFinal, rankCount } from "../../core/work.js";
import { card, notice } from "../../ui/blocks.js";
import { checkbox, select, textField } from "../../ui/controls.js";

/**
 * @param {View} view
 * @param {Api.Task} task
 * @param {import("../../log/viewer.js").LogViewer} viewer
 * @param {import("./endings.js").Ending[]} ended
 * @returns {Content}
 */
export function logCard(view, task, viewer, ended) {
  const [rank, attempt] = ["rank", "attempt"].map((name) => (isWholeNumber(view.param(name)) ? view.param(name) : ""));
  const problem = numberProblem("The rank", view.param("rank")) ?? numberProblem("The attempt", view.param("attempt"));
  const search = view.param("search");
  const [searchesAll, showsTimes] = ["whole", "times"].map((name) => Boolean(view.param(name)));
  const ranks = rankCount(task);
  const attempts = task.allocation?.attempt ?? 1;
  const endings = Object.fromEntries(ended.map((ending) => [ending.attempt, ending.words]));
  const showsRanks = ranks > 1 && !rank;
  viewer.update({ rank, attempt, search, searchesAll, showsRanks, showsTimes, endings, hasTaskEnded: isFinal(task) });

  const set = (name) => (value) => view.setParams({ [name]: value || null }, { reload: false });
  const numbers = (first, length) => [["", "All"], ...Array.from({ length }, (_, index) => String(first + index))];
  const file = { href: apiUrl(`tasks/${task.id}/logs`, { rank, attempt }), download: `task-${task.id}.log` };
  return card({ title: "Log", id: "log", tools: h("a", file, "Download") },
    h("div.filters", null,
      textField("Search", search, set("search"), { isInstant: true }),
      search && checkbox("Whole log", searchesAll, set("whole")),
      (ranks > 1 || rank) && select("Rank", numbers(0, ranks), rank, set("rank")),
      (attempts > 1 || attempt) && select("Attempt", numbers(1, attempts), attempt, set("attempt")),
      checkbox("Times", showsTimes, set("times"))),
    problem && notice("warning", problem),
    viewer.element);
}
