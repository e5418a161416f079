// What every screen must pass: axe-core's rules, and on a touch screen the size of what is pressed.

import { join } from "node:path";
import axe from "axe-core";

/** Runs in the page. */
function layoutFaults(isTouch) {
  const faults = [];
  if (document.documentElement.scrollWidth > visualViewport.width + 1)
    faults.push("it scrolls sideways");
  const controls = "a, button, summary, select, input, [role=slider]";
  for (const control of isTouch ? document.querySelectorAll(controls) : []) {
    if (!control.checkVisibility() || control.matches(".spoken")) continue;
    const { width, height } = control.getBoundingClientRect();
    const name = control.ariaLabel ?? (control.innerText || control.outerHTML);
    if (Math.min(width, height) < 43.5) faults.push(`${name} is ${width} by ${height} px`);
  }
  return faults;
}

/** Returns a screen's faults. With `TURNPIKE_SCREENSHOTS`, it saves a picture in that folder too. */
export async function audit(page, name) {
  // A fading element has no one contrast.
  await page.evaluate(() => document.getAnimations().forEach((each) => each.cancel()));
  const { width } = page.viewportSize();
  if (process.env.TURNPIKE_SCREENSHOTS)
    await page.screenshot({ path: join(process.env.TURNPIKE_SCREENSHOTS, `${name}-${width}.png`) });
  if (await page.evaluate(() => !window.axe)) await page.evaluate(axe.source);
  const broken = await page.evaluate(async () => {
    const { violations } = await window.axe.run({ resultTypes: ["violations"], preload: false });
    return violations.map(({ id, nodes }) => `${id} at ${nodes.map((node) => node.target)}`);
  });
  const isTouch = await page.evaluate(() => matchMedia("(pointer: coarse)").matches);
  const faults = [...broken, ...(await page.evaluate(layoutFaults, isTouch))];
  return faults.map((fault) => `${name}: ${fault}`);
}

/** Whether all of an element is in the window without scrolling, and nothing lies over its middle. */
export const isInSight = (locator) =>
  locator.evaluate((element) => {
    const { top, left, bottom, right } = element.getBoundingClientRect();
    const uppermost = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    const fits = Math.min(top, left, innerHeight - bottom, innerWidth - right) > -1;
    return fits && element.contains(uppermost);
  });
