/** Sound effects, synthesised with Web Audio. */

import { afterNextPaint } from "../ui/frames.js";

/**
 * @typedef {object} Tone a note, or a burst of filtered noise
 * @property {number} hertz
 * @property {number} [glidesTo] the final pitch; only noise has one
 * @property {number} seconds
 * @property {number} volume
 * @property {number} at seconds until it starts
 *
 * @typedef {{audio: AudioContext, buffer: AudioBuffer}} Output the buffer holds noise
 */

/** @type {(at?: number, hertz?: number, volume?: number) => Tone} */
const flick = (at = 0, hertz = 3200, volume = 0.5) => ({
  hertz,
  glidesTo: hertz / 2,
  seconds: 0.05,
  volume,
  at,
});

/** @type {(hertz: number, glidesTo: number) => Tone} */
const slide = (hertz, glidesTo) => ({ hertz, glidesTo, seconds: 0.22, volume: 0.3, at: 0 });

/** @type {(pitches: number[], gap: number, seconds: number) => Tone[]} */
const notes = (pitches, gap, seconds) =>
  pitches.map((hertz, index) => ({ hertz, seconds, volume: 0.09, at: index * gap }));

const SOUNDS = {
  select: [flick(0, 4200, 0.25)],
  turn: [flick(), flick(0.06, 1100, 0.4)],
  pair: [slide(1300, 3400), flick(0.19, 900)],
  undo: [slide(3000, 1100)],
  refuse: [flick(0, 260, 1), flick(0.09, 220, 1)],
  deal: Array.from({ length: 20 }, (_, at) => flick(at * 0.034, 2200 + (at % 3) * 500, 0.3)),
  start: notes([523, 523, 1047], 0.25, 0.25),
  cheer: notes([523, 784], 0.08, 0.6),
  win: notes([262, 392, 523, 659], 0.05, 1.4),
  triumph: notes([262, 392, 523, 659, 784, 1047, 1319], 0.07, 1.8),
};

/** @type {Output | undefined} opened in a gesture, as browsers require */
let output;

export class Sound {
  #settings;

  /** @param {{sound: boolean}} settings read at each sound, as the mute button changes them */
  constructor(settings) {
    this.#settings = settings;
  }

  /** @param {keyof typeof SOUNDS} name */
  play(name) {
    // Before the first gesture, browsers would queue the sound and play it late.
    if (this.#settings.sound && navigator.userActivation.hasBeenActive) {
      output ??= openOutput();
      const opened = output;
      afterNextPaint().then(() => {
        for (const tone of SOUNDS[name]) {
          schedule(tone, opened);
        }
      });
    }
  }
}

/**
 * @param {Tone} tone
 * @param {Output} output
 */
function schedule({ hertz, glidesTo, seconds, volume, at }, { audio, buffer }) {
  const start = audio.currentTime + at;
  const end = start + seconds;
  const envelope = new GainNode(audio, { gain: 0 });
  envelope.gain.setValueAtTime(0, start);
  envelope.gain.linearRampToValueAtTime(volume, start + (glidesTo ? seconds / 6 : 0.01));
  envelope.gain.exponentialRampToValueAtTime(0.001, end);
  envelope.connect(audio.destination);
  const source = glidesTo
    ? new AudioBufferSourceNode(audio, { buffer })
    : new OscillatorNode(audio, { type: "triangle", frequency: hertz });
  if (glidesTo) {
    const filter = new BiquadFilterNode(audio, { type: "bandpass" });
    filter.frequency.setValueAtTime(hertz, start).exponentialRampToValueAtTime(glidesTo, end);
    source.connect(filter).connect(envelope);
  } else {
    source.connect(envelope);
  }
  source.start(start);
  source.stop(end);
}

function openOutput() {
  const audio = new AudioContext();
  const buffer = audio.createBuffer(1, audio.sampleRate / 4, audio.sampleRate);
  buffer.getChannelData(0).set(Array.from({ length: buffer.length }, () => 2 * Math.random() - 1));
  return { audio, buffer };
}
