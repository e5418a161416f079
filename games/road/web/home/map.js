// The tab for the map: the towns, the roads between them, and the news.

import { el, h } from "../../../dom.js";
import { panel } from "../../../widgets.js";
import { listed, spelled, title } from "../../../words.js";
import { offerRow, tilePanel } from "./offers.js";
/** @import { Gang, Town } from "../types.js" */
/** @import { Desk } from "./home.js" */

/** By danger, from 1 to 5. */
const COLOURS = ["#6fe0a0", "#a9dc6f", "#ffd25e", "#ff9d5c", "#ff7d72"];

/** @param {Gang} gang */
function picture({ town: here, wasteland: { towns, roads } }) {
  const placeOf = (/** @type {string} */ name) =>
    towns.find((town) => town.name === name)?.at ?? [0, 0];
  const lines = roads.map(({ between, danger }) =>
    h("path", { d: `M${between.map(placeOf).join("L")}`, stroke: COLOURS[danger - 1] }),
  );
  const chances = roads.map(({ between, ambush_chance }) => {
    const [[x, y], [toX, toY]] = between.map(placeOf);
    return h("small", { "--x": (x + toX) / 2, "--y": (y + toY) / 2 }, `${ambush_chance}%`);
  });
  const names = towns.map(({ name, at: [x, y], danger }) =>
    h(
      "b",
      { "--x": x, "--y": y, "--colour": COLOURS[danger - 1], class: name === here && "here" },
      title(name),
    ),
  );
  return h(
    "div.wasteland",
    { role: "img", "aria-label": `The map. You are in ${title(here)}.` },
    el(
      "div",
      h("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, lines),
      chances,
      names,
    ),
  );
}

/** @param {Town} town */
function townTile({ name, about, danger, pirates, sells, finds, tracks }) {
  return el(
    "li.tile",
    el("h3", `${title(name)} · danger ${danger}`),
    el("p", `${about}.`),
    el(
      "p",
      `The ${pirates.name}, under ${pirates.chief}, are at ${pirates.piracy}%. ${pirates.about}.`,
    ),
    finds.length > 0 && el("p.good", `Found near it: ${listed(finds.map(spelled))}.`),
    el("p.quiet", `It sells ${listed(sells.map(spelled))}. Tracks: ${listed(tracks)}.`),
  );
}

/** @param {Gang} gang @param {Desk} desk */
export function map(gang, { act }) {
  const { towns, news } = gang.wasteland;
  return [
    panel(
      "The wasteland",
      picture(gang),
      el("p.quiet", "Each road shows its chance of an ambush."),
    ),
    panel(
      `Roads from ${title(gang.town)}`,
      el(
        "ul.rows.offers",
        gang.journeys.map((offer) => offerRow(offer, "Drive", act)),
      ),
    ),
    news.length > 0 &&
      panel(
        "News",
        news.map((text) => el("p", text)),
      ),
    tilePanel("Towns", towns.map(townTile), ""),
  ];
}
