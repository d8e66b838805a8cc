import { expect, it } from 'vitest';
import { withPrelude } from './script.ts';

const isStrict = (script) =>
  new Function(withPrelude('void 0;', `${script}\nreturn (function () { return !this; })();`))();

it.each([
  ['"use strict";', true],
  ["#!/usr/bin/env node\r\n/* a ** licence */\r\n// more\r\n'use strict';", true],
  ['// "use strict"', false],
  ['/* a */ void 0; /* b */ "use strict";', false],
])('keeps %j as strict as it was', (script, wasStrict) => {
  expect(isStrict(script)).toBe(wasStrict);
});
