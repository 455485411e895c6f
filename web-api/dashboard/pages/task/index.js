// One task: what it is doing, what it has done, and what it wrote.

import { MAX_PAGE_SIZE } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { link } from "../../core/route.js";
import { LogViewer } from "../../log/viewer.js";
import { workActions } from "../../ui/actions.js";
import { card, emptyState, notice, pageHeader } from "../../ui/blocks.js";
import { conditionsCard, detailsCard, statusNotice } from "./details.js";
import { logCard } from "./log.js";
import { loadMetrics, metricsCard } from "./metrics.js";
import { ranksCard } from "./ranks.js";
import { loadResources, resourcesCard } from "./resources.js";
import { timelineCard } from "./timeline.js";

/**
 * @param {import("../../core/view.js").View} view
 * @param {string} id
 * @returns {import("../../core/view.js").Page}
 */
export function taskPage(view, id) {
  const viewer = new LogViewer(Number(id), view.signal);
  const loadEvents = eventLoader(view, id);

  const load = async () => {
    const task = await view.get(`tasks/${id}`);
    const [events, allocations, metrics, resources] = await Promise.all([
      loadEvents(),
      view.get("allocations", { task: id, limit: 20 }),
      task.spec && loadMetrics(view, id),
      task.spec && loadResources(view, task),
    ]);
    return { task, events, allocations: allocations.items, metrics, resources };
  };

  const draw = ({ task, events, allocations, metrics, resources }) => {
    const parent = task.experiment
      ? [`Experiment ${task.experiment}`, link(["experiments", task.experiment])]
      : ["Tasks", link(["tasks"])];
    const secrecy = `Only the members of ${task.team} can see its command, metrics and log.`;
    return [
      pageHeader({ title: task.name, parent, state: task.state }, workActions(view, "task", task)),
      statusNotice(task),
      ...(task.warnings ?? []).map((warning) => notice("warning", warning)),
      h("div.columns", null,
        h("div.stack", null,
          timelineCard(task, events),
          metrics && metricsCard(view, metrics),
          task.spec
            ? logCard(view, task, viewer)
            : card({ title: "Log", id: "log" }, emptyState("This task is another team's", secrecy)),
          resources && resourcesCard(task, resources),
          ranksCard(view, task, allocations)),
        h("div.stack", null, detailsCard(task), conditionsCard(task))),
    ];
  };
  return { load, draw, watches: (event) => event.task_id === Number(id), pollMs: 3000 };
}

/**
 * A history only grows, so full pages are kept and only the last is read again.
 * @param {import("../../core/view.js").View} view
 * @param {string} id
 * @returns {() => Promise<any[]>}
 */
function eventLoader(view, id) {
  let settled = { events: [], cursor: null };
  return async () => {
    for (let known = settled; ; settled = known) {
      const page = await view.get(`tasks/${id}/events`, { limit: MAX_PAGE_SIZE, cursor: known.cursor });
      known = { events: known.events.concat(page.items), cursor: page.next_cursor };
      if (!known.cursor) return known.events;
    }
  };
}
