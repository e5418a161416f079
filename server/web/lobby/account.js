// Registering, logging in and logging out.

import { account, attempt, client, go, signIn, signOut } from "../app.js";
import { h } from "../dom.js";
import { button, form, input } from "../widgets.js";

export function accountPanel() {
  const own = account();
  if (own && !own.guest) {
    const logOut = () => {
      signOut();
      go("./");
    };
    return [h("p", {}, "You are ", h("bdi", {}, own.name), "."), button("Log out", logOut)];
  }
  /** @param {Record<string, string>} fields */
  const submit = ({ route, name, password }) =>
    attempt(async () => {
      signIn(await client.call("POST", route, { name, password }));
      go("./");
    });
  return [
    h(
      "p.quiet",
      {},
      "Guests can play everything. Registering keeps your progress, and lets you use it elsewhere.",
    ),
    form(
      "form.fields",
      submit,
      input("Name", { name: "name", required: true, autocomplete: "username" }),
      input("Password", {
        name: "password",
        type: "password",
        required: true,
        autocomplete: "current-password",
      }),
      h(
        "div.row",
        {},
        h("button", { name: "route", value: "sessions" }, "Log in"),
        h("button", { name: "route", value: "accounts" }, "Register"),
      ),
    ),
  ];
}
