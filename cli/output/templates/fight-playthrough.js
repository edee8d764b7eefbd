// A fight being played from packed tables: the offline file's counterpart of a Playthrough.
//
// A moment is all that an entry can change, and `after` gives the next one. Nothing is changed in
// place and all luck comes from the seed, so the same entries always lead to the same moment.
// Of the rules it knows only what the tables leave out: how damage falls on ST and HT.

// An entry that cannot be taken. Its message is for the GM.
class Refusal extends Error {}

const NO_SUCH_POSITION = "this page holds no such position. Save the log, and go on in track.";

// `slips` has each side's so far, member by member. The NPC's stays empty while it is only advised.
const NEW_TURN = { slips: [[], []], rolls: [] };

function firstMoment({ rules }, { byCard }, { seed }) {
  return {
    seed,
    byCard,
    position: rules.start,
    counts: rules.counts, // the true readings of gauges that the tables may forget
    left: rules.fighters.map(({ pools, drops_at }) =>
      drops_at ? pools.map(({ left }) => left) : [],
    ),
    ending: null,
    turns: 0,
    ...NEW_TURN,
    lastSlips: {}, // by fighter and kind of choice
    splits: [],
    steps: [], // {before, after}, with a `turn` or a `heading`. fight-screens.js tells them
    log: [], // the lines of the log's `turns`
  };
}

function after(fight, moment, entry) {
  if (entry.kind === "follow") return { ...moment, byCard: entry.card };
  const plays = { restart: firstMoment, answer: answered, change: changed };
  const corrections = { wound: wounded, split: splitAnew, go: movedTo };
  if (moment.ending && !["restart", "wound"].includes(entry.kind)) {
    throw new Refusal("the fight is over.");
  }
  let later = { ...plays, ...corrections }[entry.kind](fight, moment, entry);
  if (entry.kind in corrections) later = told(later, { before: moment, heading: "Corrected" });
  // Some turns need nothing more from the GM, such as that of a stunned fighter.
  while (!later.ending) {
    const turn = turnOf(fight, later);
    if (!turn.dice?.result || (turn.advice && !later.slips[NPC].length)) break;
    later = finished(fight.rules, later, turn);
  }
  return later;
}

const told = (moment, step) => ({
  ...moment,
  steps: [...moment.steps, { ...step, after: moment }],
});

// Luck

function hashOf(text) {
  let hash = 0x811c9dc5;
  for (let place = 0; place < text.length; place++) {
    hash = Math.imul(hash ^ text.charCodeAt(place), 0x85ebca6b);
    hash ^= hash >>> 15;
  }
  return Math.imul(hash, 0xc2b2ae35) >>> 0;
}

// One die. It depends on no earlier throw, so neither a reload nor an undo rolls again.
function thrown({ seed, log }, purpose, sides) {
  const played = log.filter((line) => line.rolls).length;
  return 1 + Math.floor((hashOf(`${seed} ${played} ${purpose} on a d${sides}`) / 2 ** 32) * sides);
}

// A turn

// A side's move is written as in the log, member by member: "3/0 at 1; 2/1 at 2".
const slipsOf = (rules, side, move) => rules.moves[side][move].split("; ");
const orderOf = (sees) => (sees === NPC ? [FOE, NPC] : [NPC, FOE]);

// The places in `rules.fighters` of those who stand on a side.
function standing(rules, { board }, side) {
  const { statuses } = partAt(rules, board);
  const stands = (place) => statuses[place] === "up" && rules.fighters[place].side === SIDES[side];
  return [...statuses.keys()].filter(stands);
}

function choosersAt(rules, { board, phase }) {
  const part = partAt(rules, board);
  return part.phases[phase].choosers.map((place) => part.choosers[place]);
}

// All the slips that one who stands may give.
function legalSlips({ maneuvers, targets }) {
  const aims = Object.keys(targets).map((number) => ` at ${number}`);
  return maneuvers.flatMap(({ text }) => (aims.length ? aims.map((aim) => text + aim) : [text]));
}

