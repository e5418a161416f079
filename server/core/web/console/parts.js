// What the console's sections have in common.

import { account, client, link, runAction } from "../app.js";
import { el } from "../dom.js";
import { button } from "../widgets.js";
import { dataTable } from "../world/tables.js";
/** @import { Child } from "../dom.js" */

/** `load` is called every few seconds. @typedef {{ load: () => Promise<void>, render: () => Child }} Section */

export const [MINUTE_MS, HOUR_MS, DAY_MS] = [60_000, 3_600_000, 86_400_000];

export const isHost = () => account()?.role === "host";

/** @param {string} id @param {string | null | undefined} name */
export const accountLink = (id, name) => link(`?console=accounts&account=${id}`, el("bdi", name));

/** @param {string} code */
export const matchLink = (code) => link(`m/${code}?watch`, code);

/**
 * A button that acts, and then loads its section again.
 * @param {() => Promise<void>} load
 * @returns {(label: string, action: () => Promise<unknown>, spoken?: string) => Child}
 */
export const actionsOf = (load) => (label, action, spoken) =>
  button(label, () => runAction(() => action().then(load)), { "aria-label": spoken });

/**
 * One page at a time of a list under `/host`.
 * @param {string} path @param {string} field The answer's list.
 * @param {Record<string, string>} [filters] Those that are empty are not sent.
 */
export function pagedList(path, field, filters = {}) {
  /** @type {string | null} */
  let next = null;
  let [after, loads] = ["", 0];
  const list = {
    /** @type {any[]} */
    items: [],
    async load() {
      const own = ++loads;
      const query = Object.entries({ ...filters, after }).filter(([, value]) => value);
      const page = await client.call("GET", `host/${path}?${new URLSearchParams(query)}`);
      if (own === loads) [list.items, next] = [page[field], page.next];
    },
    /** @param {Record<string, string>} changes */
    filter(changes) {
      Object.assign(filters, changes);
      return turnTo("");
    },
    /** @param {string[]} headings @param {(item: any) => Child[]} row @returns {Child} */
    render(headings, row, ifEmpty = "There are none.") {
      const keys = list.items.map((item) => item.id ?? item.code);
      const buttons = [
        after && button("Newest", () => turnTo("")),
        next && button("Older", () => turnTo(next ?? "")),
      ];
      const table = dataTable(headings, list.items.map(row), ifEmpty, keys);
      return [table, (after || next) && el("div.row", buttons)];
    },
  };
  /** @param {string} cursor */
  function turnTo(cursor) {
    after = cursor;
    return runAction(list.load);
  }
  return list;
}
