// Finding an account, and making one.

import { client } from "../app.js";
import { el } from "../dom.js";
import { askWithForm } from "../form-dialog.js";
import { form, input, panel, select } from "../widgets.js";
import { dateTime, dotted, title } from "../words.js";
import { accountLink, actionsOf, isHost, pagedList } from "./parts.js";
import { describe } from "./sanctions.js";
/** @import { AccountDetails, IssuedPassword } from "../protocol.js" */

/** @type {[string, string][]} */
const KINDS = [
  ["", "All"],
  ["banned", "Banned"],
  ["silenced", "Silenced"],
  ["staff", "Hosts and moderators"],
  ["bots", "Bots"],
];

/** @param {AccountDetails} details */
export const standing = ({
  role = "player",
  guest,
  bot = false,
  outside = false,
  ban,
  silence,
}) => [
  dotted(guest ? "Guest" : title(role), bot && "bot", outside && "outside login"),
  describe("Banned", ban),
  describe("Silenced", silence),
];

/** @param {IssuedPassword} issued */
export const showPassword = ({ account, password }) =>
  askWithForm(
    [el("bdi", account.login ?? account.name), " can log in with this. It is shown only now."],
    "Done",
    input("Password", { value: password, readonly: true }),
  );

async function add() {
  const field = input("Name", { name: "name", required: true, autocomplete: "off" });
  const answer = await askWithForm("The server will make up its password.", "Add", field);
  if (answer) await showPassword(await client.call("POST", "host/accounts", answer));
}

/** @returns {import("./parts.js").Section} */
export function accounts() {
  const filters = { search: "", only: "" };
  const list = pagedList("accounts", "accounts", filters);
  /** @param {AccountDetails} each */
  const row = (each) => [
    accountLink(each.id, each.name),
    standing(each),
    dateTime(each.created_ms),
  ];
  const render = () =>
    panel(
      "Accounts",
      form(
        "form.fields",
        ({ search }) => list.filter({ search: search.trim() }),
        input("Name, outside id or invitation", { name: "search", type: "search" }),
        select("Show", KINDS, filters.only, (only) => list.filter({ only })),
        el("button", "Search"),
        isHost() && actionsOf(list.load)("Add an account", add),
      ),
      list.render(["Name", "Standing", "Joined"], row),
    );
  return { load: list.load, render };
}
