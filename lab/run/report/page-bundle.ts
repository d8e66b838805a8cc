import { readFileSync } from 'node:fs';
import type { PageBundle } from '../../../reports/index.ts';
import { packagePath } from '../../package-root.ts';

export function pageBundle(): PageBundle {
  const built = (name: string): string => readFileSync(packagePath('dist/report-page', name), 'utf8');
  return { script: built('script.js'), style: built('style.css') };
}
