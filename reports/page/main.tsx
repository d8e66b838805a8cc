import { render } from 'preact';
import type { Overview } from '../overview/overview.ts';
import { openAttachment } from './attachments.ts';
import { Report } from './report.tsx';

const overview: Overview = await openAttachment('overview').json();
render(<Report overview={overview} />, document.getElementById('report') as HTMLElement);
