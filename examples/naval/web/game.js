// The chart. The built-in page puts the lobby, clocks, chat, undo and replay controls around it.

import { button, el, h, log, waitingText } from "../../screen.js";
/** @import { GameModule, MatchContext } from "../../screen.js" */

/** @typedef {{ x: number, y: number }} Square */
/** @typedef {{ at: Square | null, fired_from: Square | null, hull: number, offers_draw: boolean, pennant: string | null }} Boat */

const SIZE = 8;
const SIDES = ["Blue", "Red"];

/** @param {MatchContext} context */
function screen(context) {
  const { playback } = context;
  let isFiring = true;

  /** @param {Square} square */
  function cell(square) {
    /** @type {Boat[]} */
    const boats = context.view.boats;
    const isHere = (/** @type {Square | null} */ other) =>
      other?.x === square.x && other.y === square.y;
    const marks = boats.map(({ at, fired_from }, seat) =>
      h("span", { class: SIDES[seat] }, isHere(at) ? "●" : isHere(fired_from) && "✕"),
    );
    const order = () =>
      context.order(isFiring ? { do: "fire", at: square } : { do: "sail", to: square });
    const name = `${"ABCDEFGH"[square.x]}${square.y + 1}`;
    return button(marks, order, {
      "aria-label": name,
      disabled: !context.waiting.includes(context.seat ?? -1),
    });
  }

  /** Whatever moves in the turn that is playing. Each viewer is sent only the frames that it may see. */
  function moving() {
    const frames = playback.playing?.frames;
    const share = playback.position - playback.index;
    const at = (/** @type {"x" | "y"} */ axis) =>
      frames.from[axis] + share * (frames.to[axis] - frames.from[axis]);
    return (
      frames &&
      h("span.moving", { "--x": at("x"), "--y": at("y") }, frames.is_a_torpedo ? "✹" : "●")
    );
  }

  function controls() {
    /** @type {Boat[]} */
    const [own, rival] = context.seat === 0 ? context.view.boats : context.view.boats.toReversed();
    return el(
      "div.row",
      button("Fire", () => (isFiring = true), { "aria-pressed": isFiring }),
      button("Sail", () => (isFiring = false), { "aria-pressed": !isFiring }),
      button(
        rival.offers_draw ? "Accept the draw" : "Offer a draw",
        () => context.order({ do: "offer_draw" }),
        { disabled: own.offers_draw },
      ),
    );
  }

  function render() {
    const squares = Array.from({ length: SIZE * SIZE }, (_, index) => ({
      x: index % SIZE,
      y: Math.floor(index / SIZE),
    }));
    const hulls = context.view.boats.map(
      (/** @type {Boat} */ { hull, pennant }, /** @type {number} */ seat) =>
        h(
          "p",
          { class: SIDES[seat] },
          `${SIDES[seat]}${seat === context.viewer ? " (you)" : ""}: hull ${hull}`,
          pennant && `, ${pennant} pennant`,
        ),
    );
    const status = context.waiting.includes(context.seat ?? -1)
      ? "Your move."
      : waitingText(context);
    return el(
      "div.naval",
      el("div.chart", squares.map(cell), moving()),
      el(
        "div.stack",
        context.seat !== null && controls(),
        h("p", { role: "status" }, status),
        hulls,
        log(playback.turns.slice(0, playback.index).map((turn) => turn.log ?? [])),
      ),
    );
  }

  return { render };
}

/** @type {Partial<GameModule>} */
export default { screen, turnSeconds: (turn) => (turn.frames ? 0.6 : 0.1) };