// The Screen's `turn`. It also has each side's `moves` as far as they are settled, and once both
// are, how far the `dice` have come.
function turnOf(fight, moment) {
  const { rules } = fight;
  const { position } = moment;
  const { asks, sees, length, options } = rules.phases[position.phase];
  const choosers = choosersAt(rules, position);
  const turn = { asks, sees, length, choosers, slips: [...moment.slips], moves: [], asking: null };
  for (const side of orderOf(sees)) {
    const seen = sees === side ? turn.moves[1 - side] : null;
    if (!asks[side] || rules.unanswered[1 - side].includes(seen)) {
      turn.slips[side] = slipsOf(rules, side, options[side][0]);
    } else if (side === NPC) {
      turn.advice = adviceOf(fight, moment, seen);
    }
    const slips = side === NPC && !turn.slips[NPC].length ? turn.advice.slips : turn.slips[side];
    if (slips.length < choosers[side].length) {
      return { ...turn, asking: side, last_slip: lastSlip(rules, moment, turn) };
    }
    turn.moves[side] = rules.moves[side].indexOf(slips.join("; "));
  }
  const dice = followRolls(rules, position, turn.moves, moment.rolls);
  return { ...turn, dice, roll: dice.roll };
}

function adviceOf(fight, moment, seen) {
  const { play, line } = playAt(fight, moment.position, seen, moment.byCard);
  let face = thrown(moment, "the NPC's move", sum(play.faces));
  const move = play.moves.find((_, place) => (face -= play.faces[place]) <= 0);
  const card = line ? `Card line ${line}` : "The card";
  return {
    source: line === null ? fight.bestName : card,
    caveat:
      line !== null &&
      !moment.byCard &&
      "The page has no room for best play at so unlikely a position.",
    slips: slipsOf(fight.rules, NPC, move),
    die: play.die,
    ranges: play.moves.map((each, place) => [fight.rules.moves[NPC][each], play.ranges[place]]),
    line,
  };
}

// What the next player played when he was last asked the same, if that is still legal.
function lastSlip(rules, { position, lastSlips }, { asks, choosers, slips }) {
  const member = slips[FOE].length;
  const last = lastSlips[`${standing(rules, position, FOE)[member]} ${asks[FOE]}`];
  if (!last) return "";
  return legalSlips(choosers[FOE][member]).find((slip) => `${last} `.startsWith(`${slip} `)) ?? "";
}

// The answers of a turn under way, as the log's `pending` lists them.
function pendingAnswers(rules, { position, slips, rolls }) {
  return [...orderOf(rules.phases[position.phase].sees).flatMap((side) => slips[side]), ...rolls];
}

// The GM plays another move than the one advised.
const changed = (fight, moment, { text }) => withSlips(fight, moment, NPC, text);

// Any answer that follows the advice takes it, so that it no longer moves with a correction.
function answered(fight, moment, { text }) {
  const { advice, asking, roll } = turnOf(fight, moment);
  if (advice && !moment.slips[NPC].length) {
    moment = { ...moment, slips: moment.slips.with(NPC, advice.slips) };
  }
  if (asking !== null) return withSlips(fight, moment, asking, text);
  return roll ? withRolls(fight, moment, text.toLowerCase()) : moment;
}

// One member's slip, or several with ";" between them. Nothing typed gives the usual one.
function withSlips(fight, moment, side, text) {
  for (const typed of text.split(";").map((each) => each.trim())) {
    const { choosers, advice, last_slip } = turnOf(fight, moment);
    const given = moment.slips[side];
    const chooser = choosers[side][given.length];
    if (!chooser) throw new Refusal("that is more slips than there are fighters.");
    const usual = side === NPC ? advice.slips[given.length] : last_slip;
    const slip = typed ? typedSlip(chooser, typed) : usual;
    if (!slip) throw new Refusal(`type what ${chooser.name} has picked.`);
    moment = { ...moment, slips: moment.slips.with(side, [...given, slip]) };
  }
  return moment;
}

