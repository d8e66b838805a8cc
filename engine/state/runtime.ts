// What generated code calls. It is handed over as an argument, so that a generated module imports nothing.
import { DecodeError } from '../bytes.ts';
import { of } from '../fixed/arithmetic.ts';
import { BufferRandom } from '../fixed/random.ts';
import { Cell } from './cell.ts';
import { mixWord, mixWords } from './hash.ts';
import { BufferList } from './list.ts';

/** One buffer, as words and as doubles. */
export interface Memory {
  w: Int32Array<ArrayBuffer>;
  f: Float64Array<ArrayBuffer>;
}

export function createMemory(wordCount: number): Memory {
  const w = new Int32Array(wordCount);
  return { w, f: new Float64Array(w.buffer, 0, wordCount >> 1) };
}

let draft = createMemory(64);

/** An assignment is drafted apart: its source may overlap its target, and one that throws must change nothing. */
function beginDraft(size: number): Memory {
  if (draft.w.length < size) draft = createMemory(2 * size);
  for (let word = 0; word < size; word++) draft.w[word] = 0;
  return draft;
}

function commitDraft(words: Int32Array, offset: number, size: number): void {
  for (let word = 0; word < size; word++) words[offset + word] = draft.w[word];
}

export function describe(value: unknown): string {
  if (Object.is(value, -0)) return '-0';
  if (typeof value === 'bigint') return `${value}n`;
  return typeof value === 'string' || typeof value === 'object' ? JSON.stringify(value) : String(value);
}

function refuse(path: string, expected: string, value: unknown): never {
  const shown = typeof value === 'object' && value !== null ? 'an object' : describe(value).slice(0, 80);
  throw new RangeError(`${path || 'the value'} must be ${expected}, not ${shown}`);
}

function damaged(path: string): never {
  throw new DecodeError(`${path || 'the value'} is out of range`);
}

function unitAt(words: Int32Array, offset: number, index: number): number {
  return (words[offset + 1 + (index >> 1)] >>> (16 * (index & 1))) & 0xffff;
}

/** Returns `last` if the text is still that, so that reading it again allocates nothing. */
function readText(words: Int32Array, offset: number, maxLength: number, last: string): string {
  const length = Math.min(words[offset], maxLength);
  let same = length === last.length;
  for (let index = 0; same && index < length; index++) same = unitAt(words, offset, index) === last.charCodeAt(index);
  if (same) return last;
  let text = '';
  for (let index = 0; index < length; index++) text += String.fromCharCode(unitAt(words, offset, index));
  return text;
}

/** Into words that are zero. */
function writeText(words: Int32Array, offset: number, text: string): void {
  words[offset] = text.length;
  for (let index = 0; index < text.length; index++) {
    words[offset + 1 + (index >> 1)] |= text.charCodeAt(index) << (16 * (index & 1));
  }
}

/** Every NaN is stored alike: processors differ in its bits, and these are hashed. */
function toFloat(value: unknown): number {
  if (typeof value !== 'number') return refuse('', 'a number', value);
  return Number.isNaN(value) ? Number.NaN : value;
}

/** The first word counts the bytes that are missing, so that zeros are a full field. Returns `last` if it still fits. */
function bytesAt(words: Int32Array, offset: number, capacity: number, last?: Uint8Array): Uint8Array {
  const length = capacity - words[offset];
  return last?.length === length ? last : new Uint8Array(words.buffer, 4 * (offset + 1), length);
}

export const runtime = {
  BufferList,
  BufferRandom,
  beginDraft,
  bytesAt,
  Cell,
  commitDraft,
  damaged,
  mixWord,
  mixWords,
  readText,
  refuse,
  toFixed: of,
  toFloat,
  writeText,
};
