// What a link is: its settings, a seeded model of what it does to packets, and the back ends that apply it.
// Times are in ms, shares are fractions, and rates are in bit/s.
export { type DirectionAchieved, type LinkAchieved, lossBeyondChance } from './achieved.ts';
export { describeLink, linkFingerprint, worstRoundTrip } from './describe.ts';
export { type Direction, Link, type LinkKind } from './model/link.ts';
export type { PacketFate } from './model/wire.ts';
export type { Address, ProxyOptions } from './proxy/forwarder.ts';
export { type Proxy, startProxy } from './proxy/proxy.ts';
export { loadRecording } from './recordings/load.ts';
export { meanBitsPerSecond, type Recording } from './recordings/recording.ts';
export { below, SettingError, suggest } from './setting-error.ts';
export { PRESETS } from './settings/presets.ts';
export { resolveNetwork } from './settings/resolve.ts';
export { type NetworkSetting, networkSchema, overlayNetwork } from './settings/schema.ts';
export { type DirectionSpec, type LinkPlan, type LinkSpec, perfectLink, SIDES, type Side } from './spec.ts';
export { type Column, durationsOf, numbersOf, refusal } from './tables/column.ts';
export { readTable } from './tables/table.ts';
export { netemArguments, netemObstacle } from './tc/arguments.ts';
export { type ObservedPacket, observeLink } from './tc/observe.ts';
export { LONGEST_DELAY } from './tc/words.ts';
export { formatDuration, formatRate, formatShare, parseDuration, parseRate, parseShare } from './units.ts';
