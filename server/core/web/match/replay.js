// A replay: the game's screen over a timeline.

import { header, link, notify, root, runAction, show, update } from "../app.js";
import { el, h, memo } from "../dom.js";
import { loadGameForAMatch } from "../games.js";
import { button, select, textOf } from "../widgets.js";
import { clocksRow } from "./clocks.js";
import { matchContext, openScreen } from "./context.js";
import { matchLog } from "./log.js";
import { copy, keysHelp, ownSeat } from "./parts.js";
import { addSentences, readReplay } from "./recording.js";
import { Playback } from "./playback.js";
import { ownResult } from "./result.js";
/** @import { Screen } from "../app.js" */
/** @import { Game } from "../games.js" */
/** @import { Recording } from "./recording.js" */

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
/** The least distance between two marks on the timeline, in pixels. */
const MARK_GAP = matchMedia("(pointer: coarse)").matches ? 44 : 26;
const TIMELINE_MARGIN = 48;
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
  const recording = readReplay(await textOf(file));
  const game = await loadGameForAMatch(recording.match.game);
  if (game.info && !recording.narrated)
    await addSentences(recording).catch((error) =>
      notify(`This replay's log is incomplete: ${error.message}`),
    );
  const screen = replay(game, recording, { turn: 0, isLinked: false });
  history.pushState(null, "", root);
  show(screen);
}

/**
 * @param {Game} game @param {Recording} recording
 * @param {{ turn: number, isLinked: boolean, onCaughtUp?: () => void, viewer?: number | null, plays?: boolean }} opening A turn
 *   to wait at, and whether the server has the match. With `onCaughtUp`, it plays from that turn and then calls that.
 * @returns {Screen}
 */
export function replay(game, recording, opening) {
  const { match, scene, view, turns, over } = recording;
  const { turn, isLinked, onCaughtUp, viewer = ownSeat(match) } = opening;
  const playback = new Playback(view, turns, game.turnSeconds);
  const connection = { send: () => 0, submit: () => 0, isPending: () => false };
  const context = matchContext({ match, scene, playback, viewer, connection });
  const [screen, log] = [openScreen(game, context), matchLog(context, 1)];
  const clocks = () =>
    ((turns[playback.index - 1] ?? recording).time_left_ms ?? []).map((ms_left) => ({
      ms_left,
      running: false,
    }));
  const renderOwnResult = isLinked && over && viewer !== null ? ownResult(match.id) : undefined;
  const address = () => new URL(`m/${match.code}?turn=${playback.index + 1}`, root).href;
  let addressTimer = 0;
  let isResultShown = true;
  playback.paused = turn > 0 && !onCaughtUp && !opening.plays;
  playback.seek(turn > 0 ? turn - 1 : 0);

  /** The address is updated after a delay, as browsers limit calls to `replaceState`. @param {number} position */
  function pauseAt(position) {
    playback.paused = true;
    playback.seek(position);
    clearTimeout(addressTimer);
    if (isLinked) addressTimer = setTimeout(() => history.replaceState(null, "", address()), 150);
    update();
  }

  function toggle() {
    if (!playback.paused && !playback.isAtTheEnd) return pauseAt(playback.position);
    if (playback.isAtTheEnd) playback.seek(0);
    playback.paused = false;
  }

  const back = () => pauseAt(Math.ceil(playback.position) - 1);
  const forward = () => pauseAt(playback.index + 1);

  /** Each notable turn has a mark, unless it is so near an earlier one that it must share that. @param {number} width */
  function marksRow(width) {
    /** @type {{ index: number, texts: string[] }[]} */
    const marks = [];
    turns.forEach(({ log = [] }, index) => {
      const [last, texts] = [marks.at(-1), log.flatMap((it) => (it.highlight ? [it.text] : []))];
      if (last && ((index - last.index) / turns.length) * width < MARK_GAP)
        last.texts.push(...texts);
      else if (texts.length > 0) marks.push({ index, texts });
    });
    const buttons = marks.map(({ index, texts }) => {
      const label = `Turn ${index + 1}: ${[...new Set(texts)].slice(0, 4).join(" · ")}`;
      const props = { title: label, "aria-label": label, "--at": index / turns.length };
      return button("◆", () => pauseAt(index), props);
    });
    return el("div.marks", buttons);
  }

  const marksOnce = memo();
  /** A real element, as it moves with every frame and the rest of the page does not. */
  const slider = Object.assign(document.createElement("input"), {
    type: "range",
    ariaLabel: "Timeline",
    max: turns.length,
    step: FINE_STEP,
    oninput: () => pauseAt(slider.valueAsNumber),
  });

  function timeline() {
    slider.value = String(playback.position);
    const isPlaying = !playback.paused && !playback.isAtTheEnd;
    const place = playback.isAtTheEnd ? "The end" : `Turn ${playback.index + 1} of ${turns.length}`;
    const file = { href: `api/v1/matches/${match.id}/replay`, download: `${match.code}.jsonl` };
    return el(
      "footer.timeline",
      el(
        "div",
        marksOnce([innerWidth], () => marksRow(innerWidth - TIMELINE_MARGIN)),
        slider,
      ),
      el(
        "div.row",
        button("‹", back, { class: "repeats", "aria-label": "Previous turn" }),
        button(isPlaying ? "Pause" : "Play", toggle, { class: "primary play" }),
        button("›", forward, { class: "repeats", "aria-label": "Next turn" }),
        el("output", place),
        select(
          "Speed",
          SPEEDS.map((speed) => [speed, `${speed}×`]),
          playback.speed,
          (speed) => (playback.speed = speed),
        ),
        isLinked && [
          button("Link", () => runAction(() => copy(address())), {
            title: "Copy a link to this turn",
          }),
          h("a.button", file, "Save"),
          !over && link(`m/${match.code}`, "Live", { class: "button" }),
        ],
      ),
    );
  }

  function result() {
    if (!over || !playback.isAtTheEnd || !isResultShown) return null;
    const close = button("Close", () => (isResultShown = false));
    return el("section.panel.result", screen.result(over), renderOwnResult?.(), close);
  }

  const keys = new Map([
    [" ", toggle],
    ["ArrowLeft", back],
    ["ArrowRight", forward],
    [",", () => pauseAt(playback.position - FINE_STEP)],
    [".", () => pauseAt(playback.position + FINE_STEP)],
    ["Home", () => pauseAt(0)],
    ["End", () => pauseAt(Infinity)],
  ]);
  return {
    title: () => `Replay ${match.code} · Turnpike`,
    frame(seconds) {
      const [index, hasMoved] = [playback.index, playback.play(seconds)];
      if (hasMoved && playback.isAtTheEnd) onCaughtUp?.();
      if (hasMoved) slider.value = String(playback.position);
      if ((screen.frame?.(seconds) ?? hasMoved) || playback.index !== index) update();
    },
    key(event) {
      keys.get(event.key)?.();
      return keys.has(event.key) || screen.key(event);
    },
    render: () =>
      el(
        "div.match",
        header(
          el("h1", screen.headline()),
          el("span.badge.end", onCaughtUp ? "While you were away" : "Replay"),
          onCaughtUp && button("Skip to now", onCaughtUp, { class: "primary" }),
          keysHelp([...KEYS, ...game.keys]),
          log.render(screen),
        ),
        clocksRow(context, clocks()),
        el("main.game-screen", screen.render(), result(), log.announcement(screen)),
        timeline(),
      ),
    close() {
      clearTimeout(addressTimer);
      screen.close?.();
    },
  };
}
