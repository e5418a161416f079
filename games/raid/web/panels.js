// The words beside the board.

import { el, h } from "../../dom.js";
import { waitingText, nameOf } from "../../match/parts.js";
import { portrait } from "./portraits.js";
import { bar, button, panel, spoken } from "../../widgets.js";
import { counted, listed, signed, title } from "../../words.js";
import { glyph } from "./common.js";
/** @import { MatchContext } from "../../games.js" */
/** @import { Planner } from "./planner.js" */
/** @import { Hero, Mark, Scene, View } from "./types.js" */

const PIPS = 3;

/** @param {number} count @param {string} full @param {string} empty */
const pips = (count, full, empty) => full.repeat(Math.min(count, PIPS)).padEnd(PIPS, empty);

/** @param {Mark} mark */
function markLine({ symbol, name, on, fuse, effect }) {
  const when = ["now", "next round"][fuse] ?? `in ${fuse} rounds`;
  const whom = on.length > 0 ? ` on ${listed(on.map(title))}` : "";
  const heading = el("strong.special", `${glyph(symbol)} ${name}`);
  return el("p", heading, `${whom}, ${when}: ${effect ?? "what does it do?"}`);
}

/** @param {Scene} scene @param {View} view @param {Planner} planner */
export function bossPanel(scene, { boss, marks }, { preview }) {
  const health = el(
    "strong.end",
    `${boss.hp} / ${scene.boss_hp}`,
    preview && ` → ${preview.boss_hp}`,
  );
  const storm = boss.storm > 0 && ` In a storm for ${boss.storm} more.`;
  return el(
    "section.panel.foe",
    el("div.row", el("h2", scene.boss_name), health),
    bar(boss.hp / scene.boss_hp, "bad"),
    el("p", `Casting ${listed(boss.casting) || "nothing"}.`, storm),
    marks.map(markLine),
  );
}

/** @param {MatchContext} context @param {Planner} planner @param {Hero} hero */
function heroRow(context, planner, hero) {
  const forecast = planner.forecast(hero.class);
  const change = (forecast?.hp ?? hero.hp) - hero.hp;
  const planned = forecast?.ability
    ? `${title(forecast.ability)} ${forecast.damage || ""}`
    : "nothing";
  const action =
    hero.hp === 0
      ? "fallen"
      : forecast && (context.scene.bots.includes(hero.seat) ? "moves after you" : planned);
  const owner =
    context.match.seats.length > 1 && hero.seat !== context.viewer && nameOf(context, hero.seat);
  const words = [
    portrait(hero.class),
    el("span.who", title(hero.class), " ", el("bdi.quiet", owner), el("small", action)),
    h(
      "span.bad",
      { title: "Hearts", "aria-hidden": true },
      change !== 0 && h("span", { class: change > 0 && "good" }, `${signed(change)} `),
      pips(hero.hp, "♥", "♡"),
    ),
    h(
      "span.rp",
      { title: "Resource points. A plus means that more are due", "aria-hidden": true },
      pips(hero.rp, "●", "○"),
      forecast?.rp_due && forecast.hp > 0 && "+",
    ),
    spoken(`${counted(hero.hp, "heart")}, ${counted(hero.rp, "resource point")}`),
  ];
  return button(words, () => (planner.selected = hero.class), {
    class: ["hero", hero.class],
    "aria-pressed": planner.selected === hero.class,
  });
}

/** @param {MatchContext} context @param {View} view @param {Planner} planner */
export const partyPanel = (context, view, planner) =>
  el(
    "div.party",
    view.heroes.map((hero) => heroRow(context, planner, hero)),
    el(
      "small.quiet",
      "● is a resource point (RP), which abilities spend. A + means that more come after this round. » « marks whom the chosen hero reaches.",
    ),
  );

/** @param {Scene} scene @param {Planner} planner */
export function abilitiesPanel(scene, planner) {
  const info = scene.classes.find((each) => each.class === planner.selected);
  const active = planner.forecast(planner.selected)?.ability;
  if (!info) return;
  const rows = info.abilities.map(({ ability, about }) => {
    const words = [ability === active && "▶ ", el("b", title(ability)), `: ${about}`];
    return h("p", { class: ability !== active && "quiet" }, words);
  });
  return panel(title(info.class), el("p.quiet", `Moves ${info.moves}; ${info.gains}`), rows);
}

/** What the board shows of the chosen hero, for a screen reader. @param {View} view @param {Planner} planner */
export function whereabouts({ heroes, boss }, planner) {
  const hero = heroes.find((each) => each.class === planner.selected);
  const forecast = planner.forecast(planner.selected);
  const place = (/** @type {number[]} */ [x, y]) => `column ${x + 1}, row ${y + 1}`;
  const text =
    hero &&
    forecast &&
    [
      `${title(hero.class)} on ${place(planner.target(hero))}: `,
      forecast.ability ? `${title(forecast.ability)}, ${forecast.damage} damage` : "no ability",
      `, ${counted(forecast.hp, "heart")} left. The boss is on ${place(boss.at)}.`,
    ].join("");
  return spoken(text, { role: "status" });
}

/** @param {MatchContext} context @param {View} view @param {Planner} planner */
export function status(context, view, planner) {
  const { plan, preview, own } = planner;
  if (!context.playback.isAtTheEnd) return "";
  if (!plan.isOpen || own.length === 0) return waitingText(context);
  const asker = planner.restartAsker;
  if (asker !== undefined) return `${nameOf(context, asker)} asks to restart. Do you agree?`;
  if (plan.ready) return plan.isStored ? `Ready. ${waitingText(context)}` : "Sending your moves…";
  if (planner.advice) return planner.advice;
  if (plan.orders.restart) return "You have asked to restart. It needs everyone.";
  if (view.round === context.scene.rounds) return "The last round: the boss must fall now.";
  const doomed = own.find((hero) => planner.forecast(hero.class)?.hp === 0);
  if (doomed) return `The ${title(doomed.class)} would fall there.`;
  if (preview?.unknown.length)
    return `The forecast leaves out ${preview.unknown.map(glyph).join(" ")}, which you have not seen go off.`;
  return "Your move. Choose a hero, then a tile. Striped tiles will be struck.";
}
