// Which page each address shows.

import { ApiError } from "../core/api.js";
import { nameProblem, numberProblem } from "../core/checks.js";
import { accountPage } from "./account/index.js";
import { clustersPage } from "./clusters.js";
import { comparePage } from "./compare/index.js";
import { experimentPage } from "./experiment/index.js";
import { experimentsPage } from "./experiments.js";
import { loginPage } from "./login.js";
import { nodePage } from "./node.js";
import { nodesPage } from "./nodes.js";
import { overviewPage } from "./overview/index.js";
import { pipelinePage } from "./pipeline/index.js";
import { pipelinesPage } from "./pipelines.js";
import { newPoolPage, poolPage } from "./pool/file.js";
import { sharingPage } from "./pool/sharing.js";
import { timelinePage } from "./pool/timeline.js";
import { poolsPage } from "./pools.js";
import { queuePage } from "./queue.js";
import { rerunPage, submitPage } from "./submit/index.js";
import { filesPage } from "./task/files.js";
import { taskPage } from "./task/index.js";
import { tasksPage } from "./tasks.js";
import { usagePage } from "./usage/index.js";

/** `key` is pressed after `g`. Those that are `isAside` have no place in the top bar's list. */
export const SECTIONS = [
  { title: "Overview", href: "#/", key: "o" },
  { title: "Tasks", href: "#/tasks", key: "t" },
  { title: "Experiments", href: "#/experiments", key: "e" },
  { title: "Pipelines", href: "#/pipelines", key: "i" },
  { title: "Usage", href: "#/usage", key: "u" },
  { title: "Nodes", href: "#/nodes", key: "n" },
  { title: "Pools", href: "#/pools", key: "p" },
  { title: "Clusters", href: "#/clusters", key: "c" },
  { title: "Submit", href: "#/submit", key: "s", isAside: true },
  { title: "Your account", href: "#/account", key: "a", isAside: true },
];

/**
 * The star stands for the second segment, which the page is given.
 * @type {Record<string, (view: View, subject: string) => Page>}
 */
const ROUTES = {
  "/": overviewPage,
  "/account": accountPage,
  "/clusters": clustersPage,
  "/compare": comparePage,
  "/experiments": experimentsPage,
  "/experiments/*": experimentPage,
  "/experiments/*/rerun": (view, id) => rerunPage(view, "experiment", id),
  "/login": loginPage,
  "/new-pool": newPoolPage,
  "/nodes": nodesPage,
  "/nodes/*": nodePage,
  "/pipelines": pipelinesPage,
  "/pipelines/*": pipelinePage,
  "/pipelines/*/rerun": (view, id) => rerunPage(view, "pipeline", id),
  "/pools": poolsPage,
  "/pools/*": poolPage,
  "/pools/*/queue": queuePage,
  "/pools/*/sharing": sharingPage,
  "/pools/*/timeline": timelinePage,
  "/submit": submitPage,
  "/tasks": tasksPage,
  "/tasks/*": taskPage,
  "/tasks/*/files": filesPage,
  "/tasks/*/rerun": (view, id) => rerunPage(view, "task", id),
  "/usage": usagePage,
};

/** Subjects go into the API's paths, so each is checked: a link must not be able to aim at another route. */
const SUBJECT_PROBLEMS = {
  experiments: (id) => numberProblem("An experiment's id", id),
  nodes: (name) => name.split("@").map((part) => nameProblem("a node", part)).find(Boolean),
  pipelines: (id) => numberProblem("A pipeline's id", id),
  pools: (name) => nameProblem("a pool", name),
  tasks: (id) => numberProblem("A task's id", id),
};

/**
 * @param {string} path
 * @returns {(view: View) => Page}
 */
export function findPage(path) {
  const [, section, segment, ...rest] = path.split("/");
  const pattern = ["", section, ...(segment ? ["*"] : []), ...rest].join("/");
  if (!path.startsWith("/") || !Object.hasOwn(ROUTES, pattern)) {
    return notFound("The dashboard has no page at this address.");
  }
  const subject = decoded(segment ?? "");
  const problem = subject && SUBJECT_PROBLEMS[section](subject);
  return problem ? notFound(problem) : (view) => ROUTES[pattern](view, subject);
}

/**
 * @param {string} segment
 * @returns {string} As it is, if its escapes are broken.
 */
function decoded(segment) {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

/**
 * @param {string} detail
 * @returns {() => Page}
 */
function notFound(detail) {
  return () => ({ load: () => Promise.reject(new ApiError(404, { detail })), draw: () => null, watches: false });
}
