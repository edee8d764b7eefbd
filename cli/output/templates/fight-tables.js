// The offline file's packed tables, as cli/table/packed_fight.py wrote them.
//
// A position is {board, phase}, and a move is a place in its side's `moves`. A part is one set of
// fighters on their feet; a duel has just one.

function inflated(text) {
  const bytes = Uint8Array.from(atob(text), (char) => char.charCodeAt(0));
  const inflate = (stream) => stream.pipeThrough(new DecompressionStream("deflate"));
  return new Response(inflate(inflate(new Blob([bytes]).stream())));
}

// Gives the packed JSON, with each array in its place.
async function unpack(packed) {
  const [json, index, bytes] = packed.split(" ").map(inflated);
  const buffer = await bytes.arrayBuffer();
  const arrays = (await index.json()).map(([offset, length, size, asSteps]) => {
    const stored = new { 1: Int8Array, 2: Int16Array, 4: Int32Array }[size](buffer, offset, length);
    let total = 0;
    return asSteps ? Int32Array.from(stored, (step) => (total += step)) : stored;
  });
  return JSON.parse(await json.text(), (_, value) => arrays[value?.array] ?? value);
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

// Positions

const partAt = (rules, board) => rules.parts[rules.partOf[board]];
const phasesOf = (part) => Object.keys(part.phases).map(Number);
const gaugesOf = (rules, of) => rules.gauges.filter((gauge) => gauge.of === of);

// What every gauge reads, by its key.
function readingsAt(rules, position) {
  const pairs = rules.gauges.map(({ key, of, readings }) => [key, readings[position[of]]]);
  return Object.fromEntries(pairs);
}

// The board on which all the boards' gauges read as wanted, or undefined.
function boardWith(rules, wanted) {
  const gauges = gaugesOf(rules, "board");
  const name = (board) => gauges.map(({ readings }) => readings[board]).join();
  rules.boardsByName ??= new Map(Array.from(rules.partOf, (_, board) => [name(board), board]));
  return rules.boardsByName.get(gauges.map(({ key }) => wanted[key]).join());
}

// What a gauge reads on a board or in a phase. Where the tables forget a count, it is as `wanted`.
function readingOf({ key, readings, orMore }, place, wanted) {
  return orMore[place] ? Math.max(readings[place], wanted[key]) : readings[place];
}

// The three of some boards or phases that come closest to the readings wanted. Any other gauge
// gives way before the one that is `fixed`.
function closest(rules, of, places, wanted, fixed) {
  const gauges = gaugesOf(rules, of);

  function distance(gauge, place) {
    const gap = Math.abs(readingOf(gauge, place, wanted) - wanted[gauge.key]);
    return gap && gap + (gauge.key === fixed ? 1e6 : 1e3);
  }

  return places
    .map((place) => ({ place, away: sum(gauges.map((gauge) => distance(gauge, place))) }))
    .sort((a, b) => a.away - b.away)
    .slice(0, 3)
    .map(({ place }) => place);
}

// Up to three positions that are nearest to some readings. Each comes with its `counts`, and the
// keys of the gauges that had to be `moved`.
function nearest(rules, wanted, fixed) {
  const found = [];
  for (const board of closest(rules, "board", [...rules.partOf.keys()], wanted, fixed)) {
    for (const phase of closest(rules, "phase", phasesOf(partAt(rules, board)), wanted, fixed)) {
      const position = { board, phase };
      const pairs = rules.gauges.map((each) => [
        each.key,
        readingOf(each, position[each.of], wanted),
      ]);
      const moved = pairs.filter(([key, value]) => value !== wanted[key]).map(([key]) => key);
      const counts = Object.fromEntries(pairs.filter(([key]) => key in rules.counts));
      if (!moved.includes(fixed)) found.push({ position, counts, moved });
    }
  }
  const fewest = Math.min(...found.map(({ moved }) => moved.length));
  return found.filter(({ moved }) => moved.length === fewest).slice(0, 3);
}

// The dice

// Follows a turn's rolls, each a total or a range as text, down the tree of its two moves. Gives
// the rolls `made`, and then the next `roll`, or else the `result` and `why`, with the `position`
// or the `ending` that follows.
function followRolls(rules, { board, phase }, moves, rolls) {
  const { dice, outcomes } = rules;
  const { options, cells } = rules.phases[phase];
  const cell =
    options[NPC].indexOf(moves[NPC]) * options[FOE].length + options[FOE].indexOf(moves[FOE]);
  let node = dice.usualRoots[moves[NPC] * rules.moves[FOE].length + moves[FOE]];
  node += partAt(rules, board).phases[phase].roots[cell];
  const links = () => [...dice.links.slice(dice.firstLinks[node], dice.firstLinks[node + 1])];

  const [made, why] = [[], []];
  while (dice.kinds[node] >= 0) {
    const { roll, highest } = dice.forks[dice.kinds[node]];
    if (made.length === rolls.length) return { made, roll };
    const lowest = parseInt(rolls[made.length]);
    made.push(roll);
    why.push(...links().slice(highest.length));
    node = links()[highest.findIndex((each) => lowest <= each)];
  }

  const [place, result, ...rest] = links();
  const sentences = [...why, ...rest].map((number) => dice.sentences[number]);
  const end = { made, result: dice.results[result], why: sentences };
  const outcome = outcomes.starts[cells[cell]] + place;
  const boards = rules.partOf.length;
  const distance = rules.after[outcomes.events[outcome] * boards + board];
  if (distance >= boards) return { ...end, ending: rules.endings[distance - boards] };
  const named = outcomes.phases[outcome];
  const takenUp = partAt(rules, board + distance).entry[named] ?? named;
  return { ...end, position: { board: board + distance, phase: takenUp } };
}

// The NPC's `play`, which is {die, moves, faces, ranges}: a mix as it is rolled. If it is the
// card's, it comes with its `line`, or 0 where no one line says it. `seen` is the foe's move if the
// NPC has been shown it, and else null.
function playAt({ rules, best }, { board, phase }, seen, byCard) {
  const surely = (move) => ({ die: "d6", moves: [move], faces: [6], ranges: ["1-6"] });
  if (byCard || best.places[board] < 0) {
    const { play, line, replies } = rules.card.plans[rules.card.phases[phase][board]];
    return replies[seen] >= 0 ? { play: surely(replies[seen]), line: 0 } : { play, line };
  }
  const { first, picks } = best.phases[phase];
  const place = best.places[board] - first;
  if (seen === null) return { play: best.plays[picks[place]], line: null };
  const shown = rules.phases[phase].options[FOE];
  const row = shown.indexOf(seen) * (picks.length / shown.length);
  return { play: surely(picks[row + place]), line: null };
}
