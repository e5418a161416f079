// A match's whole log, up to the turn on show. What came before this page opened is fetched.

import { client, runAction, update } from "../app.js";
import { el, h, memo } from "../dom.js";
import { button, spoken } from "../widgets.js";
/** @import { GameScreen, MatchContext } from "../games.js" */
/** @import { MatchLog, Sentence } from "../protocol.js" */

const TURNS_A_PAGE = 200;

/** @param {MatchContext} context @param {number} firstTurn The first that the playback has. */
export function matchLog({ match, playback }, firstTurn) {
  /** @type {MatchLog} */
  let earlier = { turns: [], next: firstTurn > 1 ? firstTurn : null };
  let [isOpen, turnsShown] = [false, TURNS_A_PAGE];
  const list = memo();

  const fetchEarlier = () =>
    runAction(async () => {
      const page = await client.call("GET", `matches/${match.id}/log?before=${earlier.next}`);
      earlier = { turns: [...page.turns, ...earlier.turns], next: page.next };
    });

  /** @param {{ target: HTMLDetailsElement }} event */
  function ontoggle({ target }) {
    isOpen = target.open;
    if (isOpen && earlier.next === firstTurn) void fetchEarlier();
    update();
  }

  /** A tone is from its first subject's side. @param {Sentence[]} sentences @param {number[]} followed */
  const forReader = (sentences, followed) =>
    sentences
      .filter(
        ({ detail, subjects = [] }) => !detail || subjects.some((id) => followed.includes(id)),
      )
      .map((each) =>
        followed.includes(each.subjects?.[0] ?? -1) || !each.subjects
          ? each
          : { ...each, tone: null },
      );

  /** @param {number[]} followed */
  function contents(followed) {
    const turns = [...earlier.turns, ...playback.turns.slice(0, playback.index)]
      .map(({ turn, log = [] }) => ({ turn, log: forReader(log, followed) }))
      .filter((each) => each.log.length > 0);
    const isCut = turns.length > turnsShown;
    const showMore = () => ((turnsShown += TURNS_A_PAGE), isCut || fetchEarlier());
    const section = (/** @type {typeof turns[0]} */ { turn, log }) =>
      h("li", { key: turn }, el("h2", `Turn ${turn}`), lines(log));
    return h(
      "div.stack.whole-log",
      { tabindex: 0, role: "group", "aria-label": "The whole log, the latest turn first" },
      el("ol", turns.slice(-turnsShown).reverse().map(section)),
      turns.length === 0 && !earlier.next && el("p.quiet", "Nothing has happened yet."),
      (isCut || earlier.next) && button("Earlier turns", showMore),
    );
  }

  return {
    /** @param {GameScreen} screen */
    render(screen) {
      const followed = screen.follows?.() ?? [];
      const inputs = [playback.index, earlier, turnsShown, String(followed)];
      const panel = el("div.panel", isOpen && list(inputs, () => contents(followed)));
      return h("details.drop.match-log", { ontoggle }, el("summary", "Log"), panel);
    },

    /** Has a screen reader say what happened in the last turn. @param {GameScreen} screen */
    announcement(screen) {
      const last = playback.turns[playback.index - 1];
      const texts = forReader(last?.log ?? [], screen.follows?.() ?? []).map(({ text }) => text);
      return spoken(h("span", { key: last?.turn }, texts.join(" ")), { role: "log" });
    },
  };
}

/** @param {Sentence[]} sentences */
const lines = (sentences) =>
  el(
    "p",
    sentences.map(({ text, tone, continues }, index) => [
      index > 0 && (continues ? " " : el("br")),
      h("span", { class: tone }, text),
    ]),
  );
