/** Keeps a user's text from moving the cursor or breaking a row. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, ' ');
}
