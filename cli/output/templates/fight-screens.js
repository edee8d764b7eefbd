// Puts a moment of fight-playthrough.js into words, as a Screen. Under `sizeup serve`,
// cli/table/served_screens.py does the same for a Playthrough.

const MOST_CELLS = 21; // on a side of the map

// All of a Screen but what is about the last entry. `sheet` is the place of the fight's card.
function screenOf(fight, moment, sheet) {
  const { rules } = fight;
  const turn = moment.ending ? null : turnOf(fight, moment);
  const canChange = turn?.advice && turn.asking !== 0 && !moment.rolls.length;
  return {
    clock: clockText(rules, moment),
    fighters: fightersOf(rules, moment),
    box: boxOf(fight, moment, turn),
    question: questionOf(fight, moment, turn),
    change: canChange ? slipQuestion(fight, { ...moment, slips: [[], moment.slips[1]] }, 0) : null,
    splits: moment.splits,
    gauges: moment.ending ? [] : gaugesOf(rules, moment),
    story: storyOf(rules, moment, turn),
    card: {
      sheet,
      in_use: moment.byCard,
      line: turn?.advice?.line ?? null,
      map:
        turn && rules.phases[moment.position.phase].asks[0]
          ? mapOf(fight, moment, turn.seen)
          : null,
    },
  };
}

// The same for a fight that was too large to pack.
const cardAlone = (sheet) => ({
  clock: "",
  fighters: [],
  box: {
    source: "This fight is more than one file can hold",
    moves: [{ who: "", move: "Run it by its card" }],
    detail: "It is under Card. To follow it by taps, run sizeup serve NPC FOE --lan on a computer.",
    over: true,
  },
  question: { kind: "choice", text: "", keys: [] },
  change: null,
  splits: [],
  story: [],
  card: { sheet, in_use: true, line: null, map: null },
});

function clockText(rules, { position, turns, ending }) {
  return clockAt(rules, position.board).text || `Turn ${Math.max(1, ending ? turns : turns + 1)}`;
}

function fightersOf(rules, { position, left, counts, ending }) {
  const { statuses } = partAt(rules, position.board);
  const { tallies } = clockAt(rules, position.board);
  const tags = tagsAt(rules, position);
  return rules.fighters.map((fighter, place) => {
    // The tables have no board after the end, so they cannot say where a tally finished.
    const now = fighter.gauges.length ? left[place] : tallies[place].filter(() => !ending);
    const imbalance = Object.values(counts)[place];
    return {
      ...fighter,
      status: collapsed(left[place]) ? "down" : statuses[place],
      pools: now.map((each, pool) => ({ ...fighter.pools[pool], left: each })),
      tags: ending ? [] : [...tags[place], ...(imbalance ? [`imbalance ${imbalance}`] : [])],
    };
  });
}

// Each member's part in a side's move, as {who, move}.
function moveWords(rules, position, side, move) {
  const members = standing(rules, position, side);
  return slipsOf(rules, side, move).map((slip, member) => ({
    who: rules.fighters[members[member]].name,
    move: slipLabel(rules, position, side, member, slip),
  }));
}

function moveLabel(rules, position, side, move) {
  const members = moveWords(rules, position, side, move);
  return members.map((member) => member.move).join("; ");
}

// What to call those who are up on each side.
const titlesAt = (rules, { board }) => sideNames(partAt(rules, board).titles);

function sideNames(names) {
  return names[0] === names[1] ? ["The NPC", "The foe"] : names;
}

function endingText(rules, { result, how }) {
  const winner = sideNames(rules.names)[result === "win" ? 0 : 1];
  return `${result === "draw" ? "It is a draw" : `${winner} wins`}${how ? `: ${how}` : ""}.`;
}

// The box

function plainBox(source, words, detail = "") {
  return { source, moves: [{ who: "", move: words }], detail, over: false };
}

