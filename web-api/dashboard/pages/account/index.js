// The user's own tokens, secrets and notices.

import { h } from "../../core/dom.js";
import { myName, sessionInfo } from "../../core/session.js";
import { pageHeader } from "../../ui/blocks.js";
import { cursorPager } from "../../ui/table.js";
import { loadPage } from "../filtered.js";
import { noticesCard } from "./notices.js";
import { secretsCard } from "./secrets.js";
import { tokensCard, tokensRoute } from "./tokens.js";

/**
 * @param {View} view
 * @returns {Page}
 */
export function accountPage(view) {
  const pager = cursorPager(view);
  const load = () => Promise.all([
    loadPage(view, tokensRoute(), { limit: 100 }),
    view.get("secrets"),
    view.get("notifications"),
  ]);
  const draw = ([tokens, secrets, notices]) => {
    const { role, teams = [] } = sessionInfo()?.user ?? {};
    return [
      pageHeader({ title: myName(), subtitle: `Role: ${role} · Teams: ${teams.join(", ") || "default"}` }),
      h("div.columns", null,
        h("div.stack", null,
          tokensCard(view, tokens.items, pager(tokens.next_cursor)),
          secretsCard(view, secrets.items)),
        noticesCard(view, notices)),
    ];
  };
  return { load, draw, watches: false };
}
