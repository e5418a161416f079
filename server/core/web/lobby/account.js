// Naming a guest, and making, changing and ending a login.

import {
  account,
  runAction,
  client,
  deviceFor,
  newcomer,
  refresh,
  signIn,
  signOut,
  notify,
  update,
} from "../app.js";
import { el, h } from "../dom.js";
import { aside, button, form, input } from "../widgets.js";
/** @import { Child } from "../dom.js" */
/** @import { Account } from "../turnpike.js" */

/** The name field of a visitor who has no login yet. @param {Record<string, any>} [props] */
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

/** @param {string} label @param {string} name @param {string} autocomplete */
const passwordField = (label, name, autocomplete = "current-password") =>
  input(label, { name, type: "password", required: true, autocomplete });

/** @param {string} summary @param {Parameters<typeof form>[1]} submit @param {Child[]} fields */
const collapsible = (summary, submit, ...fields) =>
  aside(summary, form("form.fields", submit, fields, el("button", summary)));

/** @param {Account} own */
function deletion({ name, guest }) {
  /** @param {Record<string, string>} fields */
  const submit = (fields) =>
    confirm(`Delete ${name}, with all its progress, for good?`) &&
    runAction(async () => {
      await client.call("DELETE", "account", fields);
      signOut();
      refresh();
    });
  const proof = !guest && passwordField("Its password", "password");
  return collapsible("Delete the account", submit, proof);
}

/** @param {Account} own */
function registered(own) {
  const logOut = () =>
    runAction(() =>
      // On a shared machine the login has to go, whether or not the server answers.
      client.call("DELETE", "sessions").finally(() => {
        signOut();
        refresh();
      }),
    );
  /** @param {Record<string, string>} fields */
  const change = (fields) =>
    runAction(async () => {
      signIn(await client.call("POST", "account/password", fields));
      refresh();
      notify("The password is changed, and you are logged out everywhere else.");
    });
  return [
    el("p", "You are ", el("bdi", own.name), "."),
    button("Log out", logOut),
    collapsible(
      "Change the password",
      change,
      passwordField("The present one", "password"),
      passwordField("The new one", "new_password", "new-password"),
    ),
    deletion(own),
  ];
}

export function accountPanel() {
  const own = account();
  if (own && !own.guest) return registered(own);
  /** @param {Record<string, string>} fields */
  const submit = ({ route, name, password }) =>
    runAction(async () => {
      signIn(await client.call("POST", route, { name, password, device: deviceFor(name) }));
      refresh();
    });
  return [
    el(
      "p.quiet",
      "Guests can play everything. Registering keeps your progress, and lets you use it elsewhere.",
    ),
    form(
      "form.fields",
      submit,
      input("Name", { name: "name", required: true, autocomplete: "username" }),
      passwordField("Password", "password"),
      el(
        "div.row",
        h("button", { name: "route", value: "sessions" }, "Log in"),
        h("button", { name: "route", value: "accounts" }, "Register"),
      ),
    ),
    own && deletion(own),
  ];
}
