// One turn: the NPC's move, then the foe's slip, then each roll.

// What is settled of this turn. `record.turn` holds only what the GM has entered.
function turnNow() {
  const { fight, now } = view;
  if (now.ending) return {};
  const phase = fight.phases[now.at.phase];
  const { own, foe = phase.asks[1] ? null : options(fight, now.at, 1)[0], rolls = [] } = fight.record.turn ?? {};
  if (phase.sees === 0 && foe === null) return { phase, foe, seen: null };
  const seen = phase.sees === 0 ? foe : null;
  const play = playAt(fight, now.at, seen, fight.record.byCard);
  const advised = drawn(play, `${now.seed} ${now.turns}`);
  const moves = [own ?? advised.move, foe];
  const next = foe === null ? null : follow(fight, now.at, moves, rolls);
  return { phase, foe, seen, play, advised, moves, rolls, next };
}

function advance(more) {
  const { record } = view.fight;
  record.turn = { ...record.turn, ...more };
  const { moves, rolls, next } = turnNow();
  if (next && !next.roll) enter({ moves, rolls });
  else change();
}

function answerWords({ phase, foe, seen, play, advised, moves, next }) {
  const { fight, now } = view;
  if (now.ending) return ["The fight is over", ...endingWords(now.ending, fight)];
  const [npc, other] = partOf(fight, now.at).names;
  const label = (move) => moveLabel(fight, now.at, 0, move);
  if (view.draft) return ["", "Settle the gauges first", "No position has them all as they stand."];
  if (phase.tossed) return ["A new round", "Toss the coin", "It decides who acts first."];
  if (!play) return [`${npc} chooses second`, `Wait for the ${phase.asks[1]}`, `Enter ${other}'s, and read the reply here.`];
  if (!phase.asks[0]) {
    const acts = next && (next.made[0] ?? next).roll.side === 0;
    return acts ? [`${npc} must play`, label(moves[0]), ""] : ["", `${npc} waits`, `It is ${other}'s action.`];
  }
  if (moves[0] !== advised.move) return [`Your choice for ${npc}`, label(moves[0]), ""];
  const source = play.line ? `Card line ${play.line}` : fight.best;
  const detail = [
    play.line && !fight.record.byCard && "The page has no room for best play at so unlikely a position.",
    seen !== null && `The reply to ${moveLabel(fight, now.at, 1, seen)}.`,
    ...advised.throws.map((thrown) => throwWords(thrown, label)),
    foe === null && (phase.sees === 1 ? `Show it to ${other} first.` : "Keep it hidden for now."),
  ];
  return [`${source} for ${npc}`, label(moves[0]), detail.filter(Boolean).join(" ")];
}

function showAnswer(turn) {
  const words = answerWords(turn);
  ["source", "play", "detail"].forEach((id, n) => (part(id).textContent = words[n]));
  keepRangesWhole(part("detail"));
  part("answer").classList.toggle("over", Boolean(view.now.ending));
  part("other").hidden = !(turn.play && turn.phase.asks[0]) || turn.rolls.length > 0 || Boolean(view.draft);
  part("other").ariaPressed = view.choosing;
}

function showQuestion(turn) {
  const keys = emptied("keys");
  part("ask").hidden = Boolean(view.now.ending);
  if (view.now.ending) {
    const row = add(keys, "div", "", { className: "row" });
    add(row, "button", "Save the log", { onclick: saveLog });
    add(row, "button", "Fight again", { onclick: startOver });
  } else if (view.choosing) {
    askMove(0, turn.phase, (own) => advance({ own }));
  } else if (turn.foe === null) {
    askMove(1, turn.phase, (foe) => advance({ foe }));
  } else {
    askRoll(turn);
  }
}

function ask(question, detail, typed) {
  part("question").textContent = question;
  part("terms").textContent = detail;
  view.typed = typed;
}

function showStory({ moves, next, phase }) {
  const { fight, now } = view;
  const steps = next && !phase.tossed ? [...now.steps, { from: now.at, moves, made: next.made }] : now.steps;
  const story = emptied("story");
  for (const step of steps) {
    const [heading, ...lines] = stepStory(fight, step);
    if (!heading) continue;
    const item = add(story, "li");
    add(item, "b", heading);
    for (const line of lines) add(item, "div", line);
  }
  part("welcome").hidden = story.children.length > 0;
  part("past").scrollTop = story.children.length ? part("past").scrollHeight : 0;
}
