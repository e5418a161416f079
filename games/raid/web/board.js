// The tiles, and the pieces that slide over them.

import { el, h } from "../../dom.js";
import { portrait } from "./portraits.js";
import { button } from "../../widgets.js";
import { title } from "../../words.js";
import { glyph, has, isSame } from "./common.js";
/** @import { Planner } from "./planner.js" */
/** @import { moment } from "./round.js" */
/** @import { Hero, Mark, Scene } from "./types.js" */
/** @import { Tile } from "./common.js" */

/** @param {Tile} tile */
const at = ([x, y]) => ({ "--x": x, "--y": y });

/** @param {Mark[]} marks */
const glyphs = (marks) => el("span.marks-here", ...marks.map((mark) => glyph(mark.symbol)));

/** @param {Scene} scene @param {ReturnType<typeof moment>} shown @param {Planner} planner @param {(tile: Tile) => void} press */
export function board(scene, { view, step, stepKey }, planner, press) {
  const living = view.heroes.filter((hero) => hero.hp > 0);
  const chosen = planner.isPlanning
    ? living.find((hero) => hero.class === planner.selected)
    : undefined;
  const acting = step.find((event) => event.kind === "ability");
  /** Whom the acting or chosen hero's ability reaches. */
  const reached = acting ?? planner.forecast(planner.selected);

  /** @param {Tile} tile */
  function square(tile) {
    const danger = view.danger.find((each) => isSame(each.at, tile));
    const marks = view.marks.filter((mark) => has(mark.tiles, tile));
    const stander = living.find((hero) => isSame(planner.target(hero), tile));
    const starter = living.find((hero) => isSame(hero.at, tile));
    const isInReach = chosen && has(chosen.reach, tile) && !stander;
    const isStruck = step.some((event) => event.kind === "attack" && has(event.tiles, tile));
    const words = [
      `Column ${tile[0] + 1}, row ${tile[1] + 1}`,
      isSame(view.boss.at, tile) && scene.boss_name,
      stander && title(stander.class),
      isInReach && "in reach",
      danger && `struck for ${danger.damage}`,
      ...marks.map((mark) => mark.name),
    ];
    const label = words.filter(Boolean).join(", ");
    const looks = [
      "repeats",
      (tile[0] + tile[1]) % 2 === 1 && "odd",
      danger && "danger",
      isInReach && "reach",
      isStruck && "struck",
    ];
    const contents = [
      danger && el("b", danger.areas > 3 ? `!×${danger.areas}` : "!".repeat(danger.areas)),
      marks.length > 0 && glyphs(marks),
      starter && !stander && h("span.start", { class: starter.class }, portrait(starter.class)),
    ];
    const areas = Math.min(danger?.areas ?? 0, 3);
    const props = {
      class: looks,
      "aria-label": label,
      title: label,
      tabindex: -1,
      "--areas": areas,
    };
    return button(contents, () => press(tile), props);
  }

  /** @param {Hero} hero */
  function piece(hero) {
    const hurt = step
      .filter((event) => event.kind === "hurt")
      .filter((event) => event.hero === hero.class)
      .reduce((sum, event) => sum + event.damage, 0);
    const looks = [
      hero.class,
      (acting?.hero ?? chosen?.class) === hero.class && "chosen",
      reached?.with.includes(hero.class) && "reached",
      planner.own.length > 0 && planner.own.every((own) => own.class !== hero.class) && "ally",
      hero.hp === 0 && "fallen",
    ];
    return h(
      "div.piece",
      { key: hero.class, class: looks, "aria-hidden": true, ...at(planner.target(hero)) },
      portrait(hero.class),
      el("span.hearts", "♥".repeat(hero.hp)),
      glyphs(view.marks.filter((mark) => mark.on.includes(hero.class))),
      hurt > 0 && h("span.pop", { key: stepKey }, `−${hurt}`),
    );
  }

  const blow =
    step.find((event) => event.kind === "ability" || event.kind === "storm")?.damage ?? 0;
  const bossLooks = [Boolean(reached?.damage) && "reached", view.boss.hp === 0 && "fallen"];
  const squares = Array.from({ length: scene.width * scene.height }, (_, index) =>
    square([index % scene.width, Math.floor(index / scene.width)]),
  );
  return h(
    "div.board",
    { role: "group", "aria-label": "Board", "--columns": scene.width, "--rows": scene.height },
    squares,
    h(
      "div.piece.boss",
      { class: bossLooks, "aria-hidden": true, ...at(view.boss.at) },
      portrait("boss"),
      blow > 0 && h("span.pop", { key: stepKey }, `−${blow}`),
    ),
    view.heroes.map(piece),
  );
}