// "4/2", "4 2" or enough of a name to tell it from the others, and then any "at TARGET".
function typedSlip({ name: who, maneuvers, targets }, typed) {
  const bare = (text) => ` ${text.toLowerCase().replace(/[\s/+,#-]+/g, " ")}`.trimEnd();

  // Each choice is [what the log calls it, its name].
  function pick(choices, said) {
    const label = (each) => [...new Set(each)].join(" ");
    let found = choices.filter((each) => [...each, label(each)].map(bare).includes(bare(said)));
    if (!found.length && /^\p{L}/u.test(said)) {
      found = choices.filter((each) => bare(label(each)).includes(bare(said)));
    }
    if (found.length === 1) return found[0][0];
    if (!found.length) throw new Refusal(`${who} cannot play "${typed}" now.`);
    throw new Refusal(`"${said}" could be ${label(found[0])} or ${label(found[1])}.`);
  }

  const aims = Object.entries(targets);
  const [move, target] = aims.length ? typed.split(/ at (.*)/i) : [typed];
  const named = maneuvers.map(({ text, name }) => [text, name || text]);
  const maneuver = pick(named, move);
  if (!aims.length) return maneuver;
  if (!target) throw new Refusal(`say whom ${who} attacks: "${maneuver} at ${aims[0][1]}".`);
  return `${maneuver} at ${pick(aims, target)}`;
}

// "9", "7 14", "hit miss" or "3-13". Nothing typed has the page make this roll, "roll side" all of
// this side's, and "roll" all that are left. A mistake enters none of them.
function withRolls(fight, moment, said) {
  const next = () => turnOf(fight, moment).roll;
  const take = (text) => (moment = { ...moment, rolls: [...moment.rolls, text] });
  if (["", "roll", "roll side"].includes(said)) {
    const { side } = next();
    do {
      const faces = upTo(1, next().dice).map((die) =>
        thrown(moment, [moment.rolls.length, die], 6),
      );
      take(`${sum(faces)}`);
    } while (said && next() && (said === "roll" || next().side === side));
    return moment;
  }
  for (const word of said.match(/[^\s,]+/g) ?? [said]) {
    const roll = next();
    if (!roll) throw new Refusal("that is more rolls than this turn takes.");
    const { dice } = roll;
    const total = upTo(dice, 6 * dice).find((each) => each === Number(word));
    const named = plainResults(roll).find(
      (each) => each.text === word || each.word.toLowerCase().startsWith(word),
    );
    if (!total && !named) {
      throw new Refusal(`a roll of ${dice}d6 is from ${dice} to ${6 * dice}, not "${word}".`);
    }
    take(total ? `${total}` : named.text);
  }
  return moment;
}

// The moment after a turn whose slips and rolls are all given.
function finished(rules, moment, turn) {
  const { result, ending = null, position = moment.position } = turn.dice;
  const struck = [...moment.left]; // what each has left after the blows, before any rest
  const hits = result.taken.map(([side, number, took, least]) => {
    const isHe = (place) => rules.fighters[place].number === number;
    const fighter = standing(rules, moment.position, side).find(isHe);
    struck[fighter] = hurt(moment.left[fighter], took, least);
    return { fighter, took, least, now: moment.left[fighter][1] - struck[fighter][1] };
  });
  const left = ending ? struck : fitted(rules, position, struck);
  const canSplit = ({ fighter, took, least }) => {
    const rested = sum(left[fighter]) !== sum(struck[fighter]);
    return took > least && left[fighter].length > 1 && !collapsed(left[fighter]) && !rested;
  };
  // A count lasts until the next coin.
  const counts = Object.entries(moment.counts).map(([key, count], side) => {
    return [key, rules.phases[position.phase].length ? count + result.imbalance[side] : 0];
  });
  const players = standing(rules, moment.position, FOE);
  const slips = moment.slips[FOE].map((slip, n) => [`${players[n]} ${turn.asks[FOE]}`, slip]);
  const [you, foe] = turn.moves.map((move, side) => rules.moves[side][move]);
  const rolls = moment.rolls.map((text) => Number(text) || text);
  const later = {
    ...moment,
    ...NEW_TURN,
    position,
    counts: Object.fromEntries(counts),
    left,
    ending,
    turns: moment.turns + Math.ceil(turn.length),
    lastSlips: { ...moment.lastSlips, ...Object.fromEntries(slips) },
    splits: ending ? [] : hits.filter(canSplit),
    log: [...moment.log, { you, foe, rolls }],
  };
  return told(later, { before: moment, turn, hits, struck });
}

// Wounds. What a fighter has `left` is a number for each of his pools: ST and HT, or just one, or
// none where nobody is wounded.

const collapsed = (pools) => pools.includes(0);
const fullPools = (fighter) => fighter.pools.map(({ full }) => full);

