// The offline file's packed tables, as cli/table/packed_fight.py wrote them.
//
// A position is {board, phase}. Side 0 is the NPC's and side 1 the foe's, and a move is a place in
// its side's `moves`. A part is one set of fighters on their feet; a duel has just one.

async function inflated(text) {
  const bytes = Uint8Array.from(atob(text), (char) => char.charCodeAt(0));
  const inflate = (stream) => stream.pipeThrough(new DecompressionStream("deflate"));
  return new Response(inflate(inflate(new Blob([bytes]).stream()))).arrayBuffer();
}

// Gives the packed JSON, with `array(number)` to read any array that it points to.
async function unpack([json, numbers]) {
  const data = JSON.parse(new TextDecoder().decode(await inflated(json)));
  const buffer = await inflated(numbers);
  const read = [];

  function readArray([offset, length, size, asSteps]) {
    const Type = { 1: Int8Array, 2: Int16Array, 4: Int32Array }[size];
    const stored = new Type(buffer, offset, length);
    let sum = 0;
    return asSteps ? Int32Array.from(stored, (step) => (sum += step)) : stored;
  }

  data.array = (number) => (read[number] ??= readArray(data.arrays[number]));
  return data;
}

// Positions

const partAt = (rules, board) => rules.parts[rules.array(rules.partOf)[board]];
const clockAt = (rules, board) => rules.clocks[rules.array(rules.clockOf)[board]];
const optionsAt = (rules, position, side) => [
  ...rules.array(rules.phases[position.phase].options[side]),
];

// Each fighter's tags: "has the look", "2 banked".
function tagsAt(rules, { board, phase }) {
  const { tags, tagsOf, phases } = partAt(rules, board);
  return tags[tagsOf[phases.indexOf(phase)]];
}

// What every gauge reads, by its key.
function readingsAt(rules, position) {
  const pairs = rules.gauges.map(({ key, of, readings }) => [
    key,
    rules.array(readings)[position[of]],
  ]);
  return Object.fromEntries(pairs);
}

function boardsOf(rules, part) {
  const number = rules.parts.indexOf(part);
  const partOf = rules.array(rules.partOf);
  return (part.boards ??= [...partOf.keys()].filter((board) => partOf[board] === number));
}

// The board of a part on which all the board's gauges read as wanted, or undefined.
function boardWith(rules, part, wanted) {
  const gauges = rules.gauges.filter(({ of }) => of === "board");
  const tests = gauges.map(({ key, readings }) => [rules.array(readings), wanted[key]]);
  return boardsOf(rules, part).find((board) =>
    tests.every(([readings, value]) => readings[board] === value),
  );
}

// The three of some boards or phases that come closest to the readings wanted, as {place, away}.
// Any other gauge gives way before the one that is `fixed`.
function closest(rules, of, places, wanted, fixed) {
  const gauges = rules.gauges.filter((gauge) => gauge.of === of);
  let found = [];
  for (const place of places) {
    let away = 0;
    for (const { key, words, readings } of gauges) {
      const gap = Math.abs(rules.array(readings)[place] - wanted[key]);
      if (key in rules.counts)
        away += gap / 100; // the tables forget a count that cannot matter
      else if (gap) away += (key === fixed ? 1e6 : 1e3) + (words.length ? 0 : gap);
    }
    if (found.length < 3 || away < found[2].away) {
      found = [...found, { place, away }].sort((a, b) => a.away - b.away).slice(0, 3);
    }
  }
  return found;
}

// Up to three positions that are nearest to some readings, each with the gauges that give way.
function nearest(rules, wanted, fixed) {
  const found = [];
  for (const board of closest(rules, "board", rules.array(rules.partOf).keys(), wanted, fixed)) {
    for (const phase of closest(rules, "phase", partAt(rules, board.place).phases, wanted, fixed)) {
      const position = { board: board.place, phase: phase.place };
      const readings = readingsAt(rules, position);
      const moved = rules.gauges.filter(
        ({ key }) => !(key in rules.counts) && readings[key] !== wanted[key],
      );
      if (moved.every(({ key }) => key !== fixed))
        found.push({ position, moved, away: board.away + phase.away });
    }
  }
  found.sort((a, b) => a.away - b.away);
  return found.filter(({ moved }) => moved.length === found[0].moved.length).slice(0, 3);
}

// The dice

// Follows a turn's rolls, each {low, high}, down the tree of its two moves. Gives the rolls `made`,
// and then the next `roll`, or else the `result` with the `position` or the `ending` that follows.
function followRolls(rules, position, moves, rolls) {
  const { dice, array, outcomes } = rules;
  const { roots, phases } = partAt(rules, position.board);
  const [rows, columns] = [0, 1].map((side) => optionsAt(rules, position, side));
  const cell = rows.indexOf(moves[0]) * columns.length + columns.indexOf(moves[1]);
  const usualRoot = array(dice.usualRoots)[moves[0] * rules.moves[1].length + moves[1]];
  let node = usualRoot + array(roots[phases.indexOf(position.phase)])[cell];
  const links = () => [...array(dice.links).slice(...array(dice.firstLinks).slice(node, node + 2))];

  const made = [];
  for (let fork; (fork = dice.forks[array(dice.kinds)[node]]);) {
    if (made.length === rolls.length) return { made, roll: fork.roll };
    const { low, high } = rolls[made.length];
    made.push({ roll: fork.roll, low, high });
    node += links()[fork.highest.findIndex((highest) => low <= highest)];
  }

  const [place, resultNumber, ...sentences] = links();
  const result = {
    ...dice.results[resultNumber],
    why: sentences.map((number) => dice.sentences[number]),
  };
  const outcome = array(outcomes.starts)[array(rules.phases[position.phase].cells)[cell]] + place;
  const distance = array(rules.after)[
    array(outcomes.events)[outcome] * rules.boards + position.board
  ];
  if (distance >= rules.boards)
    return { made, result, ending: rules.endings[distance - rules.boards] };
  const board = position.board + distance;
  const phase = array(partAt(rules, board).entry)[array(outcomes.phases)[outcome]];
  return { made, result, position: { board, phase } };
}

// The NPC's play. A play is {die, moves, faces, ranges}: a mix as it is rolled.

const surely = (move) => ({ die: "d6", moves: [move], faces: [6] });

// Null where the page has had no room for it.
function bestPlay({ rules, best }, position, seen) {
  const { first, plays, replies } = best.phases[position.phase];
  const place = best.array(best.places)[position.board];
  if (place < 0) return null;
  if (seen === null) return best.plays[best.array(plays)[place - first]];
  const options = optionsAt(rules, position, 1);
  const boards = best.array(replies).length / options.length;
  return surely(best.array(replies)[options.indexOf(seen) * boards + place - first]);
}

// Gives the `play`, and the card's `line` if it is the card's (0 where no one line says it).
// `seen` is the foe's move if the NPC has been shown it, and else null.
function adviceAt(fight, position, seen, byCard) {
  const { rules, card } = fight;
  if (!rules.phases[position.phase].asks[0])
    return { play: surely(optionsAt(rules, position, 0)[0]), line: null };
  const best = byCard ? null : bestPlay(fight, position, seen);
  if (best) return { play: best, line: null };
  const { play, line, replies } =
    card.plans[card.array(card.phases[position.phase])[position.board]];
  const reply = seen === null ? -1 : card.array(replies)[seen];
  return reply < 0 ? { play, line } : { play: surely(reply), line: 0 };
}
