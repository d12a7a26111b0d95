/** Short synthesised notes: [pitch in hertz, seconds until it starts]. */
const TUNES = {
  select: [[660, 0]],
  turn: [[330, 0]],
  undo: [
    [392, 0],
    [294, 0.06],
  ],
  pair: [
    [587, 0],
    [880, 0.07],
  ],
  start: [523, 523, 1047].map((pitch, index) => [pitch, index * 0.25]),
  refuse: [[147, 0]],
  win: [523, 659, 784, 1047, 1319].map((pitch, index) => [pitch, index * 0.09]),
  honour: [1047, 1319, 1568, 2093].map((pitch, index) => [pitch, index * 0.07]),
};
const NOTE_SECONDS = 0.22;
const VOLUME = 0.12;

export class Sound {
  #isOn;
  /** @type {AudioContext | null} made on first use, as browsers wait for a gesture */
  #audio = null;

  /** @param {boolean} isOn */
  constructor(isOn) {
    this.#isOn = isOn;
  }

  /** @param {keyof typeof TUNES} tune */
  play(tune) {
    if (!this.#isOn) {
      return;
    }
    this.#audio ??= new AudioContext();
    for (const [frequency, delay] of TUNES[tune]) {
      const start = this.#audio.currentTime + delay;
      const tone = new OscillatorNode(this.#audio, { type: "triangle", frequency });
      const envelope = new GainNode(this.#audio, { gain: 0 });
      envelope.gain.setValueAtTime(0, start);
      envelope.gain.linearRampToValueAtTime(VOLUME, start + 0.005);
      envelope.gain.exponentialRampToValueAtTime(0.001, start + NOTE_SECONDS);
      tone.connect(envelope).connect(this.#audio.destination);
      tone.start(start);
      tone.stop(start + NOTE_SECONDS);
    }
  }
}