// Damage goes on ST down to 1 and then on HT, but for the `least` that must go on HT.
function hurt(pools, points, least = 0) {
  if (pools.length < 2) return pools.map((left) => Math.max(0, left - points));
  const onST = Math.min(points - least, pools[0] - 1);
  return [pools[0] - onST, Math.max(0, pools[1] - points + onST)];
}

// Healing goes to HT first.
function healed(pools, points, full) {
  const toHT = pools.length < 2 ? 0 : Math.min(points, full[1] - pools[1]);
  return pools.map((left, pool) => Math.min(full[pool], left + (pool ? toHT : points - toHT)));
}

// What everybody has left at a position. As far as it allows, each keeps his own split.
function fitted(rules, position, left) {
  const readings = readingsAt(rules, position);
  const { statuses } = partAt(rules, position.board);
  return rules.fighters.map((fighter, place) => {
    const [full, status] = [fullPools(fighter), statuses[place]];
    const [damage, htLost] = fighter.gauges.map((key) => readings[key]);
    if (!fighter.drops_at) return [];
    if (status === "waiting") return fighter.pools.map((pool) => pool.left);
    if (status === "down") return collapsed(left[place]) ? left[place] : hurt(full, sum(full));
    if (htLost !== undefined) return [full[0] - damage + htLost, full[1] - htLost];
    const pools = collapsed(left[place]) ? full : left[place];
    const more = damage - (sum(full) - sum(pools));
    return more > 0 ? hurt(pools, more) : healed(pools, -more, full);
  });
}

// The board of a part that has these wounds, and is otherwise as the board `like`.
function boardFor(rules, part, left, like) {
  const wanted = readingsAt(rules, { board: like });
  const fallen = readingsAt(rules, part);
  for (const { key, wound } of rules.gauges) if (wound) wanted[key] = fallen[key];
  rules.fighters.forEach((fighter, place) => {
    if (part.statuses[place] !== "up" || !fighter.drops_at) return;
    const lost = fullPools(fighter).map((full, pool) => full - left[place][pool]);
    fighter.gauges.forEach((key, which) => (wanted[key] = which ? lost[1] : sum(lost)));
  });
  const board = boardWith(rules, wanted);
  if (board === undefined) throw new Refusal(NO_SUCH_POSITION);
  return board;
}

// The moment in which one who stands has other pools left. He may collapse.
function withPools(fight, moment, fighter, pools) {
  const { rules } = fight;
  let { board, phase } = moment.position;
  let left = moment.left.with(fighter, pools);
  let part = partAt(rules, board);
  if (collapsed(pools)) {
    const fall = part.falls[fighter];
    if (fall.ending) return { ...moment, ...NEW_TURN, left, ending: fall.ending, splits: [] };
    const next = partAt(rules, fall.board);
    const stepsIn = next.statuses.some((now, n) => now === "up" && part.statuses[n] === "waiting");
    if (stepsIn) board = fall.board; // a new wave starts the clock again
    left = left.map((own, n) => healed(own, fall.rests[n], fullPools(rules.fighters[n])));
    [part, phase] = [next, fall.phases[phase]];
  }
  const position = { board: boardFor(rules, part, left, board), phase };
  return withTurnKept(fight, moment, { ...moment, position, left });
}

// The slips and rolls already given stand, as far as they still can.
function withTurnKept(fight, before, later) {
  const { rules } = fight;
  const choosers = choosersAt(rules, later.position);
  const stays = (what) => what(before.position) === what(later.position);
  const areLegal = (slips, side) =>
    slips.every((slip, n) => legalSlips(choosers[side][n]).includes(slip));
  const slipsStand =
    stays(({ board }) => partAt(rules, board)) &&
    stays(({ phase }) => `${rules.phases[phase].asks}`) &&
    (stays(({ phase }) => rules.phases[phase].sees) || later.slips.every((own) => own.length)) &&
    later.slips.every(areLegal);
  if (!slipsStand) return { ...later, ...NEW_TURN };
  const [was, now] = [before, later].map((moment) => turnOf(fight, moment).dice);
  const rollsStand = now?.roll && JSON.stringify(was?.made) === JSON.stringify(now.made);
  return rollsStand ? later : { ...later, rolls: [] };
}

