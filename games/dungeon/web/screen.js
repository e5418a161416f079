// Dungeon's screen, between fights and in them.

import { el, h } from "../../dom.js";
import { waitingText, nameOf } from "../../match/parts.js";
import { button, log } from "../../widgets.js";
import { dotted } from "../../words.js";
import { Chooser } from "./chooser.js";
import { describe, fighter, rooms, strip } from "./field.js";
import { momentReader } from "./moment.js";
import { goods, isHero } from "./common.js";
/** @import { GameScreen, MatchContext } from "../../games.js" */
/** @import { Combatant, Scene, View } from "./types.js" */

/** @type {Record<string, string>} */
const SYSTEMS = { meter: "meter", turnpoints: "turn points", atb: "real time" };

/** @param {MatchContext} context @returns {GameScreen} */
export function dungeonScreen(context) {
  /** @type {Scene} */
  const scene = context.scene;
  const { playback, viewer } = context;
  const [chooser, moment] = [new Chooser(context), momentReader(playback)];
  /** Whom the viewer has clicked to look at, and what the menu pointed at then. @type {{ id: number, label?: string } | undefined} */
  let inspected;
  const canSkip = () => chooser.isPlaying && !chooser.isOnClock && !playback.isAtTheEnd;

  /** The viewer's own loot, or else each player's, by name. @param {View} view */
  function loot({ companies }) {
    const own = companies.find((each) => each.seat === viewer);
    if (scene.dungeon === null) return "";
    if (own) return `Your loot: ${goods(own.loot)}`;
    return dotted(...companies.map((each) => `${nameOf(context, each.seat)}: ${goods(each.loot)}`));
  }

  /** @param {Combatant} each */
  function press({ id }) {
    const aimed = chooser.choices.find((choice) => choice.subject === id);
    if (aimed) chooser.pick(aimed);
    else if (chooser.hero?.id !== id && chooser.ready.some((hero) => hero.id === id))
      chooser.selectHero(id);
    else inspected = inspected?.id === id ? undefined : { id, label: chooser.choice?.label };
  }

  function status() {
    const votes = [...chooser.votes].map(
      ([voter, vote]) => `${nameOf(context, voter)} votes to ${vote}.`,
    );
    const { vote } = chooser;
    if (chooser.canChoose && chooser.hero) return `${chooser.hero.name} is ready.`;
    if (chooser.isOnClock) return "The meters are filling.";
    if (!playback.isAtTheEnd) return "";
    return [
      vote && `You vote to ${vote}.`,
      ...votes,
      votes.length > 0 && "A tie goes to caution.",
      (vote || !chooser.canChoose) && waitingText(context),
    ]
      .filter(Boolean)
      .join(" ");
  }

  return {
    render() {
      const shown = moment();
      const { view } = shown;
      const { choice, hero } = chooser;
      if (inspected && inspected.label !== choice?.label) inspected = undefined;
      const subject = view.combatants[inspected?.id ?? choice?.subject ?? -1];
      /** @param {Combatant} each */
      const card = (each) =>
        fighter(scene, shown, each, {
          isPointedAt: each.id === subject?.id,
          isChoosing: chooser.canChoose && each.id === hero?.id,
          player: each.seat !== null && view.companies.length > 1 && nameOf(context, each.seat),
          press: () => press(each),
        });
      const isFighting = view.phase === "battle";
      const about = subject ? describe(subject, hero) : choice?.about;
      const skip = canSkip() && button("Skip", () => playback.seek(Infinity));
      return h(
        "div.dungeon-screen",
        { "--depth": scene.dungeon ?? 0 },
        isFighting ? strip(shown) : el("p.haul", loot(view)),
        h(
          "div.cavern",
          { tabindex: 0, role: "group", "aria-label": "The party and its surroundings" },
          isFighting
            ? el("div.side-of.foes", view.combatants.filter((each) => !isHero(each)).map(card))
            : rooms(view),
          el("div.side-of", view.combatants.filter(isHero).map(card)),
        ),
        h(
          "p.about",
          { class: !subject && "of-a-row", "aria-live": "polite" },
          (!inspected && choice?.barred) || about,
        ),
        el(
          "div.below",
          context.seat !== null && el("section.panel.menu", chooser.render() ?? skip),
          el(
            "section.panel",
            h("p.status", { role: "status" }, status()),
            log([[{ text: scene.about, tone: "quiet" }], ...shown.logs], "The latest turns"),
          ),
        ),
      );
    },

    headline() {
      const system = scene.clock === "active" ? "real time, active" : SYSTEMS[scene.initiative];
      const { explored } = playback.viewBefore(playback.index);
      return dotted(scene.name, scene.dungeon !== null && `${explored}%`, system);
    },

    key({ key }) {
      if (key !== "Enter" || !canSkip()) return chooser.key(key);
      playback.seek(Infinity);
      return true;
    },

    result({ ending }) {
      const notable = playback.turns.at(-1)?.log?.filter((each) => each.highlight);
      return [
        el("h2", ending),
        notable?.map(({ text, tone }) => h("p", { class: tone }, text)),
        // A player is told what came home, by the server.
        viewer === null && el("p", loot(playback.latest)),
      ];
    },

    frame: () => chooser.keepFocus(),
    onMessage: (message) => chooser.onMessage(message),
    isOnClock: () => chooser.isOnClock,
  };
}
