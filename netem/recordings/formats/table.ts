// A table of round trips, with or without a header.
import { SettingError } from '../../setting-error.ts';
import { delimiterOf } from '../../tables/cells.ts';
import { bareName, type Layout, layoutOf, placesOf, type Roles, unitOf } from '../../tables/header.ts';
import { columnsOf, findHeader, firstData, isFilled, namesOf, rowOf, type Shape } from '../../tables/table.ts';
import { type Choice, noProbe, ofTarget, type Reading } from '../reading.ts';
import { probesOf, type Role } from '../rows.ts';
import { capacityOf } from './mahimahi.ts';

const ROLES: Roles<Role> = {
  rtt: [
    /^(rtt|round ?trip( ?time)?)$/,
    /^(\S+ )?(rtt|round ?trip)( \S+)?$/,
    /^(latency|delay|ping|lag|response)( ?time)?$/,
  ],
  sent: [
    /^(send|sent|pub|tx)( ?(time|at|timestamp|ts))?$/,
    /^(time ?stamp|ts|date ?time|epoch|elapsed)( utc| local)?$/,
    /^(time|t)( utc| local)?$/,
  ],
  date: [/^date$/],
  received: [/^(recv|receive|received|sub|rx|reply)( ?(time|at|timestamp|ts))?$/],
  sequence: [/^(icmp )?(seq|sequence)( ?(no|nr|num|number))?$/],
  lost: [/^(lost|dropped|timeout|timed out)$/],
  status: [/^status ?code$/, /^(ping )?(status|result)$/],
  answered: [/^(success|successful|ok|alive|reachable|answered|replied)$/],
  host: [
    /^(target|destination|dest|dst)( ?(host|name|ip|address))?$/,
    /^(host|server)( ?name)?$/,
    /^(ip|(ip )?address)$/,
  ],
};
const HOW_TO_CHOOSE = 'Choose one with --column, or with `column` beside `trace`.';

/** The columns that may be the round trip. */
function candidatesIn(names: string[], column: string | undefined): number[] {
  if (column !== undefined) {
    if (/^[1-9]\d*$/.test(column)) return Number(column) <= names.length ? [Number(column) - 1] : [];
    const exact = names.findIndex((name) => name.toLowerCase() === column.toLowerCase());
    return exact >= 0 ? [exact] : [...names.keys()].filter((place) => bareName(names[place]) === bareName(column));
  }
  const places = placesOf(names, ROLES.rtt);
  // Test-Connection numbers its probes in a column named Ping.
  const isTestConnection = [/^latency$/, /^(status|buffer size)$/].every((name) => placesOf(names, [name]).length > 0);
  return isTestConnection ? places.filter((place) => bareName(names[place]) !== 'ping') : places;
}

/** Null if these are not the names of a table of round trips. */
function layoutIn(names: string[], column: string | undefined): Layout<Role> | null {
  const [rtt] = candidatesIn(names, column);
  const others = names.map((name, place) => (place === rtt ? '' : name));
  const { rtt: _, ...layout } = layoutOf(others, ROLES);
  if (rtt !== undefined) return { ...layout, rtt };
  return column === undefined && layout.sent !== undefined && layout.received !== undefined ? layout : null;
}

function namedTable(lines: string[], column: string | undefined): [Shape, Layout<Role>] | null {
  const shape = findHeader(lines, (names) => {
    const layout = layoutIn(names, column);
    return layout?.sent ?? layout?.rtt;
  });
  if (!shape) return null;
  const { names } = shape;
  const [first, second] = candidatesIn(names, column).map((place) => names[place]);
  if (second) throw new SettingError(`Both "${first}" and "${second}" may be the round trip. ${HOW_TO_CHOOSE}`);
  if (placesOf(names, [/^hop( \S+)?$/]).length > 0 && placesOf(names, ROLES.host).length === 0) {
    throw noProbe("This looks like a table of a route's hops, not one host over time.");
  }
  return [shape, layoutIn(names, column) as Layout<Role>];
}

