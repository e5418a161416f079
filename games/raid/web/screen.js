// Raid's screen.

import { el, h } from "../../dom.js";
import { ask } from "../../input.js";
import { start } from "../../lobby/start.js";
import { button, hint, log } from "../../widgets.js";
import { title } from "../../words.js";
import { board } from "./board.js";
import { abilitiesPanel, bossPanel, partyPanel, status, whereabouts } from "./panels.js";
import { Planner } from "./planner.js";
import { moment } from "./round.js";
import { isSame } from "./common.js";
/** @import { GameScreen, MatchContext } from "../../games.js" */
/** @import { Scene, View } from "./types.js" */
/** @import { Tile } from "./common.js" */

/** @type {Record<string, Tile | undefined>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {MatchContext} context @returns {GameScreen} */
export function raidScreen(context) {
  /** @type {Scene} */
  const scene = context.scene;
  const { playback } = context;
  const planner = new Planner(context);
  const isPlaying = () => planner.own.length > 0;
  let shownStepKey = "";

  /** While a round plays it is skipped instead, as nobody should plan on a board that they have not seen. @param {() => unknown} action */
  const command = (action) => () =>
    playback.isAtTheEnd ? planner.plan.isOpen && action() : playback.seek(Infinity);
  const commit = command(() => planner.plan.ready || planner.plan.commit());
  const askForHint = command(() => planner.askForHint());
  const restart = command(async () => {
    const { orders, turn } = planner.plan;
    const isWanted =
      !orders.restart && (await ask("Give up this attempt, and begin the level again?", "Restart"));
    if (turn === planner.plan.turn && isWanted !== Boolean(orders.restart))
      planner.setRestart(isWanted);
  });
  const decline = command(() => planner.restartAsker !== undefined && planner.setDeclines(true));

  /** @param {Tile} tile */
  function press(tile) {
    const { heroes } = moment(playback).view;
    const hero = heroes.find((each) => each.hp > 0 && isSame(planner.target(each), tile));
    if (isPlaying() && !playback.isAtTheEnd) playback.seek(Infinity);
    else if (hero) planner.selected = hero.class;
    else if (isPlaying() && !planner.place(tile))
      planner.advice = `You cannot put the ${title(planner.selected)} there.`;
  }

  const controls = () =>
    el(
      "div.row",
      button([playback.isAtTheEnd ? "End movement" : "Skip", hint("Enter")], commit, {
        class: planner.isPlanning && !planner.plan.ready && "primary",
      }),
      planner.restartAsker === undefined
        ? button(["Hint", hint("H")], askForHint)
        : button(["Decline", hint("D")], decline),
      button([planner.restartAsker === undefined ? "Restart" : "Agree", hint("R")], restart, {
        "aria-pressed": Boolean(planner.plan.orders.restart),
      }),
    );

  return {
    render() {
      const shown = moment(playback);
      const isOpening = shown.view.round === 1 && isPlaying();
      return el(
        "div.raid-screen",
        isOpening && scene.about && el("p.level-about", scene.about),
        el(
          "div.arena",
          el("div.floor", board(scene, shown, planner, press)),
          h("p.status", { role: "status" }, status(context, shown.view, planner)),
          whereabouts(shown.view, planner),
          isPlaying() && controls(),
        ),
        el(
          "div.stack",
          bossPanel(scene, shown.view, planner),
          partyPanel(context, shown.view, planner),
          abilitiesPanel(scene, planner),
          shown.log.length > 0 && log([shown.log], "The last round"),
          !isOpening && el("p.quiet", scene.about),
        ),
      );
    },

    headline() {
      /** @type {View} */
      const { round, attempt } = playback.viewBefore(playback.index);
      return `${scene.name} · round ${round} of ${scene.rounds}${attempt > 1 ? ` · attempt ${attempt}` : ""}`;
    },

    frame() {
      const before = shownStepKey;
      shownStepKey = moment(playback).stepKey;
      return before !== shownStepKey;
    },

    key({ key }) {
      /** @type {View} */
      const { heroes } = playback.latest;
      const [direction, numbered] = [DIRECTIONS[key], heroes[Number(key) - 1]];
      if (numbered) planner.selected = numbered.class;
      if (numbered || !isPlaying()) return Boolean(numbered);
      const stand = command(() =>
        heroes.some((hero) => hero.class === planner.selected && planner.place(hero.at)),
      );
      const action = direction
        ? command(() => planner.step(direction))
        : { Enter: commit, h: askForHint, r: restart, d: decline, Backspace: stand }[key];
      action?.();
      return Boolean(action);
    },

    result({ outcome, ending }) {
      const seats = context.match.seats.length;
      const bots = scene.bots.length;
      const level = scene.next_level;
      // Other players would have to be invited again, so only a lone player goes straight on.
      const goesOn =
        outcome.reason === "victory" && level && context.viewer !== null && seats === bots + 1;
      const playNext = () => start({ game: "raid", seats, bots, options: { level } });
      return [el("h2", ending), goesOn && button("Next level", playNext, { class: "primary" })];
    },

    onMessage: (message) => planner.onMessage(message),
    close: () => planner.plan.close(),
  };
}
