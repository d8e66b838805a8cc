// A fighting game for two. Its state is whole numbers, and its times are steps, as the genre counts them.
import { type Bot, command, defineGame, defineGameModule, type StateOf, t } from 'zerolag-lab/engine';

const WIDTH = 960;
const HEIGHT = 600;
const FLOOR = 500;
const BODY = { width: 60, height: 180 };
const FULL_HEALTH = 100;
const SPEED = { forward: 5, back: -3, still: 0, guard: 0 };
/** A strike lands `windUp` steps after it starts, and its fighter can act again after `length`. */
const STRIKES = {
  jab: { windUp: 3, length: 12, reach: 130, damage: 5, stun: 10, height: 140 },
  kick: { windUp: 9, length: 28, reach: 180, damage: 14, stun: 20, height: 70 },
};
const KNOCK_BACK = 30;
const COLOURS = ['#56b4e9', '#e69f00'];
const STANCES = ['still', 'forward', 'back', 'guard'] as const;

const stance = t.enum(...STANCES);
const strike = t.enum('jab', 'kick');
const fighter = t.struct({
  x: t.i16,
  health: t.i16,
  stance,
  strike: t.nullable(t.struct({ kind: strike, age: t.u8, id: t.u32 })),
  stun: t.u8,
  wins: t.u8,
});
const ring = t.struct({ fighters: t.list(fighter, 2), round: t.u16 });
type Fighter = StateOf<typeof fighter>;
type Ring = StateOf<typeof ring>;

/** Player 0 always stands on the left. */
const facing = (player: number): number => 1 - 2 * player;
const isFree = ({ strike, stun }: Fighter): boolean => strike === null && stun === 0;

function startRound(state: Ring): void {
  state.round++;
  state.fighters.forEach((fighter, player) => {
    Object.assign(fighter, { x: WIDTH / 2 - 150 * facing(player), health: FULL_HEALTH, strike: null, stun: 0 });
  });
}

function walk({ fighters }: Ring): void {
  fighters.forEach((fighter, player) => {
    if (isFree(fighter)) fighter.x += SPEED[fighter.stance] * facing(player);
  });
  const [left, right] = fighters;
  const push = Math.max(0, Math.ceil((BODY.width - (right.x - left.x)) / 2));
  left.x = Math.min(Math.max(left.x - push, BODY.width), WIDTH - 2 * BODY.width);
  right.x = Math.max(Math.min(right.x + push, WIDTH - BODY.width), 2 * BODY.width);
}

/** The strikes that land in this step. All are judged before any is applied, so that two can trade. */
function landing({ fighters }: Ring): { player: number; kind: keyof typeof STRIKES; id: number }[] {
  return [...fighters].flatMap(({ x, strike }, player) => {
    const target = fighters.at(1 - player);
    if (!strike || (target.stance === 'guard' && isFree(target))) return [];
    const { windUp, reach } = STRIKES[strike.kind];
    return strike.age === windUp && Math.abs(target.x - x) <= reach
      ? [{ player, kind: strike.kind, id: strike.id }]
      : [];
  });
}

export const game = defineGame({
  name: 'fighter',
  options: {},
  // Each is sent only when the player acts, so none may be lost. A strike that comes too late is better dropped.
  commands: {
    stand: command({ stance }, { channel: 'allCost', late: 'executeLater' }),
    strike: command({ kind: strike }, { channel: 'allCost', late: 'cancel' }),
  },
  state: () => ring,

  setup(state) {
    state.fighters.add();
    state.fighters.add();
    startRound(state);
  },

  step(state, commands, { emit }) {
    for (const { type, player, args, sequence } of commands) {
      const fighter = state.fighters.at(player);
      if (type === 'stand') fighter.stance = args.stance;
      if (type === 'strike' && isFree(fighter)) fighter.strike = { kind: args.kind, age: 0, id: sequence };
    }
    for (const { player, kind, id } of landing(state)) {
      const target = state.fighters.at(1 - player);
      target.health -= STRIKES[kind].damage;
      target.stun = STRIKES[kind].stun;
      target.strike = null;
      target.x += KNOCK_BACK * facing(player);
      emit(`hit:${player}:${id}`);
    }
    walk(state);
    for (const fighter of state.fighters) {
      if (fighter.stun > 0) fighter.stun--;
      if (fighter.strike && ++fighter.strike.age === STRIKES[fighter.strike.kind].length) fighter.strike = null;
    }
    if (state.fighters.findIndex(({ health }) => health <= 0) < 0) return;
    for (const fighter of state.fighters) if (fighter.health > 0) fighter.wins++;
    startRound(state);
  },

  // A new round gives new ids, so that nobody glides back to the start.
  positions({ fighters, round }, place) {
    fighters.forEach(({ x }, player) => {
      place(2 * round + player, x, FLOOR);
    });
  },
});

