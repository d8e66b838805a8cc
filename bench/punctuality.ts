// How late things happen on an idle host. The tests hold only that they happen in order, and never early.
import { checkBrowsers } from './punctuality/browsers.ts';
import { checkHop } from './punctuality/hop.ts';
import { checkProxy } from './punctuality/proxy.ts';

await checkProxy();
await checkBrowsers();
await checkHop();
