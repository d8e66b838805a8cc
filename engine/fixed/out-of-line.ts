// V8 boxes a fraction that crosses a call which it has not inlined, and it inlines only so much into one function. So a
// long operation stays out of line and trades its numbers through an array, behind a wrapper that is cheap to inline.

/** Reads its operands from the array, and leaves its result in the first place. */
type Operation = (operands: Float64Array) => void;

const operands = new Float64Array(2);
/** Calling through a variable hides the target from the inliner. */
let current: Operation;

/** `owner` is the operation's `this`. */
export function outOfLine(operation: Operation, first: number, second: number, owner?: object): number {
  const shared = operands;
  shared[0] = first;
  shared[1] = second;
  current = operation;
  current.call(owner, shared);
  return shared[0];
}
