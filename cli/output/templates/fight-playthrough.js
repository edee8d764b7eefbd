// A fight being played from packed tables: the offline file's counterpart of a Playthrough.
//
// A moment is all that an entry can change, and `after` gives the next one. Nothing is changed in
// place and all luck comes from the seed, so the same entries always lead to the same moment.
// Of the rules it knows only what the tables leave out: how damage falls on ST and HT.

// An entry that cannot be taken. Its message is for the GM.
class Refusal extends Error {}

function firstMoment(fight, seed, byCard) {
  const { rules } = fight;
  return playedOn(fight, {
    seed,
    byCard,
    position: rules.start,
    counts: rules.counts, // the true readings of gauges that the tables may forget
    left: rules.fighters.map(({ pools, gauges }) =>
      gauges.length ? pools.map(({ left }) => left) : [],
    ),
    ending: null,
    turns: 0,
    ...NEW_TURN,
    lastSlips: {}, // by fighter and kind of choice
    splits: [], // of the last turn's damage: {fighter, took, least, now}, the last two on HT
    story: [],
    log: [], // the lines of the log's `turns`
  });
}

// `slips` has each side's so far, member by member. The NPC's stays empty while it is only advised.
const NEW_TURN = { slips: [[], []], rolls: [], changed: false };

function after(fight, moment, entry) {
  if (entry.kind === "restart") return firstMoment(fight, entry.seed, moment.byCard);
  if (entry.kind === "follow") return { ...moment, byCard: entry.card };
  if (entry.kind === "wound") return playedOn(fight, wounded(fight, moment, entry));
  if (moment.ending) throw new Refusal("The fight is over.");
  const handle = { answer: answered, change: changed, split: splitAnew, go: corrected }[entry.kind];
  return playedOn(fight, handle(fight, moment, entry));
}

// Luck

function hashOf(text) {
  let hash = 0x811c9dc5;
  for (let place = 0; place < text.length; place++) {
    hash = Math.imul(hash ^ text.charCodeAt(place), 0x85ebca6b);
    hash ^= hash >>> 15;
  }
  return Math.imul(hash, 0xc2b2ae35) >>> 0;
}

// Some d6s. They depend on no earlier throw, so neither a reload nor an undo rolls again.
function thrown({ seed, log }, purpose, dice) {
  const played = log.filter((line) => line.rolls).length;
  const face = (die) =>
    1 + Math.floor((hashOf(`${seed} ${played} ${die} ${purpose}`) / 2 ** 32) * 6);
  return upTo(1, dice).map(face);
}

// The move that a play comes to, and the `faces` that picked it.
function drawn(moment, play) {
  const faces = thrown(moment, "for the NPC's move", play.die === "d6" ? 1 : 2);
  let count = faces.reduce((sum, face) => 6 * sum + face - 1, 0);
  return { faces, move: play.moves.find((_, place) => (count -= play.faces[place]) < 0) };
}

// Fighters and their slips

const SIDES = ["you", "foe"];
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

// The places in `rules.fighters` of those who stand on a side.
function standing(rules, { board }, side) {
  const { statuses } = partAt(rules, board);
  return [...statuses.keys()].filter(
    (place) => statuses[place] === "up" && rules.fighters[place].side === SIDES[side],
  );
}

function memberAt(rules, position, side, number) {
  return standing(rules, position, side).find((place) => rules.fighters[place].number === number);
}

// A side's move is written as in the log, member by member: "3/0 at 1; 2/1 at 2".
const slipsOf = (rules, side, move) => rules.moves[side][move].split("; ");

function readSlip(slip) {
  const [, maneuver, target] = slip.match(/^(.*?)(?: at (\d+))?$/s);
  return { maneuver, target: Number(target ?? 0) };
}

// The slips that the next member of a side may give, after those of the members before him.
function legalSlips(rules, position, side, given) {
  const moves = optionsAt(rules, position, side).map((move) => slipsOf(rules, side, move));
  const fitting = moves.filter((slips) => given.every((slip, member) => slips[member] === slip));
  return [...new Set(fitting.map((slips) => slips[given.length]))];
}

// The maneuvers, each {text, name, family}, and the targets that the next member chooses from.
function choicesOf(rules, position, side, given) {
  const known = partAt(rules, position.board).maneuvers[side][given.length];
  const slips = legalSlips(rules, position, side, given).map(readSlip);
  const foes = standing(rules, position, 1 - side).map((place) => rules.fighters[place]);
  return {
    maneuvers: [...new Set(slips.map(({ maneuver }) => known[maneuver]))],
    targets: foes.length > 1 ? foes.map(({ number, name }) => ({ number, name })) : [],
  };
}

