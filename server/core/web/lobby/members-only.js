// What a visitor sees on a server whose sign-ups are not open.

import {
  banNotice,
  client,
  deviceFor,
  header,
  loginOptions,
  refresh,
  runAction,
  signIn,
  signOut,
} from "../app.js";
import { el, h } from "../dom.js";
import { button, form, input, panel } from "../widgets.js";
import { passwordField, providerButtons, storageWarning } from "./account.js";
/** @import { Screen } from "../app.js" */

/** @param {string} route @param {object} body */
const enter = (route, body) =>
  runAction(async () => {
    signIn(await client.call("POST", route, body));
    // A link that is copied from the address bar must not give the invitation away.
    const here = new URL(location.href);
    here.searchParams.delete("invitation");
    history.replaceState(null, "", here);
    refresh();
  });

/** @param {string} label */
const nameField = (label) =>
  input(label, { name: "name", required: true, autocomplete: "username" });

/** @param {{ code: string }} invitation */
function logIn(invitation) {
  /** @param {Record<string, string>} fields */
  const submit = ({ name, password }) =>
    enter("sessions", { name, password, device: deviceFor(name) });
  const fields = [nameField("Name"), passwordField("Password", "password")];
  return panel(
    "Members",
    form("form.fields", submit, fields, el("button", "Log in")),
    providerButtons("Log in", () => invitation.code),
  );
}

/** @param {{ code: string }} invitation */
function signUp(invitation) {
  /** @param {Record<string, string>} fields */
  const submit = ({ name, password }) =>
    enter("accounts", { name, password, invitation: invitation.code });
  /** @param {{ target: HTMLInputElement }} event */
  const oninput = ({ target }) => (invitation.code = target.value);
  const code = { value: invitation.code, oninput, required: true, autocomplete: "off" };
  return panel(
    "Have an invitation?",
    form(
      "form.stack",
      submit,
      input("Its code or link", code),
      nameField("Choose a name"),
      passwordField("Choose a password", "password", "new-password"),
      el("div.row", el("button.primary", "Join")),
    ),
    providerButtons("Join", () => invitation.code),
  );
}

/** @param {URLSearchParams} query @returns {Screen} */
export function membersOnly(query) {
  const invitation = { code: query.get("invitation") ?? "" };
  function panels() {
    if (banNotice) {
      const logOut = button("Log out", () => (signOut(), refresh()));
      return panel("You are banned", h("p", { role: "alert" }, banNotice), el("div.row", logOut));
    }
    if (loginOptions.signups === "closed")
      return [logIn(invitation), el("p.quiet", "To become a member, ask the host for an account.")];
    return query.has("invitation")
      ? [signUp(invitation), logIn(invitation)]
      : [logIn(invitation), signUp(invitation)];
  }
  return {
    title: () => "Members only · Turnpike",
    render: () => [header(el("h1", "Members only")), el("main.narrow", storageWarning(), panels())],
  };
}
