// What the pages of one pool have in common.

import { h } from "../../core/dom.js";
import { link } from "../../core/route.js";
import { pageHeader, warningNotices } from "../../ui/blocks.js";

/**
 * @param {Api.Pool} pool
 * @returns {string}
 */
export function healthOf({ status }) {
  if (!status) return "Unknown";
  return status.healthy ? "Healthy" : "Unhealthy";
}

/**
 * @param {Api.Pool} pool
 * @param {string} current The title of the page's own tab.
 * @param {...Content} tools
 * @returns {Content}
 */
export function poolHeader(pool, current, ...tools) {
  const subtitle = pool.cluster && `In the cluster ${pool.cluster}`;
  return [
    pageHeader({ title: pool.name ?? "", parent: ["Pools", "#/pools"], state: healthOf(pool), subtitle }, tools),
    poolTabs(pool, current),
    warningNotices(pool.status?.problems),
  ];
}

/**
 * @param {Api.Pool} pool
 * @param {string} current
 * @returns {Content}
 */
export function poolTabs({ name = "" }, current) {
  const tabs = {
    Overview: link([], { pool: name }),
    Queue: link(["pools", name, "queue"]),
    Timeline: link(["pools", name, "timeline"]),
    Sharing: link(["pools", name, "sharing"]),
    File: link(["pools", name]),
  };
  return h("nav.tabs", { "aria-label": `Pages of ${name}` }, Object.entries(tabs).map(([title, href]) =>
    h("a", { href, "aria-current": title === current && "page" }, title)));
}
