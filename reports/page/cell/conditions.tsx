import type { ComponentChildren, VNode } from 'preact';
import type { CloseUp } from '../../html/close-up.ts';
import { valueLabel } from '../../overview/axes.ts';
import { figureIn, figureText } from '../../overview/row.ts';
import { capitalised, counted } from '../../overview/wording.ts';
import { eventsOf, eventText } from '../../results/events.ts';
import type { DirectionResult, PlayerResult } from '../../results/index.ts';
import { isOnZeroLag } from '../../results/netcode.ts';
import { attendantName } from '../../results/places.ts';
import { useReport } from '../context.ts';
import { Facts, Panel, Table } from '../layout.tsx';
import { Value } from '../marks.tsx';

const LINK_COLUMNS = [
  'Link',
  'Packets',
  'Median delay due',
  'achieved',
  'Mean delay',
  'Loss due',
  'achieved',
  'Overflow',
];

function directionFields(direction: DirectionResult): ComponentChildren[] {
  const { sent, expectedDelayP50, delayP50, delayMean, expectedLoss, loss, overflow } = direction;
  return [
    sent.toLocaleString('en-US'),
    ...[expectedDelayP50, delayP50, delayMean].map((value, column) => (
      <Value key={column} name="link.rtt.p50" value={value} />
    )),
    ...[expectedLoss, loss, overflow].map((value, column) => <Value key={column} name="link.loss" value={value} />),
  ];
}

function linkRoundTrip(link: PlayerResult['link'] | undefined): number | null {
  return link?.up.delayP50 == null || link.down.delayP50 === null ? null : link.up.delayP50 + link.down.delayP50;
}

function stayTexts({ joinAt, leaveAt }: CloseUp['conditions']['players'][number]): string[] {
  return Object.entries({ joins: joinAt, leaves: leaveAt }).flatMap(([verb, time]) =>
    time === undefined ? [] : `${verb} at ${time / 1000} s`,
  );
}

export function Conditions({
  closeUp: { conditions, settings, players, spectators = [], seeds },
}: {
  closeUp: CloseUp;
}): VNode {
  const { rows, selected } = useReport();
  const played = figureText('playedShare', figureIn(rows[selected], 'playedShare') ?? 1);
  const everyone = [...players, ...spectators];
  const roles = [
    ...conditions.players.map((own) => ({ ...own, script: [own.script, ...stayTexts(own)].join(', ') })),
    ...(conditions.spectators ?? []).map((own) => ({ ...own, script: 'watches' })),
  ];
  const asked = roles.map(({ network, device, script }, player) => [
    attendantName(player, conditions),
    network,
    device,
    script,
    <Value key="link" name="link.rtt.p50" value={linkRoundTrip(everyone[player]?.link)} />,
    ...['link.rtt.p50', 'device.slowdown'].map((name) => (
      <Value key={name} name={name} value={everyone[player]?.metrics[name]} />
    )),
  ]);
  const links = everyone.flatMap(({ link }, player) =>
    link
      ? (['up', 'down'] as const).map((way) => [
          `${attendantName(player, conditions)} ${way} (${link.backEnd})`,
          ...directionFields(link[way]),
        ])
      : [],
  );
  const { stepRate, timeout, inputDelay, maxInputDelay, deferTo } = settings.engine;
  const game = `${settings.game} (${valueLabel(settings.gameOptions)})`;
  const length = `${conditions.duration / 1000} s after a warm-up of ${conditions.warmup / 1000} s`;
  return (
    <Panel
      title="Conditions asked for and achieved"
      note="What is due is what the settings imply for the packets that were really sent. Round trips are medians, and the game's includes any wait in the transport."
    >
      <Table
        columns={[
          'Asked',
          'Network',
          'Device',
          'Script',
          "Link's round trip",
          "Game's round trip",
          'Slowdown achieved',
        ]}
        words={4}
        rows={asked}
      />
      {links.length > 0 && <Table columns={LINK_COLUMNS} rows={links} />}
      <Facts
        facts={[
          ['Game', isOnZeroLag(settings) ? `${game} over ${settings.transport}` : game],
          [
            'Engine',
            isOnZeroLag(settings)
              ? `${stepRate} steps/s, timeout ${timeout} ms, input delay ${inputDelay === 'auto' ? `auto, up to ${maxInputDelay}` : inputDelay} steps, deferring to the ${deferTo} step`
              : "The game's own netcode",
          ],
          [
            'Played',
            `${seeds.length > 0 ? counted(seeds.length, 'match', 'matches') : 'A stage of load'} of ${length}; ${played} of that time was played`,
          ],
          ...eventsOf(conditions).map((event) => ['Event', capitalised(eventText(event))] as const),
        ]}
      />
    </Panel>
  );
}