// A victim places the last turn's damage himself.
function splitAnew(fight, moment, { fighter, shares: [onST, onHT] }) {
  const split = moment.splits.find((each) => each.fighter === fighter);
  const [st, ht] = moment.left[fighter];
  const pools = [st + onHT - split.now, ht - onHT + split.now];
  const splits = moment.splits.filter((each) => each !== split);
  if (!collapsed(pools)) splits.push({ ...split, now: onHT });

  // The log gives a side's splits by member's number.
  const { side, number } = fight.rules.fighters[fighter];
  const key = side === "you" ? "takes" : "foe-takes";
  const takes = (moment.log.at(-1)[key] ?? "").split("; ");
  takes[number - 1] = `${onST} st ${onHT} ht`;
  const log = moment.log.with(-1, { ...moment.log.at(-1), [key]: takes.join("; ") });
  return withPools(fight, { ...moment, splits, log }, fighter, pools);
}

// A line of the log: `points` of damage from outside the rules, or of healing if they are negative.
function injury(rules, fighter, pool, points) {
  const { side, number, pools } = rules.fighters[fighter];
  const stat = pools.length > 1 ? ` ${pools[pool].name.toLowerCase()}` : "";
  const who = rules.fighters.length > 2 ? `${side} ${number}` : side;
  return { [points > 0 ? "damage" : "heal"]: `${Math.abs(points)}${stat}`, who };
}

// The GM sets what is left of one pool.
function wounded(fight, moment, { fighter, pool, left }) {
  const [before, pools] = [moment.left[fighter], moment.left[fighter].with(pool, left)];
  const wanted = moment.left.with(fighter, pools);
  if (collapsed(before) && collapsed(pools)) return { ...moment, left: wanted };
  if (collapsed(before) || moment.ending) return reopened(fight, moment, wanted);
  const log = [...moment.log, injury(fight.rules, fighter, pool, before[pool] - left)];
  return withPools(fight, { ...moment, splits: [], log }, fighter, pools);
}

// Takes up a fight that is over, or stands a fallen fighter up, with every other wound kept.
function reopened(fight, moment, wanted) {
  const { rules } = fight;
  const { board } = moment.position;
  const rises = (status, place) => (status === "down" && !collapsed(wanted[place]) ? "up" : status);
  const statuses = partAt(rules, board).statuses.map(rises);
  const part = rules.parts.find((each) => `${each.statuses}` === `${statuses}`);
  if (!part) throw new Refusal(NO_SUCH_POSITION);

  // A position has nobody collapsed. Those who fell last get a point back, and lose it again.
  const left = wanted.map((own, n) => (statuses[n] === "up" ? own.map((each) => each || 1) : own));
  const [phase] = closest(rules, "phase", phasesOf(part), readingsAt(rules, moment.position));
  const position = { board: boardFor(rules, part, left, board), phase };
  let later = movedTo(fight, { ...moment, ending: null, left }, { position });
  wanted.forEach((pools, fighter) => {
    const falls = statuses[fighter] === "up" && collapsed(pools) && !later.ending;
    if (falls) later = wounded(fight, later, { fighter, pool: pools.indexOf(0), left: 0 });
  });
  return later;
}

// The GM picks another position, by a gauge or on the map.
function movedTo(fight, moment, { position, counts = moment.counts }) {
  const { rules } = fight;
  const left = fitted(rules, position, moment.left);
  const readings = { ...readingsAt(rules, position), ...counts };
  const shown = rules.gauges.map(({ key, words }) => [key, words[readings[key]] ?? readings[key]]);
  const log = [...moment.log, { position: Object.fromEntries(shown) }];
  // A position in the log has damage where it usually goes, so a victim's own split is made again.
  for (const fighter of [NPC, FOE].flatMap((side) => standing(rules, position, side))) {
    const full = fullPools(rules.fighters[fighter]);
    if (rules.fighters[fighter].gauges.length !== 1 || full.length < 2) continue;
    const moved = hurt(full, sum(full) - sum(left[fighter]))[1] - left[fighter][1];
    if (moved) log.push(injury(rules, fighter, 0, -moved), injury(rules, fighter, 1, moved));
  }
  return withTurnKept(fight, moment, { ...moment, position, counts, left, splits: [], log });
}
