// Raid's screen.

import { h } from "../dom.js";
import { start } from "../lobby/start.js";
import { button, hint, log } from "../widgets.js";
import { ending, title } from "../words.js";
import { board } from "./board.js";
import { abilitiesPanel, bossPanel, partyPanel, status } from "./panels.js";
import { Party } from "./party.js";
import { moment, tell } from "./round.js";
import { isSame } from "./shapes.js";
/** @import { Stage, Table } from "../games.js" */
/** @import { Scene, Tile, View } from "./shapes.js" */

/** @type {Record<string, Tile | undefined>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {Table} table @returns {Stage} */
export function raidStage(table) {
  /** @type {Scene} */
  const scene = table.scene;
  const { story, seat } = table;
  const party = new Party(table);
  const isPlaying = () => party.own.length > 0;
  let beatShown = "";

  /** While a round plays it is skipped instead, as nobody should plan on a board that they have not seen. @param {() => unknown} deed */
  const command = (deed) => () =>
    story.isAtTheEnd ? party.plan.isOpen && deed() : story.seek(Infinity);
  const commit = command(() => party.plan.ready || party.plan.commit());
  const askForHint = command(() => party.askForHint());
  const restart = command(() => party.toggleRestart());

  /** @param {Tile} tile */
  function press(tile) {
    const hero = moment(story).view.heroes.find(
      (each) => each.hp > 0 && isSame(party.target(each), tile),
    );
    if (isPlaying() && !story.isAtTheEnd) story.seek(Infinity);
    else if (hero) party.selected = hero.class;
    else if (isPlaying() && !party.place(tile))
      party.advice = `You cannot put the ${title(party.selected)} there.`;
  }

  const controls = () =>
    h(
      "div.row",
      {},
      button([story.isAtTheEnd ? "End movement" : "Skip", hint("Enter")], commit, {
        class: party.isPlanning && !party.plan.ready && "primary",
      }),
      button(["Hint", hint("H")], askForHint),
      button(["Restart", hint("R")], restart, {
        "aria-pressed": Boolean(party.plan.orders.restart),
      }),
    );

  return {
    render() {
      const shown = moment(story);
      const told = shown.recent
        .flatMap(tell)
        .filter(({ text }, index, all) => text !== all[index - 1]?.text);
      return h(
        "div.raid-stage",
        {},
        h(
          "div.arena",
          {},
          h("div.floor", {}, board(scene, shown, party, press)),
          h("p.status", { role: "status" }, status(table, shown.view, party)),
          isPlaying() && controls(),
        ),
        h(
          "div.stack",
          {},
          bossPanel(scene, shown.view, party),
          partyPanel(table, shown.view, party),
          abilitiesPanel(scene, party),
          told.length > 0 ? log(told) : h("p.quiet", {}, scene.about),
        ),
      );
    },

    headline() {
      /** @type {View} */
      const { round, attempt } = story.viewBefore(story.index);
      return `${scene.name} · round ${round} of ${scene.rounds}${attempt > 1 ? ` · attempt ${attempt}` : ""}`;
    },

    frame() {
      const before = beatShown;
      beatShown = moment(story).beat;
      return before !== beatShown;
    },

    key({ key }) {
      /** @type {View} */
      const { heroes } = story.latest;
      const [direction, numbered] = [DIRECTIONS[key], heroes[Number(key) - 1]];
      if (numbered) party.selected = numbered.class;
      if (numbered || !isPlaying()) return Boolean(numbered);
      const stand = command(() =>
        heroes.some((hero) => hero.class === party.selected && party.place(hero.at)),
      );
      const deed = direction
        ? command(() => party.step(direction))
        : { Enter: commit, h: askForHint, r: restart, Backspace: stand }[key];
      deed?.();
      return Boolean(deed);
    },

    verdict({ reason }) {
      /** @type {View} */
      const { round, boss } = story.latest;
      /** @type {Record<string, string | undefined>} */
      const words = {
        victory: `Victory! ${scene.boss_name} fell in round ${round}.`,
        defeat: `Defeat. ${scene.boss_name} had ${boss.hp} health left.`,
      };
      const [seats, bots, level] = [table.match.seats.length, scene.bots.length, scene.next_level];
      // Company has to be gathered again.
      const goesOn = reason === "victory" && level && seat !== null && seats === bots + 1;
      return [
        h("h2", {}, words[reason] ?? ending(reason)),
        goesOn &&
          button("Next level", () => start({ game: "raid", seats, bots, options: { level } }), {
            class: "primary",
          }),
      ];
    },

    hear: (message) => party.hear(message),
    close: () => party.plan.close(),
  };
}