// "6/0 Full Resurfacing at Sora"
function slipLabel(rules, position, side, member, slip) {
  const { maneuver, target } = readSlip(slip);
  const { name } = partAt(rules, position.board).maneuvers[side][member][maneuver];
  const foes = standing(rules, position, 1 - side).map((place) => rules.fighters[place]);
  const victim = foes.find(({ number }) => number === target);
  return [maneuver, name, victim && `at ${victim.name}`].filter(Boolean).join(" ");
}

// What a side's next member played when he was last asked the same, if that is still legal.
function lastSlip(rules, { position, slips, lastSlips }, side) {
  const fighter = standing(rules, position, side)[slips[side].length];
  const last = lastSlips[`${fighter} ${rules.phases[position.phase].asks[side]}`];
  const legal = legalSlips(rules, position, side, slips[side]);
  return last && [last, readSlip(last).maneuver].find((slip) => legal.includes(slip));
}

// A turn

// How far this turn has come. It has the side that is `asking` for a slip, or else the `next` step
// of the dice. `advice` is there once the NPC can choose, and `moves` as far as they are settled.
function turnOf(fight, moment) {
  const { rules } = fight;
  const { position, slips } = moment;
  const { asks, sees } = rules.phases[position.phase];
  const turn = {
    moves: [null, null],
    asked: [false, false],
    seen: null,
    advice: null,
    asking: null,
    next: null,
  };
  for (const side of sees === 0 ? [1, 0] : [0, 1]) {
    const seen = sees === side ? turn.moves[1 - side] : null;
    turn.asked[side] = Boolean(asks[side]) && !rules.unanswered[1 - side].includes(seen);
    if (side === 0 && turn.asked[0]) {
      const advice = adviceAt(fight, position, seen, moment.byCard);
      Object.assign(turn, { seen, advice: { ...advice, ...drawn(moment, advice.play) } });
    }
    if (!turn.asked[side]) {
      turn.moves[side] = optionsAt(rules, position, side)[0];
    } else if (slips[side].length === standing(rules, position, side).length) {
      turn.moves[side] = rules.moves[side].indexOf(slips[side].join("; "));
    } else if (side === 0 && !slips[0].length) {
      turn.moves[0] = turn.advice.move;
    } else {
      return { ...turn, asking: side };
    }
  }
  return { ...turn, next: followRolls(rules, position, turn.moves, moment.rolls) };
}

// The answers of a turn under way, as the log's `pending` lists them.
function pendingAnswers(fight, moment) {
  if (moment.ending) return [];
  const { asked, asking } = turnOf(fight, moment);
  const order = fight.rules.phases[moment.position.phase].sees === 0 ? [1, 0] : [0, 1];
  const sides = order.slice(0, asking === order[0] ? 1 : 2).filter((side) => asked[side]);
  return [...sides.flatMap((side) => moment.slips[side]), ...moment.rolls.map(rollText)];
}

const rollText = ({ low, high }) => (low === high ? `${low}` : `${low}-${high}`);

// Plays any turns that need nothing more from the GM, such as that of a stunned fighter.
function playedOn(fight, moment) {
  while (!moment.ending) {
    const turn = turnOf(fight, moment);
    const onlyAdvised = turn.advice && !moment.slips[0].length;
    if (!turn.next || turn.next.roll || onlyAdvised) break;
    moment = finished(fight.rules, moment, turn);
  }
  return moment;
}

// The GM plays another move than the one advised.
function changed(fight, moment, { text }) {
  const { advice } = turnOf(fight, moment);
  if (!advice || moment.rolls.length) throw new Refusal("The NPC's move cannot be changed now.");
  return withSlips(fight, { ...moment, slips: [[], moment.slips[1]], changed: true }, 0, text);
}

// Any answer that follows the advice takes it, so that it no longer moves with a correction.
function answered(fight, moment, { text }) {
  const { advice, asking, next } = turnOf(fight, moment);
  if (advice && !moment.slips[0].length) {
    moment = { ...moment, slips: [slipsOf(fight.rules, 0, advice.move), moment.slips[1]] };
  }
  if (asking !== null) return withSlips(fight, moment, asking, text);
  return next.roll ? withRolls(fight, moment, text) : moment;
}

// One member's slip, or several with ";" between them. Nothing typed gives the usual one.
function withSlips(fight, moment, side, text) {
  const { rules } = fight;
  const members = standing(rules, moment.position, side);
  for (const typed of text.split(";").map((each) => each.trim())) {
    const given = moment.slips[side];
    if (given.length === members.length)
      throw new Refusal("That is more slips than there are fighters.");
    const { name } = rules.fighters[members[given.length]];
    const slip = typed
      ? typedSlip(choicesOf(rules, moment.position, side, given), name, typed)
      : usualSlip(fight, moment, side);
    if (!slip) throw new Refusal(`Type what ${name} has picked.`);
    moment = { ...moment, slips: moment.slips.with(side, [...given, slip]) };
  }
  return moment;
}

