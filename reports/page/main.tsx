import { render } from 'preact';
import { hasAttachment, openAttachment } from './attachments.ts';
import { Report } from './report.tsx';
import { TuningPage } from './tuning/tuning-page.tsx';

const page = hasAttachment('tuning') ? (
  <TuningPage {...(await openAttachment('tuning').json())} />
) : (
  <Report overview={await openAttachment('overview').json()} />
);
render(page, document.getElementById('report') as HTMLElement);
