// A replay: the game's stage over a timeline.

import { attempt, header, link, root, show, update } from "../app.js";
import { h } from "../dom.js";
import { gameCalled } from "../games.js";
import { button, select } from "../widgets.js";
import { copy, keysHelp } from "./parts.js";
import { readReplay } from "./recording.js";
import { Story } from "./story.js";
/** @import { Screen } from "../app.js" */
/** @import { Recording } from "./recording.js" */

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
/** The timeline has room for about this many marks. */
const MARK_SLOTS = 48;
const FINE_STEP = 1 / 32;
/** @type {[string, string][]} */
const KEYS = [
  ["Space", "Pause or play"],
  ["← →", "A turn back or on"],
  [", .", "A small step"],
  ["Home, End", "The start or the end"],
];

/** @param {File} file */
export async function replayFile(file) {
  const screen = replay(readReplay(await textOf(file)), { turn: 0, isLinked: false });
  history.pushState(null, "", root);
  show(screen);
}

/**
 * @param {Recording} recording
 * @param {{ turn: number, isLinked: boolean, recapped?: () => void }} opening A turn to wait at, and whether the
 *   server has the match. With `recapped`, it plays from that turn and then calls that.
 * @returns {Screen}
 */
export function replay({ match, scene, view, turns, outcome }, { turn, isLinked, recapped }) {
  const game = gameCalled(match.game);
  const story = new Story(view, turns, game.seconds);
  const stage = game.stage({ match, scene, story, seat: null, waiting: [], send: () => 0 });
  const address = () => new URL(`m/${match.code}?turn=${story.index + 1}`, root).href;
  let addressTimer = 0;
  let isResultShown = true;
  story.paused = turn > 0 && !recapped;
  story.seek(turn > 0 ? turn - 1 : 0);

  /** Pauses somewhere. The address follows once the viewer has settled, as browsers ration that. @param {number} position */
  function hold(position) {
    story.paused = true;
    story.seek(position);
    clearTimeout(addressTimer);
    if (isLinked) addressTimer = setTimeout(() => history.replaceState(null, "", address()), 150);
    update();
  }

  function toggle() {
    if (!story.paused && !story.isAtTheEnd) return hold(story.position);
    if (story.isAtTheEnd) story.seek(0);
    story.paused = false;
  }

  const back = () => hold(Math.ceil(story.position) - 1);
  const on = () => hold(story.index + 1);

  /** @type {Map<number, { index: number, words: Set<string> }>} */
  const marks = new Map();
  turns.forEach(({ events }, index) => {
    const slot = Math.floor((index * MARK_SLOTS) / turns.length);
    for (const words of events.map(game.notable)) {
      if (words)
        marks
          .set(slot, marks.get(slot) ?? { index, words: new Set() })
          .get(slot)
          ?.words.add(words);
    }
  });

  const marksRow = h(
    "div.marks",
    {},
    [...marks.values()].map(({ index, words }) => {
      const label = `Turn ${index + 1}: ${[...words].slice(0, 4).join(", ")}`;
      return button("◆", () => hold(index), {
        title: label,
        "aria-label": label,
        "--at": index / turns.length,
      });
    }),
  );
  /** It moves with every frame, which the rest of the page does not. */
  const slider = Object.assign(document.createElement("input"), {
    type: "range",
    ariaLabel: "Timeline",
    max: turns.length,
    step: FINE_STEP,
    oninput: () => hold(slider.valueAsNumber),
  });

  function timeline() {
    slider.value = String(story.position);
    const isPlaying = !story.paused && !story.isAtTheEnd;
    return h(
      "footer.timeline",
      {},
      h("div.track", {}, marksRow, slider),
      h(
        "div.row",
        {},
        button("‹", back, { "aria-label": "Previous turn" }),
        button(isPlaying ? "Pause" : "Play", toggle, { class: "primary play" }),
        button("›", on, { "aria-label": "Next turn" }),
        h(
          "output",
          {},
          story.isAtTheEnd ? "The end" : `Turn ${story.index + 1} of ${turns.length}`,
        ),
        select(
          "Speed",
          SPEEDS.map((speed) => [speed, `${speed}×`]),
          story.speed,
          (speed) => (story.speed = speed),
        ),
        isLinked && [
          button("Link", () => attempt(() => copy(address())), {
            title: "Copy a link to this turn",
          }),
          h(
            "a.button",
            { href: `api/v1/matches/${match.id}/replay`, download: `${match.code}.jsonl` },
            "Save",
          ),
          !outcome && link(`m/${match.code}`, "Live", { class: "button" }),
        ],
      ),
    );
  }

  const keys = new Map([
    [" ", toggle],
    ["ArrowLeft", back],
    ["ArrowRight", on],
    [",", () => hold(story.position - FINE_STEP)],
    [".", () => hold(story.position + FINE_STEP)],
    ["Home", () => hold(0)],
    ["End", () => hold(Infinity)],
  ]);
  return {
    title: () => `Replay ${match.code} · Turnpike`,
    frame(seconds) {
      const [index, hasMoved] = [story.index, story.play(seconds)];
      if (hasMoved && story.isAtTheEnd) recapped?.();
      if (hasMoved) slider.value = String(story.position);
      if ((stage.frame?.(seconds) ?? hasMoved) || story.index !== index) update();
    },
    key(event) {
      keys.get(event.key)?.();
      return keys.has(event.key) || stage.key(event);
    },
    render: () =>
      h(
        "div.table",
        {},
        header(
          h("h1", {}, stage.headline()),
          h("span.badge.end", {}, recapped ? "While you were away" : "Replay"),
          recapped && button("Skip to now", recapped, { class: "primary" }),
          keysHelp([...KEYS, ...game.keys]),
        ),
        h(
          "main.stage",
          {},
          stage.render(),
          outcome &&
            story.isAtTheEnd &&
            isResultShown &&
            h(
              "section.panel.result",
              {},
              stage.verdict(outcome),
              button("Close", () => (isResultShown = false)),
            ),
        ),
        timeline(),
      ),
    close() {
      clearTimeout(addressTimer);
      stage.close?.();
    },
  };
}

/** Unlike `file.text()`, it follows a byte order mark, as on UTF-16. @param {File} file @returns {Promise<string>} */
function textOf(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}
