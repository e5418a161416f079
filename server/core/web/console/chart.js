// A small line chart of one figure over time.

import { el, h } from "../dom.js";

const [WIDTH, HEIGHT] = [120, 32];

/** @param {string} label @param {number[]} values Oldest first. @param {boolean} [isBad] Whether any above 0 is a fault. */
export function chart(label, values, isBad) {
  const most = Math.max(0, ...values);
  // One sample still makes a line.
  const points = (values.length === 1 ? [values[0], values[0]] : values).map(
    (value, index, all) =>
      `${(index * WIDTH) / (all.length - 1)} ${HEIGHT - 1 - (value * (HEIGHT - 2)) / (most || 1)}`,
  );
  const props = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none" };
  return h(
    "figure.chart",
    { class: isBad && most > 0 && "bad" },
    el("figcaption", el("span.quiet", label), el("strong", values.at(-1) ?? 0)),
    h("svg", { ...props, "aria-hidden": true }, h("path", { d: `M${points.join("L")}` })),
    el("span.quiet", `at most ${most}`),
  );
}
