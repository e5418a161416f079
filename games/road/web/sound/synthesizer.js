// Makes an engine from two oscillators, and tyres, guns and crashes from filtered noise.

/** @typedef {{ hertz: number, seconds: number, volume: number, count?: number }} Burst Noise that fades and gets duller, `count` times. */

const VOLUME = { all: 0.5, engine: 0.16, tyres: 0.3 };
/** A steady sound fades unless it is renewed within this many seconds, as when a turn ends or the tab is hidden. */
const HOLD_SECONDS = 0.15;
const GLIDE_SECONDS = 0.05;

export class Synthesizer {
  #audio = new AudioContext();
  #output = new GainNode(this.#audio, { gain: VOLUME.all });
  #noise = new AudioBuffer({
    length: 2 * this.#audio.sampleRate,
    sampleRate: this.#audio.sampleRate,
  });
  #engine = new GainNode(this.#audio, { gain: 0 });
  #tyres = new GainNode(this.#audio, { gain: 0 });
  /** The second is an octave lower and a little out of tune, which makes the engine throb. */
  #oscillators = [
    new OscillatorNode(this.#audio, { type: "sawtooth" }),
    new OscillatorNode(this.#audio, { type: "square", detune: -1185 }),
  ];
  #listening = new AbortController();

  constructor() {
    const audio = this.#audio;
    this.#output.connect(new DynamicsCompressorNode(audio)).connect(audio.destination);
    this.#noise.copyToChannel(
      Float32Array.from({ length: this.#noise.length }, () => 2 * Math.random() - 1),
      0,
    );
    const lowPass = new BiquadFilterNode(audio, { type: "lowpass", frequency: 520, Q: 3 });
    lowPass.connect(this.#engine).connect(this.#output);
    this.#oscillators.forEach((oscillator) => (oscillator.connect(lowPass), oscillator.start()));
    const hiss = new AudioBufferSourceNode(audio, { buffer: this.#noise, loop: true });
    hiss
      .connect(new BiquadFilterNode(audio, { type: "bandpass", frequency: 1150, Q: 4 }))
      .connect(this.#tyres)
      .connect(this.#output);
    hiss.start();
    // A browser lets sound start only after a press, and some only during one.
    for (const kind of ["click", "keydown"])
      addEventListener(kind, () => void audio.resume(), { signal: this.#listening.signal });
  }

  /** Each volume is from 0 to 1. @param {{ hertz: number, engine: number, tyres: number }} sound */
  drive({ hertz, engine, tyres }) {
    if (this.#audio.state !== "running") return;
    const now = this.#audio.currentTime;
    for (const oscillator of this.#oscillators)
      oscillator.frequency.setTargetAtTime(hertz, now, GLIDE_SECONDS);
    const hold = (/** @type {GainNode} */ { gain }, /** @type {number} */ volume) =>
      gain
        .cancelScheduledValues(now)
        .setTargetAtTime(volume, now, GLIDE_SECONDS)
        .setTargetAtTime(0, now + HOLD_SECONDS, GLIDE_SECONDS);
    hold(this.#engine, engine * VOLUME.engine);
    hold(this.#tyres, tyres * VOLUME.tyres);
  }

  /** @param {Burst} burst */
  burst({ hertz, seconds, volume, count = 1 }) {
    const audio = this.#audio;
    // Otherwise they would all sound together at the first press.
    if (audio.state !== "running") return;
    for (let nth = 0; nth < count; nth++) {
      const start = audio.currentTime + nth * seconds;
      const noise = new AudioBufferSourceNode(audio, { buffer: this.#noise });
      const [filter, fade] = [
        new BiquadFilterNode(audio, { type: "lowpass" }),
        new GainNode(audio),
      ];
      filter.frequency
        .setValueAtTime(2 * hertz, start)
        .exponentialRampToValueAtTime(hertz / 4, start + seconds);
      fade.gain.setValueAtTime(volume, start).exponentialRampToValueAtTime(0.005, start + seconds);
      noise.connect(filter).connect(fade).connect(this.#output);
      noise.start(start, Math.random() / 2, seconds);
    }
  }

  close() {
    this.#listening.abort();
    void this.#audio.close();
  }
}
