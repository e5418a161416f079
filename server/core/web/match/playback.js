// The turns that a screen knows of, and the position in them that it shows.

import { clamp } from "../widgets.js";
/** @import { Sentence } from "../protocol.js" */

/** The first frame after a hidden tab is shown again is as long as it was hidden, and must skip nothing. */
const FRAME_SECONDS_MAX = 0.5;

/**
 * A turn that was missed while away has no view.
 * @template View, Event, Frames
 * @typedef {{ turn: number, events: Event[], log?: Sentence[], frames?: Frames, view?: View }} Turn
 */

/** @template View, Event, Frames */
export class Playback {
  /** Counted in turns from the first known one, with a fraction. */
  position = 0;
  speed = 1;
  paused = false;

  /**
   * @param {View} first The view before the first turn.
   * @param {Turn<View, Event, Frames>[]} turns
   * @param {(turn: Turn<View, Event, Frames>) => number} seconds
   */
  constructor(first, turns, seconds) {
    this.first = first;
    this.turns = turns;
    this.seconds = seconds;
  }

  /** The index of the turn being shown. At the end it is the number of turns. */
  get index() {
    return Math.floor(this.position);
  }

  get isAtTheEnd() {
    return this.position >= this.turns.length;
  }

  /** @returns {Turn<View, Event, Frames> | undefined} */
  get playing() {
    return this.turns[this.index];
  }

  /** The seconds that have passed in the turn that is playing. */
  get elapsed() {
    return this.playing ? (this.position - this.index) * this.seconds(this.playing) : 0;
  }

  get latest() {
    return this.viewBefore(this.turns.length);
  }

  /** The view before a turn, or else the nearest earlier view that is known. @param {number} index */
  viewBefore(index) {
    for (let earlier = Math.min(index, this.turns.length) - 1; earlier >= 0; earlier--) {
      const { view } = this.turns[earlier];
      if (view !== undefined) return view;
    }
    return this.first;
  }

  /** @param {View} view */
  setLatestView(view) {
    const last = this.turns.at(-1);
    if (last) last.view = view;
    else this.first = view;
  }

  /** @param {number} position */
  seek(position) {
    this.position = clamp(position, 0, this.turns.length);
  }

  /** Advances the position, and returns whether it moved. @param {number} seconds */
  play(seconds, haste = 1) {
    const before = this.position;
    let left = this.paused ? 0 : Math.min(seconds, FRAME_SECONDS_MAX) * this.speed * haste;
    while (left > 0 && this.playing) {
      const [length, next] = [this.seconds(this.playing), this.index + 1];
      const rest = length - this.elapsed;
      this.position = left >= rest ? next : this.position + left / length;
      left -= rest;
    }
    return this.position !== before;
  }
}
