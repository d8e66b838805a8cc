const SCATTER = 0x85ebca77 | 0;
const STIR = 0x9e3779b1 | 0;

/** One-to-one in each argument, so a change to a single word can never cancel out. */
function absorb(hash: number, word: number): number {
  const sum = (hash + Math.imul(word, SCATTER)) | 0;
  return Math.imul((sum << 13) | (sum >>> 19), STIR);
}

/** As `mixHash`, but signed, which optimised code keeps in a register. */
export function mixWord(hash: number, word: number): number {
  const absorbed = absorb(hash, word);
  const folded = Math.imul(absorbed ^ (absorbed >>> 15), SCATTER);
  return folded ^ (folded >>> 13);
}

/** Folds a 32-bit word into a hash. The result is unsigned. */
export function mixHash(hash: number, word: number): number {
  return mixWord(hash | 0, word | 0) >>> 0;
}

/** An unsigned 32-bit hash of a text's UTF-16 units. */
export function hashText(text: string): number {
  let hash = mixWord(STIR, text.length);
  for (let index = 0; index < text.length; index++) hash = mixWord(hash, text.charCodeAt(index));
  return hash >>> 0;
}

/** Two words for two multiplications, and still one-to-one in each argument. */
function absorbPair(hash: number, first: number, second: number): number {
  const sum = (hash + Math.imul(first, SCATTER)) | 0;
  const product = Math.imul(((sum << 13) | (sum >>> 19)) ^ second, STIR);
  return (product << 17) | (product >>> 15);
}

/** Folds in `count` words. Four lanes keep the multiplier busy where one would wait for it. */
export function mixWords(hash: number, words: Int32Array, start: number, count: number): number {
  // Buffers are far smaller than the mask. It tells the compiler so, which then checks no index for overflow.
  const end = (start + count) & 0xfffffff;
  let index = start & 0xfffffff;
  let mixed = hash;
  if (count >= 16) {
    let a = 1;
    let b = 2;
    let c = 3;
    let d = 4;
    for (const last = end - 8; index <= last; index += 8) {
      a = absorbPair(a, words[index], words[index + 1]);
      b = absorbPair(b, words[index + 2], words[index + 3]);
      c = absorbPair(c, words[index + 4], words[index + 5]);
      d = absorbPair(d, words[index + 6], words[index + 7]);
    }
    mixed = mixWord(mixWord(mixWord(mixWord(mixed, a), b), c), d);
  }
  for (; index < end; index++) mixed = absorb(mixed, words[index]);
  return mixed;
}

/** Folds in bytes that start on a word of their buffer, and their number. The result is unsigned. */
export function mixBytes(hash: number, bytes: Uint8Array): number {
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
  let mixed = mixWords(hash | 0, words, 0, words.length);
  for (let index = 4 * words.length; index < bytes.length; index++) mixed = absorb(mixed, bytes[index]);
  return mixHash(mixed, bytes.length);
}

/** A state's hash as results and messages give it. */
export function hashAsText(hash: number): string {
  return hash.toString(16).padStart(8, '0');
}
