// Which page each address shows.

import { ApiError } from "../core/api.js";
import { clusterPage } from "./cluster/index.js";
import { experimentPage } from "./experiment/index.js";
import { experimentsPage } from "./experiments.js";
import { loginPage } from "./login.js";
import { nodePage } from "./node.js";
import { nodesPage } from "./nodes.js";
import { pipelinePage } from "./pipeline.js";
import { newPoolPage, poolPage } from "./pool.js";
import { poolsPage } from "./pools.js";
import { queuePage } from "./queue.js";
import { taskPage } from "./task/index.js";
import { tasksPage } from "./tasks.js";
import { usagePage } from "./usage/index.js";

/** `key` is pressed after `g`. */
export const SECTIONS = [
  { title: "Cluster", href: "#/", key: "c" },
  { title: "Tasks", href: "#/tasks", key: "t" },
  { title: "Experiments", href: "#/experiments", key: "e" },
  { title: "Usage", href: "#/usage", key: "u" },
  { title: "Nodes", href: "#/nodes", key: "n" },
  { title: "Pools", href: "#/pools", key: "p" },
];

// Names are matched strictly, since they go into the API's paths: a link must not be able to aim at another route.
const ROUTES = [
  [/^\/$/, clusterPage],
  [/^\/tasks$/, tasksPage],
  [/^\/tasks\/(\d+)$/, taskPage],
  [/^\/experiments$/, experimentsPage],
  [/^\/experiments\/(\d+)$/, experimentPage],
  [/^\/pipelines\/(\d+)$/, pipelinePage],
  [/^\/login$/, loginPage],
  [/^\/usage$/, usagePage],
  [/^\/nodes$/, nodesPage],
  [/^\/nodes\/(\w[\w.-]*)$/, nodePage],
  [/^\/pools$/, poolsPage],
  [/^\/new-pool$/, newPoolPage],
  [/^\/pools\/(\w[\w.-]*)$/, poolPage],
  [/^\/pools\/(\w[\w.-]*)\/queue$/, queuePage],
];

/**
 * @param {string} path
 * @returns {(view: import("../core/view.js").View) => import("../core/view.js").Page}
 */
export function findPage(path) {
  for (const [pattern, makePage] of ROUTES) {
    const match = pattern.exec(path);
    if (match) return (view) => makePage(view, match[1]);
  }
  const load = () => Promise.reject(new ApiError(404, { detail: "The dashboard has no page at this address." }));
  return () => ({ load, draw: () => null, watches: false });
}