function boxOf(fight, moment, turn) {
  const { rules } = fight;
  if (!turn)
    return { ...plainBox("The fight is over", endingText(rules, moment.ending)), over: true };
  if (!turn.advice) return boxWithoutAdvice(rules, moment.position, turn);

  const { position, slips, changed } = moment;
  const { line, move } = turn.advice;
  const moves = moveWords(rules, position, 0, move);
  slips[0].forEach((slip, member) => {
    moves[member].move = slipLabel(rules, position, 0, member, slip);
  });
  const whom = moves.length > 1 ? "the NPCs" : titlesAt(rules, position)[0];
  const box = (source, detail) => ({ source: `${source} for ${whom}`, moves, detail, over: false });
  // Unless the GM changed it, the advice has moved since the slip was written, as by a correction.
  if (turn.moves[0] !== move) return box(changed ? "Your choice" : "On the slip", "");
  const detail = adviceDetail(rules, moment, turn);
  if (line === null) return box(fight.bestName, detail);
  return box(line ? `Card line ${line}` : "The card", detail);
}

// The NPC has no choice to make, or not yet.
function boxWithoutAdvice(rules, position, { asking, moves, next }) {
  const [npc, foe] = titlesAt(rules, position);
  const { asks, length } = rules.phases[position.phase];
  if (!length) return plainBox("A new round", "Toss the coin", "It decides who acts first.");
  if (asks[0] && asking === 1) {
    const detail = `Enter ${foe}'s, and read the reply here.`;
    return plainBox(`${npc} chooses second`, `Wait for the ${asks[1]}`, detail);
  }
  const firstRoll = next?.made[0]?.roll ?? next?.roll;
  if (firstRoll?.side === 0)
    return plainBox(`${npc} must play`, moveLabel(rules, position, 0, moves[0]));
  return plainBox("", `${npc} waits`, `It is ${foe}'s action.`);
}

// How the advised move was come by, and whether to hide it.
function adviceDetail(rules, { position, byCard }, { advice, seen, asking }) {
  const { die, moves, ranges } = advice.play;
  const isDuel = [0, 1].every((side) => standing(rules, position, side).length === 1);
  const details = [];
  if (advice.line !== null && !byCard) {
    details.push("The page has no room for best play at so unlikely a position.");
  }
  if (seen !== null) details.push(`The reply to ${moveLabel(rules, position, 1, seen)}.`);
  if (moves.length > 1) {
    const rolled = `Rolled ${advice.faces.join("")} on a ${die}`;
    const each = moves.map((move, place) => `${rules.moves[0][move]} on ${ranges[place]}`);
    details.push(
      isDuel ? `${rolled}: ${each.join(", ")}.` : `${rolled}, among ${moves.length} plays.`,
    );
  }
  if (asking === 1 && isDuel) {
    const foeSees = rules.phases[position.phase].sees === 1;
    details.push(foeSees ? `Show it to ${titlesAt(rules, position)[1]} first.` : "Keep it hidden.");
  }
  return details.join(" ");
}

// The question

function questionOf(fight, moment, turn) {
  const { rules } = fight;
  const choice = (text, keys) => ({ kind: "choice", text, keys });
  if (!turn) {
    return choice("", [
      { label: "Save the log", entry: { kind: "save" } },
      { label: "Fight again", entry: { kind: "restart" } },
    ]);
  }
  if (turn.asking !== null) return slipQuestion(fight, moment, turn.asking);
  const { roll } = turn.next;
  if (!roll)
    return choice("There is nothing to roll", [
      { label: "Go on", style: "main", entry: { kind: "answer", text: "" } },
    ]);
  const several = roll.side === 0 && standing(rules, moment.position, 0).length > 1;
  const text = `${roller(rules, moment.position, roll)}'s ${roll.dice}d6 ${roll.purpose}`;
  return { kind: "roll", text, roll, for_side: several ? "roll side" : "" };
}

const roller = (rules, position, roll) => roll.who || titlesAt(rules, position)[roll.side];

function slipQuestion(fight, moment, side) {
  const { rules } = fight;
  const { position, slips } = moment;
  const member = slips[side].length;
  const who = rules.fighters[standing(rules, position, side)[member]].name;
  const text = usualSlip(fight, moment, side);
  const why = side ? "as last time" : "as advised";
  return {
    kind: "slip",
    text: `${who}'s ${rules.phases[position.phase].asks[side]}`,
    who,
    ...choicesOf(rules, position, side, slips[side]),
    usual: text ? { text, label: slipLabel(rules, position, side, member, text), why } : null,
  };
}