/** Why a file that has no header of round trips, and no plain rows of numbers either, is refused. */
function unreadable(lines: string[], column: string | undefined): SettingError {
  const other = findHeader(lines, (names) => (names.length > 1 && !/\d/.test(names[0]) ? names.length - 1 : undefined));
  if (other && (other.delimiter !== ' ' || firstData(lines) >= 0)) {
    const wanted = column === undefined ? 'a round trip' : `"${column}"`;
    const names = other.names.join(', ').slice(0, 200);
    return new SettingError(`None of the columns ${names} is ${wanted}. ${HOW_TO_CHOOSE} Or name that one rtt_ms.`);
  }
  const [first, second] = lines
    .filter(isFilled)
    .slice(0, 2)
    .map((line) => line.trim().slice(0, 60));
  if (second === undefined) return noProbe(first && `It holds no probe, only the line "${first}".`);
  return noProbe(
    `It holds no probe that can be read: it begins "${first}", which is not from ping, fping, irtt, Test-Connection ` +
      'or PingPlotter, nor a table of round trips or a Mahimahi trace.',
  );
}

function unnamedTable(lines: string[], column: string | undefined): [Shape, Layout<Role>] {
  const start = firstData(lines);
  if (start < 0) throw unreadable(lines, column);
  const delimiter = delimiterOf(lines[start]);
  const cells = rowOf(lines[start], delimiter, 0);
  const above = lines.slice(0, start).findLast(isFilled);
  const isHeaded = cells.length > 1 && above !== undefined && namesOf(above, delimiter).length === cells.length;
  const shape = { delimiter, names: cells.map((_, place) => `${place + 1}`), start };
  const [chosen] = column === undefined ? [] : candidatesIn(shape.names, column);
  if (isHeaded || (column !== undefined && chosen === undefined)) throw unreadable(lines, column);
  if (chosen !== undefined) return [shape, chosen === 0 ? { rtt: 0 } : { sent: 0, rtt: chosen }];
  if (cells.length <= 2) return [shape, cells.length === 1 ? { rtt: 0 } : { sent: 0, rtt: 1 }];
  const [sent, received, rtt] = cells.map(Number);
  if (Math.abs(received - sent - rtt) <= 1) return [shape, { sent: 0, rtt: 2 }];
  if (delimiter === ' ' && cells.filter((cell) => /^\p{L}/u.test(cell)).length > 1) throw unreadable(lines, column);
  throw new SettingError(
    `Line ${start + 1} has ${cells.length} columns. Name them in a header, such as time_ms,rtt_ms, or give the ` +
      "round trip's number with --column.",
  );
}

/** Between spaces, a missing value moves the rest of its row. The row's own times then disagree with its round trip. */
function isShifted(cells: string[], { names, delimiter }: Shape, { sent, received, rtt }: Layout<Role>): boolean {
  if (delimiter !== ' ' || sent === undefined || received === undefined || rtt === undefined) return false;
  const ms = (column: number): number => Number(cells[column]) * (unitOf(names[column]) ?? Number.NaN);
  return Math.abs(ms(received) - ms(sent) - ms(rtt)) > 2;
}

/** Reads a table of round trips or a Mahimahi trace, and refuses all else. */
export function readRoundTrips(lines: string[], { column, target }: Choice): Reading {
  const named = namedTable(lines, column);
  const [shape, layout] = named ?? unnamedTable(lines, column);
  const notes: string[] = [];
  const columns = columnsOf(lines, shape, layout, notes, (cells, line) => {
    if (isShifted(cells, shape, layout)) {
      throw new SettingError(
        `Line ${line} lacks a value or has one too many, which moves the others. Write - for none.`,
      );
    }
    if (!named && cells.length > shape.names.length) {
      throw new SettingError(
        `Line ${line} has ${cells.length} values, and the first row ${shape.names.length}. Mend or remove it.`,
      );
    }
  });
  const capacity = !named && column === undefined && shape.names.length === 1 && columns.rtt && capacityOf(columns.rtt);
  if (!capacity) return probesOf(columns, target, notes);
  ofTarget([], () => [], target);
  return capacity;
}