function drawFighter(canvas: CanvasRenderingContext2D, fighter: Fighter, player: number, x: number): void {
  const { strike, stun, stance } = fighter;
  const ahead = facing(player);
  canvas.fillStyle = stun > 0 ? '#ffffff' : COLOURS[player];
  canvas.fillRect(x - BODY.width / 2, FLOOR - BODY.height, BODY.width, BODY.height);
  canvas.fillRect(x - 20 + 6 * ahead, FLOOR - BODY.height - 46, 40, 40);
  if (stance === 'guard' && isFree(fighter)) canvas.fillRect(x + 38 * ahead, FLOOR - 215, 10 * ahead, 130);
  if (!strike) return;
  const { windUp, length, reach, height } = STRIKES[strike.kind];
  const stretch = Math.min(strike.age / windUp, (length - strike.age) / (length - windUp));
  canvas.fillRect(x, FLOOR - height, ahead * stretch * (reach - BODY.width / 2), 20);
}

/** Blocks the strikes that it sees coming, punishes a miss, and otherwise walks into reach and strikes now and then. */
const boxer: Bot<Ring, typeof game.commands> = ({ player, random }) => {
  let standing = 'still';
  let strikesAt = random.int(500);
  return ({ state: { fighters } }, issue, now) => {
    const [own, other] = [fighters.at(player), fighters.at(1 - player)];
    const gap = Math.abs(other.x - own.x);
    const coming = other.strike && other.strike.age <= STRIKES[other.strike.kind].windUp;
    const stance = coming ? 'guard' : gap > STRIKES.kick.reach - 20 ? 'forward' : gap < 100 ? 'back' : 'still';
    if (stance !== standing) issue('stand', { stance });
    standing = stance;
    const isOpen = !coming && !isFree(other);
    if (coming || !isFree(own) || gap > STRIKES.kick.reach || now < strikesAt - (isOpen ? 300 : 0)) return;
    issue('strike', { kind: gap <= STRIKES.jab.reach ? 'jab' : 'kick' });
    strikesAt = now + 600 + random.int(900);
  };
};

export default defineGameModule({
  game,
  players: { min: 2, max: 2 },
  bots: {
    brawler: [
      { command: 'stand', every: 200, spread: 100 },
      { command: 'strike', every: 450, spread: 300 },
    ],
    boxer,
  },
  randomArgs: {
    stand: (random) => ({ stance: random.int(3) === 0 ? 'forward' : STANCES[random.int(STANCES.length)] }),
    strike: (random) => ({ kind: random.int(3) === 0 ? 'kick' : 'jab' }),
  },

  outcomes({ fighters }, { effects }) {
    const hits = [0, 1].map((player) => effects.filter(({ key }) => key.startsWith(`hit:${player}:`)).length);
    // Rounds decide, and then the health that is left.
    return { score: Array.from(fighters, ({ wins, health }) => wins + health / FULL_HEALTH / 2), hits };
  },

  draw(canvas, { state, player: you, offsetOf }) {
    canvas.save();
    canvas.scale(canvas.canvas.width / WIDTH, canvas.canvas.height / HEIGHT);
    canvas.fillStyle = '#1b1a26';
    canvas.fillRect(0, 0, WIDTH, HEIGHT);
    canvas.fillStyle = '#34324a';
    canvas.fillRect(0, FLOOR, WIDTH, HEIGHT - FLOOR);
    canvas.font = '600 30px system-ui, sans-serif';
    state.fighters.forEach((fighter, player) => {
      drawFighter(canvas, fighter, player, fighter.x + offsetOf(2 * state.round + player).x);
      const left = 30 + 500 * player;
      canvas.fillStyle = COLOURS[player];
      canvas.fillRect(left, 30, (400 * fighter.health) / FULL_HEALTH, 24);
      canvas.fillText(`${player === you ? 'You' : `Player ${player}`}: ${fighter.wins} won`, left, 90);
    });
    canvas.fillStyle = '#b5b2d1';
    canvas.fillText('Left and Right walk, Down guards, J jabs, K kicks', 30, HEIGHT - 40);
    canvas.restore();
  },

  control(issue) {
    let standing = 'still';
    let wasDown = new Set<string>();
    return ({ keys }, { player = 0 }) => {
      const way = (Number(keys.has('ArrowRight')) - Number(keys.has('ArrowLeft'))) * facing(player);
      const stance = keys.has('ArrowDown') ? 'guard' : (['back', 'still', 'forward'] as const)[way + 1];
      if (stance !== standing) issue('stand', { stance });
      if (keys.has('KeyJ') && !wasDown.has('KeyJ')) issue('strike', { kind: 'jab' });
      if (keys.has('KeyK') && !wasDown.has('KeyK')) issue('strike', { kind: 'kick' });
      standing = stance;
      wasDown = new Set(keys);
    };
  },
});