// The advice for the NPC's next member, or a player's last slip.
function usualSlip(fight, moment, side) {
  if (side === 1) return lastSlip(fight.rules, moment, side);
  return slipsOf(fight.rules, 0, turnOf(fight, moment).advice.move)[moment.slips[0].length];
}

// "4/2", "4 2" or enough of a name to tell it from the others, and then any "at TARGET".
function typedSlip({ maneuvers, targets }, who, typed) {
  const bare = (text) =>
    `${text}`
      .toLowerCase()
      .replace(/[\s/+,#-]+/g, " ")
      .trim();

  function pick(choices, spellings, said) {
    const wanted = bare(said);
    let found = choices.filter((choice) => spellings(choice).map(bare).includes(wanted));
    if (!found.length && /^\D/.test(wanted)) {
      found = choices.filter((choice) =>
        ` ${bare(spellings(choice).at(-1))}`.includes(` ${wanted}`),
      );
    }
    if (!found.length) throw new Refusal(`${who} cannot play "${typed}" now.`);
    const some = found.slice(0, 4).map((choice) => spellings(choice).at(-1).trim());
    if (found.length > 1)
      throw new Refusal(
        `"${said}" could be ${some.join(", ")}${found.length > 4 ? " or more" : ""}.`,
      );
    return found[0];
  }

  const maneuver = (said) =>
    pick(maneuvers, ({ text, name }) => [text, name, `${text} ${name}`], said).text;
  if (!targets.length) return maneuver(typed);
  const aimed = typed.match(/^(.+?) at (.+)$/i);
  if (!aimed)
    throw new Refusal(`Say whom ${who} attacks: "${maneuver(typed)} at ${targets[0].name}".`);
  return `${maneuver(aimed[1])} at ${pick(targets, ({ number, name }) => [number, name], aimed[2]).number}`;
}

// "9", "7 14", "hit miss" or "3-13". Nothing typed has the page make this roll, and "roll side" all
// of this side's. A mistake enters none of them.
function withRolls(fight, moment, text) {
  const nextRoll = () => turnOf(fight, moment).next.roll;
  const take = ({ low, high }) => (moment = { ...moment, rolls: [...moment.rolls, { low, high }] });
  const first = nextRoll();
  const said = text.toLowerCase();
  if (["", "roll", "roll side"].includes(said)) {
    do {
      const total = sum(thrown(moment, `for roll ${moment.rolls.length}`, nextRoll().dice));
      take({ low: total, high: total });
    } while (said && nextRoll() && (said === "roll" || nextRoll().side === first.side));
    return moment;
  }
  const words = said.split(/[\s,]+/).filter(Boolean);
  for (const word of words.length ? words : [said]) {
    const roll = nextRoll();
    if (!roll) throw new Refusal("That is more rolls than this turn takes.");
    const total = /^\d+$/.test(word) ? Number(word) : null;
    const named = plainResults(roll).filter(
      (each) => each.word.toLowerCase().startsWith(word) || rollText(each) === word,
    );
    if (total >= roll.dice && total <= 6 * roll.dice) take({ low: total, high: total });
    else if (total === null && named.length === 1) take(named[0]);
    else
      throw new Refusal(
        `A roll of ${roll.dice}d6 is from ${roll.dice} to ${6 * roll.dice}, not "${word}".`,
      );
  }
  return moment;
}

// The moment after a turn whose slips and rolls are all given.
function finished(rules, moment, turn) {
  const { result, ending = null, position = moment.position } = turn.next;
  const { asks, length } = rules.phases[moment.position.phase];
  const struck = [...moment.left];
  const splits = [];
  for (const [side, number, took, least] of result.taken) {
    const fighter = memberAt(rules, moment.position, side, number);
    struck[fighter] = hurt(moment.left[fighter], took, least);
    splits.push({ fighter, took, least, now: moment.left[fighter][1] - struck[fighter][1] });
  }
  const left = ending ? struck : fitted(rules, position, struck);
  const canSplit = ({ fighter, took, least }) =>
    !ending &&
    took > least &&
    left[fighter].length > 1 &&
    !collapsed(left[fighter]) &&
    sum(left[fighter]) === sum(struck[fighter]);

  // A count lasts until the next coin.
  const lasts = rules.phases[position.phase].length > 0;
  const counts = Object.entries(moment.counts).map(([key, count], side) => [
    key,
    lasts ? count + result.imbalance[side] : 0,
  ]);
  const lastSlips = { ...moment.lastSlips };
  standing(rules, moment.position, 1).forEach((fighter, member) => {
    if (turn.asked[1]) lastSlips[`${fighter} ${asks[1]}`] = moment.slips[1][member];
  });
  const [you, foe] = turn.moves.map((move, side) => rules.moves[side][move]);
  const rolls = moment.rolls.map((roll) => (roll.low === roll.high ? roll.low : rollText(roll)));
  const later = {
    ...moment,
    ...NEW_TURN,
    position,
    counts: Object.fromEntries(counts),
    left,
    ending,
    turns: moment.turns + (length > 0 ? 1 : 0),
    lastSlips,
    splits: splits.filter(canSplit),
    log: [...moment.log, { you, foe, rolls }],
  };
  return told(later, { before: moment, turn, struck });
}

// Adds a step to the story, which fight-screens.js puts into words.
const told = (moment, step) => ({
  ...moment,
  story: [...moment.story, { ...step, after: moment }],
});

// Wounds. What a fighter has `left` is a number for each of his pools: ST and HT, or just one.

const collapsed = (pools) => pools.includes(0);
const fullPools = (fighter) => fighter.pools.map(({ full }) => full);

// Damage goes on ST down to 1 and then on HT, but for the `least` that must go on HT.
function hurt([first, second], points, least = 0) {
  if (second === undefined) return [Math.max(0, first - points)];
  const onFirst = Math.min(points - least, first - 1);
  return [first - onFirst, Math.max(0, second - points + onFirst)];
}

// Healing goes to HT first.
function healed(fighter, [first, second], points) {
  const full = fullPools(fighter);
  if (second === undefined) return [Math.min(full[0], first + points)];
  const toSecond = Math.min(points, full[1] - second);
  return [Math.min(full[0], first + points - toSecond), second + toSecond];
}

// What everybody has left at a position. As far as it allows, each keeps his own split.
function fitted(rules, position, left) {
  const readings = readingsAt(rules, position);
  const { statuses } = partAt(rules, position.board);
  return rules.fighters.map((fighter, place) => {
    const full = fullPools(fighter);
    const [damage, htLost] = fighter.gauges.map((key) => readings[key]);
    if (damage === undefined) return [];
    if (statuses[place] === "waiting") return fighter.pools.map((pool) => pool.left);
    if (statuses[place] === "down")
      return collapsed(left[place]) ? left[place] : hurt(full, sum(full));
    if (htLost !== undefined) return [full[0] - damage + htLost, full[1] - htLost];
    const pools = collapsed(left[place]) ? full : left[place];
    const more = damage - (sum(full) - sum(pools));
    return more > 0 ? hurt(pools, more) : healed(fighter, pools, -more);
  });
}

// The board of a part that has these wounds, and the clock of the board `like`.
function boardForWounds(rules, part, left, like) {
  const wanted = readingsAt(rules, { board: boardsOf(rules, part)[0], phase: 0 });
  const clock = readingsAt(rules, { board: like, phase: 0 });
  for (const { key, wound } of rules.gauges) if (!wound) wanted[key] = clock[key];
  rules.fighters.forEach((fighter, place) => {
    if (part.statuses[place] !== "up") return;
    const lost = fullPools(fighter).map((full, pool) => full - left[place][pool]);
    fighter.gauges.forEach((key, which) => (wanted[key] = which ? lost[1] : sum(lost)));
  });
  const board = boardWith(rules, part, wanted);
  if (board === undefined) throw new Refusal(NO_SUCH_POSITION);
  return board;
}

const NO_SUCH_POSITION =
  "This page holds no such position. Save the log, and go on in sizeup track.";

// The moment in which one who stands has other pools left. He may collapse.
function withPools(fight, moment, fighter, pools) {
  const { rules } = fight;
  let { board, phase } = moment.position;
  let left = moment.left.with(fighter, pools);
  let part = partAt(rules, board);
  if (collapsed(pools)) {
    const fall = part.falls[fighter];
    if (fall.ending) return { ...moment, ...NEW_TURN, left, ending: fall.ending, splits: [] };
    const waiting = (each) => each.statuses.filter((status) => status === "waiting").length;
    const next = partAt(rules, fall.board);
    if (waiting(next) < waiting(part)) board = fall.board; // a new wave starts the clock again
    left = left.map((own, place) => healed(rules.fighters[place], own, fall.rests[place]));
    phase = fall.phases[part.phases.indexOf(phase)];
    part = next;
  }
  const position = { board: boardForWounds(rules, part, left, board), phase };
  return withTurnKept(fight, moment, { ...moment, position, left });
}

// The slips and rolls already given stand, as far as they still can.
function withTurnKept(fight, before, later) {
  const { rules } = fight;
  const asks = ({ position }) => `${rules.phases[position.phase].asks}`;
  const isLegal = (slips, side) =>
    slips.every((slip, member) =>
      legalSlips(rules, later.position, side, slips.slice(0, member)).includes(slip),
    );
  const same =
    partAt(rules, before.position.board) === partAt(rules, later.position.board) &&
    asks(before) === asks(later);
  if (!same || !later.slips.every(isLegal)) return { ...later, ...NEW_TURN };
  if (!later.rolls.length) return later;
  const [was, now] = [before, later].map((moment) => turnOf(fight, moment).next);
  const stands = now?.roll && JSON.stringify(was.made) === JSON.stringify(now.made);
  return stands ? later : { ...later, rolls: [] };
}

// A victim places the last turn's damage himself.
function splitAnew(fight, moment, { fighter, shares }) {
  const split = moment.splits.find((each) => each.fighter === fighter);
  const { side, number } = fight.rules.fighters[fighter];
  const [first, second] = moment.left[fighter];
  const moved = shares[1] - split.now;
  const pools = [Math.max(0, first + moved), Math.max(0, second - moved)];
  const splits = moment.splits.filter((each) => each !== split);
  if (!collapsed(pools)) splits.push({ ...split, now: shares[1] });

  // The log gives a side's splits by member's number.
  const key = side === "you" ? "takes" : "foe-takes";
  const takes = (moment.log.at(-1)[key] ?? "").split("; ");
  takes[number - 1] = `${shares[0]} st ${shares[1]} ht`;
  const log = moment.log.with(-1, { ...moment.log.at(-1), [key]: takes.join("; ") });
  return told(withPools(fight, { ...moment, splits, log }, fighter, pools), {
    before: moment,
    heading: "Split anew",
  });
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
  const before = moment.left[fighter];
  const pools = before.with(pool, left);
  if (collapsed(before) && collapsed(pools))
    return { ...moment, left: moment.left.with(fighter, pools) };
  const later =
    moment.ending || collapsed(before)
      ? reopened(fight, moment, moment.left.with(fighter, pools))
      : injured(fight, moment, fighter, pool, left);
  return told(later, { before: moment, heading: "Corrected" });
}

function injured(fight, moment, fighter, pool, left) {
  const log = [
    ...moment.log,
    injury(fight.rules, fighter, pool, moment.left[fighter][pool] - left),
  ];
  return withPools(
    fight,
    { ...moment, splits: [], log },
    fighter,
    moment.left[fighter].with(pool, left),
  );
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
  const left = wanted.map((pools, place) =>
    statuses[place] === "up" ? pools.map((each) => each || 1) : pools,
  );
  const [{ place: phase }] = closest(
    rules,
    "phase",
    part.phases,
    readingsAt(rules, moment.position),
  );
  const position = { board: boardForWounds(rules, part, left, board), phase };
  let later = movedTo(fight, { ...moment, ending: null, left }, position, moment.counts);
  wanted.forEach((pools, fighter) => {
    const falls = statuses[fighter] === "up" && collapsed(pools) && !later.ending;
    if (falls) later = injured(fight, later, fighter, pools.indexOf(0), 0);
  });
  return later;
}

// Corrections

function corrected(fight, moment, { position, counts = moment.counts }) {
  return told(movedTo(fight, moment, position, counts), { before: moment, heading: "Corrected" });
}

function movedTo(fight, moment, position, counts) {
  const { rules } = fight;
  const left = fitted(rules, position, moment.left);
  const readings = { ...readingsAt(rules, position), ...counts };
  const shown = rules.gauges.map(({ key, words }) => [key, words[readings[key]] ?? readings[key]]);
  const log = [...moment.log, { position: Object.fromEntries(shown) }];
  // A position in the log has damage where it usually goes, so a victim's own split is made again.
  for (const fighter of [0, 1].flatMap((side) => standing(rules, position, side))) {
    const full = fullPools(rules.fighters[fighter]);
    if (rules.fighters[fighter].gauges.length !== 1 || full.length < 2) continue;
    const moved = hurt(full, sum(full) - sum(left[fighter]))[1] - left[fighter][1];
    if (moved) log.push(injury(rules, fighter, 0, -moved), injury(rules, fighter, 1, moved));
  }
  return withTurnKept(fight, moment, { ...moment, position, counts, left, splits: [], log });
}
