// The contest's own tables. A position is {board, phase}; side 0 is the NPC, and side 1 the foe.

async function inflated(text) {
  const bytes = Uint8Array.from(atob(text), (char) => char.charCodeAt(0));
  const pass = (stream) => stream.pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(pass(pass(new Blob([bytes]).stream()))).arrayBuffer());
}

// Gives `fight.table`, which reads an array that cli/reports/card_numbers.py has stored.
async function unpack(fight, text) {
  const bytes = await inflated(text);
  const count = bytes.length / 4;
  const read = new Map();
  fight.table = ([start, size, stepped]) => {
    if (!size) return [];
    if (!read.has(start)) {
      const numbers = new Int32Array(size);
      for (let n = 0, at = start; n < size; n++, at++) {
        const folded =
          bytes[at] | (bytes[count + at] << 8) | (bytes[2 * count + at] << 16) | (bytes[3 * count + at] << 24);
        numbers[n] = ((folded >>> 1) ^ -(folded & 1)) + (stepped && n ? numbers[n - 1] : 0);
      }
      read.set(start, numbers);
    }
    return read.get(start);
  };
  // Where each node's figures start: a leaf's among the leaves, and a fork's among the children.
  let [leaves, children] = [0, 0];
  fight.firsts = fight.table(fight.kinds).map((kind) => {
    if (kind < 0) return leaves++;
    const count = fight.forks[kind].length - 1;
    return (children += count) - count;
  });
}

const reading = (fight, gauge, at) => fight.table(gauge.readings)[at[gauge.of]];
const readings = (fight, at) => Object.fromEntries(fight.gauges.map((g) => [g.key, reading(fight, g, at)]));
const options = (fight, at, side) => [...fight.table(fight.phases[at.phase].options[side])];

// A part is one set of fighters on their feet. A fight of one against one has just one.
const partOf = (fight, at) => fight.parts[fight.table(fight.partOf)[at.board]];

// A node is a roll with its branches, or else an outcome.
function nodeAt(fight, place) {
  const [kind, first] = [fight.table(fight.kinds)[place], fight.firsts[place]];
  if (kind < 0) {
    const [outcome, ...dealt] = fight.leaves.map((column) => fight.table(column)[first]);
    return { outcome, dealt };
  }
  const [call, ...highs] = fight.forks[kind];
  const roll = fight.rolls[call];
  const low = (n) => (n ? highs[n - 1] + 1 : roll.dice);
  return { roll, branches: highs.map((high, n) => ({ low: low(n), high, next: fight.table(fight.children)[first + n] })) };
}

// Follows a turn's rolls, each as [lowest, highest]. Gives the next roll, or where the turn leads.
function follow(fight, at, moves, rolls) {
  const phase = fight.phases[at.phase];
  const [row, column] = moves.map((move, side) => options(fight, at, side).indexOf(move));
  const place = row * phase.options[1][1] + column;
  const usual = fight.table(fight.roots)[moves[0] * fight.moves[1].length + moves[1]];
  let node = nodeAt(fight, usual + fight.table(phase.roots)[place]);
  const made = rolls.map(([low, high]) => {
    const { roll, branches } = node;
    node = nodeAt(fight, branches.find((branch) => low <= branch.high).next);
    return { roll, low, high };
  });
  if (node.roll) return { ...node, made };
  const entry = fight.table(fight.starts)[fight.table(phase.cells)[place]] + node.outcome;
  const step = fight.table(fight.after)[fight.table(fight.events)[entry] * fight.boards + at.board];
  if (step >= fight.boards) return { ...node, made, ending: fight.endings[step - fight.boards] };
  const board = at.board + step;
  const later = fight.table(partOf(fight, { board }).entry)[fight.table(fight.nexts)[entry]];
  return { ...node, made, at: { board, phase: later } };
}

// The three boards or phases that come closest to some readings, sparing the gauge that is `fixed`.
function closest(fight, of, places, wanted, fixed) {
  const gauges = fight.gauges.filter((g) => g.of === of).map((g) => [g, fight.table(g.readings)]);
  let found = [];
  for (const place of places) {
    let away = 0;
    for (const [gauge, all] of gauges) {
      const gap = Math.abs(all[place] - wanted[gauge.key]);
      if (gap) away += (fixed === gauge.key ? 1e6 : 1e3) + (gauge.words.length ? 0 : gap);
    }
    if (found.length < 3 || away < found[2].away) {
      found = [...found, { place, away }].sort((a, b) => a.away - b.away).slice(0, 3);
    }
  }
  return found;
}

// The positions nearest to some readings, each with the gauges that would have to give way.
function nearest(fight, wanted, fixed) {
  const found = closest(fight, "board", fight.table(fight.partOf).keys(), wanted, fixed).flatMap((board) => {
    const phases = fight.table(partOf(fight, { board: board.place }).phases);
    return closest(fight, "phase", phases, wanted, fixed).map(({ place, away }) => ({
      at: { board: board.place, phase: place },
      away: board.away + away,
    }));
  });
  return found
    .sort((a, b) => a.away - b.away)
    .filter(({ away }, _, [first]) => away < 1e6 || first.away >= 1e6)
    .map(({ at }) => ({ at, moved: fight.gauges.filter((g) => reading(fight, g, at) !== wanted[g.key]) }))
    .filter(({ moved }, _, [first]) => moved.length === first.moved.length)
    .slice(0, 3);
}
