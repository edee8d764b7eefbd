// A fight is its list of entries, and all else is worked out from them. An entry is one of
// {moves, rolls}, a turn; {at}, a correction; {drop}, a gauge run out; {seed}, a fresh start.

const freshStart = () => ({ seed: Math.floor(Math.random() * 1e9) });
const freshRecord = (fight) => ({ entries: [freshStart()], turn: null, byCard: fight.byCard });

// Where the fight stands, and each step since it last started.
function replay(fight, entries) {
  const first = entries.findLastIndex((entry) => "seed" in entry);
  const now = { at: fight.start, ending: null, seed: entries[first].seed, turns: 0, steps: [] };
  for (const entry of entries.slice(first + 1)) {
    const step = { ...entry, from: now.at };
    if (entry.moves) Object.assign(step, follow(fight, now.at, entry.moves, entry.rolls));
    if (entry.moves) now.turns++;
    if (entry.drop) step.ending = partOf(fight, now.at).drops[entry.drop].ending;
    now.steps.push(step);
    now.at = step.at ?? now.at;
    now.ending = step.ending ?? null;
  }
  return now;
}

// The log that `sizeup track --resume` opens. A roll that was tapped as a hit is a range.
function logText(fight, now) {
  const entries = now.steps.flatMap((step, n) => {
    if (step.moves) {
      const [you, foe] = step.moves.map((move, side) => fight.moves[side][move]);
      return { you, foe, rolls: step.rolls.map(([low, high]) => (low === high ? low : `${low}-${high}`)) };
    }
    if (step.drop) {
      const { limits, drops } = partOf(fight, step.from);
      const left = limits[step.drop][1] + 1 - readings(fight, step.from)[step.drop];
      return { damage: `${left}`, who: drops[step.drop].who };
    }
    const next = now.steps[n + 1];
    if (next && !next.moves && !next.drop) return [];
    const shown = fight.gauges.map((g) => [g.key, g.words[reading(fight, g, step.at)] ?? reading(fight, g, step.at)]);
    return { position: Object.fromEntries(shown) };
  });
  const laidOut = (value) =>
    Array.isArray(value) && value.length
      ? `[\n${value.map((item) => `    ${JSON.stringify(item)}`).join(",\n")}\n  ]`
      : JSON.stringify(value);
  const log = Object.entries({ ...fight.log, seed: `${now.seed}`, turns: entries });
  return `{\n${log.map(([key, value]) => `  "${key}": ${laidOut(value)}`).join(",\n")}\n}\n`;
}
