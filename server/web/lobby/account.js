// Naming a guest, registering, logging in and logging out.

import { account, attempt, client, newcomer, refresh, signIn, signOut, update } from "../app.js";
import { h } from "../dom.js";
import { button, form, input } from "../widgets.js";

/** For those who have no login yet. @param {Record<string, any>} [props] */
export const nameField = (props) =>
  !client.token &&
  input("Your name", {
    autocomplete: "nickname",
    value: newcomer.name,
    oninput: (/** @type {{ target: HTMLInputElement }} */ { target }) => {
      newcomer.name = target.value;
      update();
    },
    ...props,
  });

export function accountPanel() {
  const own = account();
  if (own && !own.guest) {
    const logOut = () => {
      signOut();
      refresh();
    };
    return [h("p", {}, "You are ", h("bdi", {}, own.name), "."), button("Log out", logOut)];
  }
  /** @param {Record<string, string>} fields */
  const submit = ({ route, name, password }) =>
    attempt(async () => {
      signIn(await client.call("POST", route, { name, password }));
      refresh();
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
