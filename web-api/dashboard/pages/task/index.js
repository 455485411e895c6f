// One task: what it is doing, what it has done, and what it wrote.

import { MAX_PAGE_SIZE } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { link } from "../../core/route.js";
import { LogViewer } from "../../log/viewer.js";
import { card, emptyState, pageHeader, statusNotice, warningNotices } from "../../ui/blocks.js";
import { workActions } from "../../ui/work-actions.js";
import { conditionsCard, detailsCard, poolsCard } from "./details.js";
import { endingsOf } from "./endings.js";
import { logCard } from "./log.js";
import { loadMetrics, metricsCard } from "./metrics.js";
import { ranksCard } from "./ranks.js";
import { loadResources, resourcesCard } from "./resources.js";
import { timelineCard } from "./timeline.js";

/**
 * @param {View} view
 * @param {string} id
 * @returns {Page}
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
    const endings = endingsOf(events);
    return [
      pageHeader({ title: task.name, parent, state: task.state },
        task.spec && [
          h("a.button", { href: link(["compare"], { task: id }) }, "Compare"),
          task.checkpoint_dir && h("a.button", { id: "browse", href: link(["tasks", id, "files"]) }, "Files"),
        ],
        workActions(view, "task", task)),
      statusNotice(task),
      warningNotices(task.warnings),
      poolsCard(task),
      h("div.columns", null,
        h("div.stack", null,
          timelineCard(task, events, endings),
          metrics && metricsCard(view, task, metrics),
          task.spec
            ? logCard(view, task, viewer, endings)
            : card({ title: "Log", id: "log" }, emptyState("This task is another team's", secrecy)),
          resources && resourcesCard(view, task, resources),
          ranksCard(view, task, allocations)),
        h("div.stack", null, detailsCard(task), conditionsCard(task))),
    ];
  };
  return { load, draw, watches: (event) => event.task_id === Number(id), pollMs: 3000 };
}

/**
 * A history only grows, so full pages are kept and only the last is read again.
 * @param {View} view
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
