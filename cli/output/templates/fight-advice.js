// What the NPC should play. A play shares the 36 faces of a d66 among its moves.

const FACES = 36;
const surely = (move) => ({ shares: [[move, FACES]], die: null });

// The first line that fits, with any lapse to roll for before it.
function byCard(fight, gauges, asks, seen) {
  let lapse = null;
  for (const [place, line] of fight.lines.entries()) {
    const fits = line.when.every(([key, least, most]) => {
      const now = gauges[key];
      return (least ?? now) <= now && now <= (most ?? now);
    });
    if (line.asks !== asks || !fits) continue;
    if (line.replies.length) {
      const answer = line.replies.find(([shown]) => shown === seen);
      if (answer) return { ...surely(answer[1]), line: place + 1 };
    } else if (line.shares.reduce((sum, [, faces]) => sum + faces, 0) < FACES) {
      lapse = line;
    } else {
      return { ...line, line: place + 1, lapse };
    }
  }
}

// Null where the page has had no room for it.
function byBest(fight, at, seen) {
  const phase = fight.phases[at.phase];
  const kept = fight.table(fight.kept)[at.board];
  if (kept < 0) return null;
  const [picks, place] = [fight.table(phase.picks), kept - phase.first];
  if (seen === null) return fight.plays[picks[place]];
  return surely(fight.table(phase.replies)[options(fight, at, 1).indexOf(seen) * picks.length + place]);
}

// `seen` is the foe's move if the NPC has been shown it, and else null.
function playAt(fight, at, seen, keepToCard) {
  const [asks] = fight.phases[at.phase].asks;
  if (!asks) return surely(options(fight, at, 0)[0]);
  return (!keepToCard && byBest(fight, at, seen)) || byCard(fight, readings(fight, at), asks, seen);
}

function hashOf(text) {
  let hash = 0x811c9dc5;
  for (let n = 0; n < text.length; n++) {
    hash = Math.imul(hash ^ text.charCodeAt(n), 0x85ebca6b);
    hash ^= hash >>> 15;
  }
  return Math.imul(hash, 0xc2b2ae35) >>> 0;
}

// The same `luck` gives the same throw, so that neither a reload nor an undo rolls again.
function throwFor(play, luck) {
  let face = Math.floor((hashOf(`${luck} thrown`) / 2 ** 32) * FACES);
  const shown = `${Math.floor(face / 6) + 1}${play.die === "d6" ? "" : (face % 6) + 1}`;
  const move = play.shares.find(([, faces]) => (face -= faces) < 0)?.[0];
  return { play, shown, move };
}

// The move that a play comes to, and the throws that picked it.
function drawn(play, luck) {
  const throws = play.lapse ? [{ ...throwFor(play.lapse, `${luck} lapse`), lapse: true }] : [];
  if (throws[0]?.move !== undefined) return { move: throws[0].move, throws };
  const thrown = throwFor(play, luck);
  return { move: thrown.move, throws: play.die ? [...throws, thrown] : throws };
}