// Gauges

// A gauge such as "prone" reads "you" or "foe", which the page gives as names.
function readingWords(rules, position, { words }, value) {
  const word = words[value] ?? `${value}`;
  return titlesAt(rules, position)[SIDES.indexOf(word)] ?? word;
}

// Those that the GM can set. Wounds are not among them: the view offers each fighter's pools.
function gaugesOf(rules, { position, counts }) {
  const { labels } = partAt(rules, position.board);
  const readings = { ...readingsAt(rules, position), ...counts };
  const open = rules.gauges.filter(
    ({ key, wound, least, most }) => labels[key] && !wound && least < most,
  );
  return open.map((gauge) => {
    const value = readings[gauge.key];
    const choices = upTo(gauge.least, Math.max(gauge.most, value));
    return {
      key: gauge.key,
      label: labels[gauge.key],
      value,
      choices: choices.map((each) => ({
        value: each,
        words: readingWords(rules, position, gauge, each),
      })),
      counts: !gauge.words.length,
    };
  });
}

// The ways to set one gauge, as keys. One with no label changes no other gauge.
function waysToSet(rules, moment, { key, value }) {
  const counts = key in moment.counts ? { ...moment.counts, [key]: value } : moment.counts;
  const wanted = { ...readingsAt(rules, moment.position), ...counts, [key]: value };
  return nearest(rules, wanted, key).map(({ position, moved }) => {
    const { labels } = partAt(rules, position.board);
    const readings = readingsAt(rules, position);
    const words = moved
      .filter((gauge) => labels[gauge.key])
      .map(
        (gauge) =>
          `${labels[gauge.key]}: ${readingWords(rules, position, gauge, readings[gauge.key])}`,
      );
    return { label: words.join("; "), entry: { kind: "go", position, counts } };
  });
}

// The story

function storyOf(rules, moment, turn) {
  const story = moment.story.map((step) => (step.words ??= stepWords(rules, step)));
  if (!turn?.next || !rules.phases[moment.position.phase].length) return story;
  return [
    ...story,
    { heading: clockText(rules, moment), lines: turnLines(rules, moment.position, turn) },
  ];
}

// The slips, and the rolls made so far.
function turnLines(rules, position, { moves, asked, next }) {
  const acts = (side) =>
    asked[side] || (rules.phases[position.phase].length && next.made[0]?.roll.side === side);
  const lines = [0, 1]
    .filter(acts)
    .flatMap((side) => moveWords(rules, position, side, moves[side]))
    .map(({ who, move }) => `${who} plays ${move}.`);
  for (const { roll, low, high } of next.made) {
    const terms = [rollTerms(roll, "needed"), low === high && `rolled ${low}`]
      .filter(Boolean)
      .join(", ");
    const verdict = roll.succeeds ? ` ${roll.verdicts[succeeds(roll, low) ? 0 : 1]}.` : "";
    lines.push(`${roller(rules, position, roll)}, ${roll.purpose}: ${terms}.${verdict}`);
  }
  return lines.length ? lines : ["Nobody can act."];
}

// One step of a moment's story, as a Passage: a `turn`, or else a correction with its `heading`.
function stepWords(rules, step) {
  const { before, after, heading, turn } = step;
  const lines = turn ? resultLines(rules, step) : correctionLines(rules, before, after);
  const was = fightersOf(rules, before);
  fightersOf(rules, after).forEach(({ name, status }, place) => {
    if (status !== was[place].status) lines.push(`${name} ${STATUS_WORDS[status]}.`);
  });
  if (after.ending) lines.push(endingText(rules, after.ending));
  return { heading: heading ?? clockText(rules, before), lines };
}

const poolWords = ({ pools }) => pools.map(({ name, left }) => `${name} ${left}`).join(", ");

