/** What is heard and felt. The sounds are synthesised, so the page loads none. */

/** @import {Buzz} from "./telegram.js" */

import { Preference } from "./preferences.js";
import { buzz, shown } from "./telegram.js";

/** A note's `hz` is its pitch, and a rustle's is the middle of its noise. Times are in seconds. */
/** @typedef {{hz: number, at?: number, lasts: number, loud: number, rustle?: boolean}} Sound */

/** @type {(pitches: number[], step: number, lasts?: number) => Sound[]} */
const tune = (pitches, step, lasts = 0.3) =>
  pitches.map((hz, n) => ({ hz, at: n * step, lasts, loud: 0.12 }));
/** @type {Sound} */
const RUSTLE = { hz: 2600, lasts: 0.09, loud: 0.22, rustle: true };
/** @type {Sound[]} */
const THUMP = [
  { hz: 130, lasts: 0.13, loud: 0.4 },
  { hz: 1300, lasts: 0.07, loud: 0.45, rustle: true },
];

/** @satisfies {Record<string, {sounds: Sound[], buzz?: Buzz}>} */
const CUES = {
  card: { sounds: [RUSTLE] },
  shuffle: { sounds: [0, 1, 2, 3, 4, 5, 6].map((n) => ({ ...RUSTLE, at: n * 0.07 })) },
  race: { sounds: THUMP, buzz: "heavy" },
  tap: { sounds: [], buzz: "light" },
  turn: { sounds: tune([587, 880], 0.09), buzz: "medium" },
  slapped: { sounds: [...THUMP, ...tune([523], 0)], buzz: "light" },
  won: { sounds: [...THUMP, ...tune([659, 831, 1047], 0.07)], buzz: "success" },
  miss: { sounds: tune([233, 175], 0.12) },
  penalty: { sounds: tune([233, 175], 0.12), buzz: "error" },
  reaction: { sounds: [{ hz: 990, lasts: 0.08, loud: 0.06 }] },
  refused: { sounds: [], buzz: "warning" },
  call: { sounds: tune([784, 784, 1175], 0.12, 0.5), buzz: "warning" },
  fanfare: { sounds: tune([523, 659, 784, 1047, 784, 1047], 0.11, 0.5), buzz: "success" },
};

/** @typedef {keyof typeof CUES} Cue */

/** @type {AudioContext | undefined} */
let audio;
export const muted = new Preference("muted", false);

/** Browsers only let sound begin in a tap. */
export function allowSound() {
  if (muted.value) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume().catch(() => {});
}

/**
 * @param {Cue} name
 * @param {number} delay In milliseconds.
 */
export function cue(name, delay = 0) {
  if (!shown()) return;
  /** @type {{sounds: Sound[], buzz?: Buzz}} */
  const { sounds, buzz: kind } = CUES[name];
  if (kind) buzz(kind);
  if (muted.value || audio?.state !== "running") return;
  for (const sound of sounds) play(audio, sound, audio.currentTime + delay / 1000 + (sound.at ?? 0));
}

/**
 * @param {AudioContext} context
 * @param {Sound} sound
 * @param {number} at
 */
function play(context, { hz, lasts, loud, rustle }, at) {
  const volume = new GainNode(context, { gain: 0 });
  volume.gain.setValueAtTime(0, at).linearRampToValueAtTime(loud, at + 0.005);
  volume.gain.exponentialRampToValueAtTime(0.001, at + lasts);
  const source = rustle
    ? noise(context, lasts)
    : new OscillatorNode(context, { type: "triangle", frequency: hz });
  const colour = new BiquadFilterNode(context, { type: "bandpass", frequency: hz, Q: 0.7 });
  source.connect(colour).connect(volume).connect(context.destination);
  source.start(at);
  source.stop(at + lasts);
}

/**
 * @param {AudioContext} context
 * @param {number} lasts
 */
function noise(context, lasts) {
  const buffer = context.createBuffer(1, Math.ceil(context.sampleRate * lasts), context.sampleRate);
  buffer.copyToChannel(
    Float32Array.from({ length: buffer.length }, () => Math.random() * 2 - 1),
    0,
  );
  return new AudioBufferSourceNode(context, { buffer });
}
