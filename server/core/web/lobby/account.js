// Naming a guest, and making, changing and ending a login.

import {
  account,
  runAction,
  client,
  deviceFor,
  header,
  link,
  loginOptions,
  newcomer,
  refresh,
  signIn,
  signOut,
  notify,
  update,
  updateAccount,
} from "../app.js";
import { el, h } from "../dom.js";
import { ask } from "../input.js";
import { isStorageBlocked } from "../storage.js";
import { aside, button, form, input, panel } from "../widgets.js";
/** @import { Screen } from "../app.js" */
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
export const passwordField = (label, name, autocomplete = "current-password") =>
  input(label, { name, type: "password", required: true, autocomplete });

/** @param {string} verb @param {() => string} [invitation] */
export function providerButtons(verb, invitation) {
  /** @param {string} name */
  const begin = (name) =>
    runAction(async () =>
      (await import("./outside-login.js")).begin(name, invitation?.() || undefined),
    );
  const all = loginOptions.providers.map((name) =>
    button(`${verb} with ${name}`, () => begin(name)),
  );
  return all.length > 0 && el("div.row", all);
}

/** @param {string} summary @param {Parameters<typeof form>[1]} submit @param {Child[]} fields */
const collapsible = (summary, submit, ...fields) =>
  aside(summary, form("form.fields", submit, fields, el("button", summary)));

/** @param {Account} own */
function deletion({ name, guest, outside }) {
  /** @param {Record<string, string>} fields */
  const submit = async (fields) =>
    (await ask(`Delete ${name}, with all its progress, for good?`, "Delete")) &&
    runAction(async () => {
      await client.call("DELETE", "account", fields);
      signOut();
      refresh();
      notify(`${name} is deleted.`);
    });
  const proof = !guest && !outside && passwordField("Its password", "password");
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
    el(
      "p",
      ["You are ", el("bdi", own.name)],
      own.login && [", and you log in as ", el("bdi", own.login)],
      ".",
    ),
    button("Log out", logOut),
    renaming(),
    !own.outside &&
      collapsible(
        "Change the password",
        change,
        passwordField("The present one", "password"),
        passwordField("The new one", "new_password", "new-password"),
      ),
    deletion(own),
  ];
}

function renaming() {
  /** @param {Record<string, string>} fields */
  const submit = (fields) =>
    runAction(async () => {
      updateAccount(await client.call("POST", "account/name", fields));
      notify(`You are now ${account()?.name}.`);
    });
  const field = input("New name", { name: "name", required: true, autocomplete: "nickname" });
  return collapsible("Change your name", submit, field);
}

/** Enter presses neither button. A new name may be a mistyped one, and has no route. @param {string} name */
async function routeFor(name) {
  const found = await client
    .call("GET", `history?limit=1&name=${encodeURIComponent(name)}`)
    .catch((error) => (error.code === "not_found" ? null : Promise.reject(error)));
  if (!found) return "";
  return found.account === account()?.id ? "accounts" : "sessions";
}

export function accountPanel() {
  const own = account();
  if (own && !own.guest) return registered(own);
  /** @param {Record<string, string>} fields */
  const submit = ({ route, name, password }) =>
    runAction(async () => {
      const body = { name, password, device: deviceFor(name) };
      route ||= await routeFor(name);
      // A player who has changed their name still logs in with the old one, which nobody is called.
      const login = await client.call("POST", route || "sessions", body).catch(async (error) => {
        if (route || error.code !== "unauthorized") throw error;
        if (!(await ask(`Nobody is called ${name}. Register that name?`, "Register"))) return null;
        return client.call("POST", (route = "accounts"), body);
      });
      if (!login) return;
      signIn(login);
      refresh();
      const done = route === "accounts" ? "have registered a new account," : "are logged in as";
      notify(`You ${done} ${account()?.name}.`);
    });
  return [
    own && [el("p", "You are ", el("bdi", own.name), ", a guest."), renaming()],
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
        h("button.spoken", { tabindex: -1, "aria-hidden": true }),
        h("button", { name: "route", value: "sessions" }, "Log in"),
        h("button", { name: "route", value: "accounts" }, "Register"),
      ),
    ),
    providerButtons("Log in"),
    own && deletion(own),
  ];
}

/** For a guest who has something to lose. Safari forgets a site's data after a week without a visit. */
export const registerAdvice = () =>
  account()?.guest &&
  el(
    "p.row.advice",
    el("span", "Only this browser knows you, and it may forget."),
    link("?account", "Register to keep your progress", { class: "button" }),
  );

export const storageWarning = () =>
  isStorageBlocked &&
  el("p.advice", "This browser blocks the site's data, so a reload will log you out.");

/** @returns {Screen} */
export const accountScreen = () => ({
  title: () => "Account · Turnpike",
  render: () => [
    header(el("h1", "Your account")),
    el(
      "main.narrow",
      panel("Account", accountPanel()),
      link("./", "To the lobby", { class: "button" }),
    ),
  ],
});
