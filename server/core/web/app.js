// What every screen shares: the login, notices, navigation and the render loop.

import { el, h, patch } from "./dom.js";
import { cancelQuestion, focusMain, listenForInput } from "./input.js";
import { inBrowser } from "./storage.js";
import { Client, Failure } from "./turnpike.js";
import { button } from "./widgets.js";
/** @import { Child } from "./dom.js" */
/** @import { Account } from "./turnpike.js" */

/**
 * @typedef {object} Screen
 * @property {() => Child} render
 * @property {() => string} title
 * @property {(seconds: number) => void} [frame] Before each frame, with the time since the last.
 * @property {(press: KeyPress) => boolean} [key] Returns whether it handled the key.
 * @property {boolean} [hearsNews] Its own socket brings the account's news, and announcements.
 * @property {() => void} [onNews] It lists the account's matches itself, and is told when they change.
 * @property {() => void} [close]
 */
/** @typedef {{ key: string, shiftKey: boolean }} KeyPress Letters are in lower case. */
/** @typedef {{ token: string, account: Account, device?: string }} Login */

const NOTICE_MS = 7000;
const ICON = new URL("icon.svg", import.meta.url).href;
const POLL_MS = 2000;
const page = /** @type {HTMLElement} */ (document.getElementById("page"));

/** The server's address, which may have a path. */
export const root = new URL("..", import.meta.url);
export const client = new Client(root);

/** @type {Screen | undefined} */
let screen;
let notice = "";
let noticeTimer = 0;
let isStale = false;
let isBusy = false;
let isNewScreen = false;
/** What is shown above every screen, and what is shown over it. @type {(() => Child)[]} */
let [topBar, overlay] = [];

/** What a visitor who has no login yet has typed as their name. */
export const newcomer = { name: "" };

/** Who may sign up on this server, and through which providers. @type {import("./protocol.js").LoginOptions} */
export const loginOptions = { signups: "open", providers: [] };

/** What the server says of a ban on the stored login, if there is one. */
export let banNotice = "";

/** A guest's login has its own key, so that it is still there after logging out of an account. @param {"account" | "guest"} kind */
const storageKey = (kind) => `turnpike ${root.pathname} ${kind}`;

/** @returns {Login | null} */
function login() {
  const stored = inBrowser.getItem(storageKey("account"));
  return JSON.parse(stored ?? inBrowser.getItem(storageKey("guest")) ?? "null");
}

export const account = () => login()?.account;

/** Whether the account is a moderator's or a host's. */
export const isStaff = () => (account()?.role ?? "player") !== "player";

/** @param {string} name */
const deviceKey = (name) => `turnpike ${root.pathname} device ${name.trim().toLowerCase()}`;

/** The token that shows that this browser has logged in to an account before. Logging out keeps it. @param {string} name */
export const deviceFor = (name) => inBrowser.getItem(deviceKey(name)) ?? undefined;

/** @param {Login} fresh */
export function signIn(fresh) {
  if (fresh.account.id === account()?.id) signOut();
  const kind = fresh.account.guest ? "guest" : "account";
  inBrowser.setItem(storageKey(kind), JSON.stringify(fresh));
  const { login, name } = fresh.account;
  if (fresh.device) inBrowser.setItem(deviceKey(login ?? name), fresh.device);
  [client.token, banNotice] = [fresh.token, ""];
}

export function signOut() {
  inBrowser.removeItem(storageKey(account()?.guest ? "guest" : "account"));
  [client.token, banNotice] = [login()?.token, ""];
}

/** Stores the account as the server now has it. @param {Account} account */
export function updateAccount(account) {
  const stored = login();
  if (stored && JSON.stringify(stored.account) !== JSON.stringify(account))
    signIn({ ...stored, account });
}

/** Forgets a login that the server no longer knows, and returns whether it did. @returns {Promise<boolean>} */
export async function checkLogin() {
  const token = (client.token = login()?.token);
  try {
    const found = token && (await client.call("GET", "account"));
    if (found && token === client.token) updateAccount(found);
    banNotice = "";
    return false;
  } catch (error) {
    const isRefused = error instanceof Failure && error.code === "unauthorized";
    if (!isRefused || token !== client.token) return false;
    // A banned login is kept, or the next click would make a new guest.
    if (error.banned) return (notify((banNotice = error.message)), false);
    signOut();
    notify("The server no longer knows your login. If its password has changed, log in again.");
    await checkLogin();
    return true;
  }
}

/**
 * Shows a failure. If its cause is a login that was ended elsewhere, it goes to the login form.
 * @param {unknown} error
 * @param {boolean} [mayBeAPassword] Otherwise a refusal is of the token, and several may come at once.
 */
export async function report(error, mayBeAPassword) {
  const isRefused = error instanceof Failure && error.code === "unauthorized" && !error.banned;
  if (error instanceof Failure && error.banned && !mayBeAPassword && !banNotice) {
    banNotice = error.message;
    if (loginOptions.signups !== "open") return refresh();
  }
  if (isRefused && (await checkLogin())) go("?account");
  else if (!isRefused || mayBeAPassword) notify(inWords(error));
}

