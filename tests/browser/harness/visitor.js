// Chromium, and what a visitor does in it.

import { chromium } from "playwright-core";
import { Client, unpack } from "../../../server/core/web/turnpike.js";

export const LAPTOP = { viewport: { width: 1280, height: 720 } };
export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
export const SIDEWAYS = { ...PHONE, viewport: { width: 640, height: 360 } };

/** The headless shell has no browser window around each page, which saves much of a test's time. */
export const launch = () =>
  chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium-headless-shell" });

/** A socket's message, in either encoding. */
export const parse = (payload) =>
  typeof payload === "string" ? JSON.parse(payload) : unpack(payload);

/** The page redraws at its next frame, so late frames expose a test that acts on the old screen. */
function delayFrames(delayMs) {
  const request = requestAnimationFrame;
  window.requestAnimationFrame = (draw) => setTimeout(() => request(draw), delayMs);
}

/** Opens a page in a profile of its own. */
export async function visit(browser, address, device = LAPTOP, report = console.error) {
  const page = await (await browser.newContext(device)).newPage();
  const frameDelayMs = Number(process.env.TURNPIKE_FRAME_DELAY_MS);
  if (frameDelayMs) await page.addInitScript(delayFrames, frameDelayMs);
  page.on("pageerror", (error) => report(error.stack));
  page.on(
    "console",
    (message) => /Content Security|Trusted/.test(message.text()) && report(message.text()),
  );
  page.allowedOrigins = [new URL(address).origin];
  page.on("request", (request) => {
    const url = request.url();
    if (!page.allowedOrigins.some((origin) => url.startsWith(origin))) report(url);
  });
  page.on("dialog", (dialog) => report(dialog.message()));
  const listeners = new Set();
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) =>
      listeners.forEach((listen) => listen(parse(payload))),
    ),
  );
  /** The next such message from the server. */
  page.receives = (isWanted) =>
    new Promise((heard) => listeners.add((message) => isWanted(message) && heard(message)));
  await page.goto(address);
  return page;
}

export const button = (page, name) =>
  page.getByRole("button", { name, exact: typeof name === "string" });

export const link = (page, name) => page.getByRole("link", { name, exact: true }).first();

/** Answers the question that the page has asked, and returns its text. */
export async function answer(page, label) {
  const dialog = page.getByRole("dialog");
  const question = await dialog.getByRole("paragraph").innerText();
  await button(dialog, label).click();
  await dialog.waitFor({ state: "detached" });
  return question;
}

export async function resign(page) {
  await button(page, "Resign").click();
  await answer(page, "Resign");
}

/** A client with the page's login, as its player would have on another device. */
export async function clientOf(page) {
  const token = await page.evaluate(() => {
    const key = Object.keys(localStorage)
      .sort()
      .find((each) => /(account|guest)$/.test(each));
    return JSON.parse(localStorage.getItem(key)).token;
  });
  return new Client(new URL(page.url()).origin, token);
}

export const sees = (page, text) =>
  page.getByText(text).filter({ visible: true }).first().waitFor();

export const codeOf = (page) => page.url().match(/\/m\/(\w+)/)[1];

export async function takeSeat(page, name) {
  await page.getByLabel("Your name").fill(name);
  await button(page, "Take a seat").click();
}

/** Makes a match, and gives the page of a guest who has followed its link. */
export async function seatIn(server, open, request) {
  const { link } = await (await server.guest()).call("POST", "matches", request);
  const page = await open(link);
  await takeSeat(page, "Ann");
  return page;
}

/** Waits until a turn of road is open and on show. */
export async function reachTurn(page, turn) {
  await page
    .getByRole("heading", { level: 1 })
    .filter({ hasText: new RegExp(`turn ${turn}\\b`) })
    .waitFor();
  await button(page, "Go").waitFor();
}
