import { readdirSync, readFileSync } from 'node:fs';
import { readdir, readlink } from 'node:fs/promises';
import { sum } from 'd3-array';
import { type OpenSocket, openSockets } from './sockets.ts';

/** Linux counts CPU time in hundredths of a second, on every architecture that Node runs on. */
const MS_PER_TICK = 10;

/** A process ends at any moment, and then has no files. */
function fileOf(pid: string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

function statOf(pid: string): { parent: string; session: string; ticks: number } {
  // The program's name comes first, and may hold spaces and brackets.
  const text = fileOf(pid, 'stat');
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ');
  // Its own time in user and kernel mode, and that of the children that it has waited for.
  return { parent: fields[1], session: fields[3], ticks: sum(fields.slice(11, 15), Number) };
}

/** The leader of a session and all that it has started, from Linux's /proc. */
export class ProcessTree {
  /** Whether each process on the machine is one of them. Only new ones need a look. */
  private known = new Map<string, boolean>();

  constructor(private readonly leader: number | undefined) {}

  /** `cpu` is in ms since its start, and `memory` is what is resident, in MiB. */
  usage(): { cpu: number; memory: number } {
    const members = this.members();
    return {
      cpu: MS_PER_TICK * sum(members, (pid) => statOf(pid).ticks),
      memory: sum(members, (pid) => Number(/^VmRSS:\s+(\d+)/m.exec(fileOf(pid, 'status'))?.[1])) / 1024,
    };
  }

  async sockets(): Promise<OpenSocket[]> {
    const filesOf = async (pid: string): Promise<string[]> => {
      const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
      return Promise.all(descriptors.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => '')));
    };
    const files = new Set((await Promise.all(this.members().map(filesOf))).flat());
    return (await openSockets()).filter(({ inode }) => files.has(`socket:[${inode}]`));
  }

  private members(): string[] {
    const isMember = (pid: string): boolean => {
      if (!this.known.has(pid)) {
        const { parent, session } = statOf(pid);
        this.known.set(pid, session === String(this.leader) || (Number(parent) > 1 && isMember(parent)));
      }
      return this.known.get(pid) as boolean;
    };
    const living = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
    this.known = new Map(living.map((pid) => [pid, isMember(pid)]));
    return living.filter((pid) => this.known.get(pid));
  }
}