/** Becomes a guest, unless logged in. */
export async function ensureLogin() {
  const name = newcomer.name.trim();
  client.token = login()?.token;
  if (!client.token) signIn(await client.call("POST", "guests", name ? { name } : {}));
}

/** @param {string} text */
export function notify(text) {
  notice = text;
  clearTimeout(noticeTimer);
  if (text) noticeTimer = setTimeout(() => notify(""), NOTICE_MS);
  update();
}

/** @param {unknown} error */
export function inWords(error) {
  // Each browser has its own words for this, and none tries the same module again without a reload.
  if (error instanceof TypeError && /import.* module/i.test(error.message))
    return "Part of the page did not load. Reload it to go on.";
  return error instanceof Error ? error.message : String(error);
}

/**
 * Runs what the user asked for, and shows a failure. Only one runs at a time, so that a double click
 * buys or creates nothing twice.
 * @param {() => Promise<unknown>} action
 */
export async function runAction(action) {
  if (isBusy) return;
  isBusy = true;
  notify("");
  try {
    await action();
  } catch (error) {
    void report(error, true);
  }
  isBusy = false;
  update();
}

/** Calls `load` now and every so often, until the function that it returns is called. @param {() => Promise<void>} load */
export function poll(load, everyMs = POLL_MS) {
  let isWanted = true;
  void (async () => {
    while (isWanted) {
      await load().then(update, (error) => (isWanted ? report(error) : undefined));
      await new Promise((resolve) => setTimeout(resolve, everyMs));
    }
  })();
  return () => void (isWanted = false);
}

/** @param {string} path Relative to the server's address. @param {object} [state] */
export function go(path, state) {
  history.pushState(state, "", new URL(path, root));
  refresh();
}

/** Like `go`, but going back skips the present address. @param {string} path */
export function redirect(path) {
  history.replaceState(null, "", new URL(path, root));
  refresh();
}

/** Opens the present address again. */
export const refresh = () => dispatchEvent(new PopStateEvent("popstate"));

/** @param {string} path @param {Child} label @param {Record<string, any>} [props] */
export function link(path, label, props) {
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(path);
  };
  return h("a", { href: new URL(path, root).href, onclick, ...props }, label);
}

/** @param {Child[]} children */
export function header(...children) {
  const mark = h("img", { src: ICON, alt: "", width: 26, height: 26 });
  const brand = link("./", [mark, el("span", "Turnpike")], {
    class: "brand",
    "aria-label": "Turnpike lobby",
  });
  return el("header.masthead", brand, children);
}

/** @param {Screen | undefined} next */
export function show(next) {
  screen?.close?.();
  cancelQuestion();
  [screen, isNewScreen] = [next, true];
  patch(page, []);
  update();
}

/** @param {() => Child} above @param {() => Child} over */
export const setSharedParts = (above, over) => void ([topBar, overlay] = [above, over]);

/** Renders again at the next frame. The title is set at once, as a hidden tab has no frames. */
export function update() {
  isStale = true;
  const title = screen?.title() ?? "Turnpike";
  if (document.title !== title) document.title = title;
}

function toast() {
  const dismiss = button("×", () => notify(""), { "aria-label": "Dismiss" });
  return h("p.toast", { role: "alert" }, el("span", notice), dismiss);
}

let lastFrameMs = 0;

/** @param {number} nowMs */
function frame(nowMs) {
  requestAnimationFrame(frame);
  draw((nowMs - lastFrameMs) / 1000);
  lastFrameMs = nowMs;
}

/** @param {number} seconds How far to advance animations. */
function draw(seconds) {
  try {
    screen?.frame?.(seconds);
    if (isStale) {
      isStale = false;
      const focused = document.activeElement;
      patch(page, [topBar?.(), screen?.render(), el("div.toasts", notice && toast(), overlay?.())]);
      const isFocusLost = !focused?.isConnected && document.activeElement === document.body;
      if (isFocusLost || (isNewScreen && !page.querySelector("[autofocus]"))) focusMain();
      isNewScreen = false;
    }
  } catch (error) {
    // A damaged replay fails here, and would again at every frame.
    show(errorScreen(`This cannot be shown: ${error}`));
    reportError(error);
  }
}

/** @param {string} text @returns {Screen} */
export function errorScreen(text) {
  const reason = h("p.panel", { role: "alert" }, text);
  const wayOut = link("./", "To the lobby", { class: "button" });
  const render = () => [header(el("h1", "Sorry")), el("main.narrow", reason, wayOut)];
  return { title: () => "Turnpike", render };
}

requestAnimationFrame(frame);

listenForInput((press) => screen?.key?.(press), update);

// A control shows its new value at once, so its form must not be submitted with the last frame's values.
// It is a microtask because `patch` fires this event too, when it removes a field that is being edited.
addEventListener("change", () => queueMicrotask(() => (update(), draw(0))));

addEventListener("resize", update);

// Another tab has logged in or out.
addEventListener("storage", () => {
  const before = client.token;
  client.token = login()?.token;
  if (before && client.token !== before) refresh();
  update();
});
