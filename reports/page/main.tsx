import { render, type VNode } from 'preact';
import { hasAttachment, openAttachment } from './attachments.ts';
import { Report } from './report.tsx';
import { TrendPage } from './trend/trend-page.tsx';
import { TuningPage } from './tuning/tuning-page.tsx';

async function page(): Promise<VNode> {
  if (hasAttachment('tuning')) return <TuningPage {...(await openAttachment('tuning').json())} />;
  if (hasAttachment('trend')) return <TrendPage trend={await openAttachment('trend').json()} />;
  return <Report overview={await openAttachment('overview').json()} />;
}

render(await page(), document.getElementById('report') as HTMLElement);