// A finished turn. `struck` is what each had left after its blows, before any rest.
function resultLines(rules, { before, after, turn, struck }) {
  const { why, taken } = turn.next.result;
  const lines = [...turnLines(rules, before.position, turn), ...why];
  const [was, now] = [before, after].map((moment) => fightersOf(rules, moment));
  for (const [side, number, points] of taken) {
    const place = memberAt(rules, before.position, side, number);
    const { name, gauges } = now[place];
    const left = sum(after.left[place]) > sum(struck[place]) ? "" : `: ${poolWords(now[place])}`;
    // Where nobody is wounded, what one takes is what the other scores.
    lines.push(
      gauges.length ? `${name} takes ${points}${left}.` : `${now[1 - side].name} scores ${points}.`,
    );
  }
  now.forEach((fighter, place) => {
    const rested = sum(after.left[place]) - sum(struck[place]);
    const gained = fighter.tags.filter((tag) => !was[place].tags.includes(tag));
    if (rested > 0)
      lines.push(`${fighter.name} rests, and heals ${rested}: ${poolWords(fighter)}.`);
    if (gained.length) lines.push(`${fighter.name}: ${gained.join(", ")}.`);
  });
  return lines;
}

// Each pool and gauge that reads otherwise than it did.
function correctionLines(rules, before, after) {
  const lines = fightersOf(rules, after)
    .filter((_, place) => `${before.left[place]}` !== `${after.left[place]}`)
    .map((fighter) => `${fighter.name}: ${poolWords(fighter)}.`);
  const was = { ...readingsAt(rules, before.position), ...before.counts };
  for (const { key, label, value, choices } of gaugesOf(rules, after)) {
    const { words } = choices.find((choice) => choice.value === value);
    if (value !== was[key]) lines.push(`${label}: ${words}.`);
  }
  return lines;
}

const STATUS_WORDS = { up: "steps in", down: "is down", waiting: "waits for his wave" };

// The map of what the NPC plays, over the two main gauges

function mapOf(fight, { position, byCard }, seen) {
  const { rules } = fight;
  const { axes, labels } = partAt(rules, position.board);
  const { asks, sees } = rules.phases[position.phase];
  if (axes.length < 2 || (sees === 0 && seen === null)) return null;
  const [down, across] = axes.map(({ least, most }) => {
    const step = Math.ceil((most - least + 1) / MOST_CELLS);
    return upTo(least, most).filter((tick) => (tick - least) % step === 0);
  });
  const boards = mapBoards(rules, position.board, axes);
  let borrowed = false;

  function cellAt(board) {
    if (board === undefined) return null;
    const there = { ...position, board };
    const { play, line } = adviceAt(fight, there, seen, byCard);
    borrowed ||= line !== null && !byCard;
    const move = moveLabel(rules, there, 0, play.moves[0]);
    return {
      move,
      mixed: play.moves.length > 1,
      now: board === position.board,
      entry: { kind: "go", position: there },
    };
  }

  const cells = down.map((first) =>
    across.map((second) => cellAt(boards.get(`${first} ${second}`)?.board)),
  );
  const against = seen === null ? "" : ` against ${rules.moves[1][seen]}`;
  const title = [
    `${byCard ? "The card's" : "The best"} ${asks[0]}${against}.`,
    `Down: ${labels[axes[0].key]}. Across: ${labels[axes[1].key]}.`,
    "The boxed square is now; tap another to go there.",
    borrowed ? "Unlikely positions follow the card." : "",
  ];
  return { title: title.join(" "), down, across, cells };
}

// For each pair of readings on the map, the board that is nearest to `here` in every other way.
function mapBoards(rules, here, axes) {
  const gauges = rules.gauges.filter(({ of }) => of === "board");
  const [down, across] = axes.map(({ key }) =>
    rules.array(gauges.find((gauge) => gauge.key === key).readings),
  );
  const others = gauges
    .filter(({ key }) => !axes.some((axis) => axis.key === key))
    .map(({ readings }) => rules.array(readings));
  const found = new Map();
  for (const board of boardsOf(rules, partAt(rules, here))) {
    const key = `${down[board]} ${across[board]}`;
    const away = sum(others.map((readings) => Math.abs(readings[board] - readings[here])));
    if (!found.has(key) || away < found.get(key).away) found.set(key, { board, away });
  }
  return found;
}
