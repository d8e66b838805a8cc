// PingPlotter's export: a list of hops, then a row for each sample with its time and each hop's round trip.
import { SettingError } from '../../setting-error.ts';
import { cellsOf, delimiterOf } from '../../tables/cells.ts';
import { columnsOf, isFilled } from '../../tables/table.ts';
import { type Format, ofTarget } from '../reading.ts';
import { probesOf, rowsWhere } from '../rows.ts';

const titled = (title: RegExp) => (line: string) => title.test(line.replace(/[\s",;|]+/g, ' ').trim());
const isHosts = titled(/^host information$/i);
const isSamples = titled(/^sample information$/i);

export const pingPlotter: Format = {
  name: 'PingPlotter',
  fits: (opening) => opening.some(isHosts),
  read(lines, { target }) {
    const start = lines.findIndex(isSamples) + 1;
    const listed = lines.slice(lines.findIndex(isHosts) + 1, Math.max(0, start - 1)).filter(isFilled);
    if (listed.length === 0) {
      throw new SettingError('It lacks the hosts or the samples of a PingPlotter export. Export both, with the times.');
    }
    const delimiter = delimiterOf(listed[0]);
    const hops = listed.map((line, index) => {
      const [number, ...names] = cellsOf(line, delimiter).filter((cell) => cell !== '' && cell !== '-');
      return { place: index + 1, host: [...names, number] };
    });
    const hop = (target === undefined ? hops : ofTarget(hops, ({ host }) => host, target)).at(-1) as (typeof hops)[0];
    const names = ['time', ...hops.map(({ host }) => `${host[0]} (ms)`)];
    const notes: string[] = [];
    const misfit = (cells: string[], line: number): void => {
      const isCutOff = line === lines.length && cells.length < names.length;
      if (!isCutOff)
        throw new SettingError(
          `Line ${line} has ${cells.length - 1} values for ${hops.length} hops. Mend or remove it.`,
        );
    };
    const columns = columnsOf(lines, { delimiter, names, start }, { sent: 0, rtt: hop.place }, notes, misfit);
    // N/A stands for a hop that was not on the route at that time, so it is no loss.
    const probed = rowsWhere(columns, (row) => !/^n\/a$/i.test(columns.rtt?.cells[row] ?? ''));
    return probesOf(probed, undefined, notes);
  },
};
