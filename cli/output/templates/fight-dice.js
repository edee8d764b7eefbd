// Asks for a roll: its total, or only how it came out, or else the page throws it.

const thrown = (dice) => Array.from({ length: dice }, () => 1 + Math.floor(Math.random() * 6)).reduce((a, b) => a + b);

function askRoll(turn) {
  const { roll, branches } = turn.next;
  const { names } = partOf(view.fight, view.now.at);
  const take = (low, high = low) => advance({ rolls: [...turn.rolls, [low, high]] });
  const results = plainResults(turn);
  const question = turn.phase.tossed ? `1d6 ${roll.purpose}` : `${roller(roll, names)}: ${roll.dice}d6 ${roll.purpose}`;
  const then = new Set(branches.map(({ next }) => nodeAt(view.fight, next).roll));
  const [other] = then;
  const both = then.size === 1 && other && terms(other) ? `\nThen ${roller(other, names)}: ${terms(other)}` : "";
  ask(question, capital(terms(roll)) + both, typedRolls);
  const totals = add(part("keys"), "div", "", { className: "totals" });
  for (let total = roll.dice; total <= 6 * roll.dice; total++) {
    const className = roll.succeeds && succeeds(roll, total) ? "good" : "";
    add(totals, "button", total, { value: total, className, onclick: () => take(total) });
  }
  const row = add(part("keys"), "div", "", { className: "row" });
  for (const { word, low, high, good } of results) {
    const key = add(row, "button", "", { className: good ? "good" : "", onclick: () => take(low, high) });
    add(key, "b", word);
    add(key, "small", ` ${span(low, high)}`);
  }
  add(row, "button", "Roll for me", { id: "roll", onclick: () => take(thrown(roll.dice)) });
}

// The results that need no total, because every total that gives one comes to the same.
function plainResults({ phase, moves, rolls, next: { roll, branches } }) {
  const { fight, now } = view;
  if (phase.tossed) {
    const led = ({ low }) => follow(fight, now.at, moves, [...rolls, [low, low]]).at;
    return branches.filter(led).map((branch) => ({ ...branch, word: tossWords(fight, led(branch)) }));
  }
  return (roll.succeeds ? [true, false] : []).flatMap((good) => {
    const own = branches.filter(({ low }) => succeeds(roll, low) === good);
    return own.length === 1 ? { ...own[0], good, word: verdicts(roll)[good ? 0 : 1] } : [];
  });
}

// "9", "7 14" or "hit miss"; nothing at all has the page roll. A mistake enters none of them.
function typedRolls(text) {
  const { fight, now } = view;
  const turn = turnNow();
  let { rolls, next } = turn;
  for (const word of text.toLowerCase().split(/[\s,]+/)) {
    if (!next.roll) return "That is more rolls than this turn takes.";
    const { dice } = next.roll;
    const total = word ? Number(/^\d+$/.test(word) ? word : NaN) : thrown(dice);
    const named = plainResults({ ...turn, rolls, next }).filter((each) => each.word.toLowerCase().startsWith(word));
    if (dice <= total && total <= 6 * dice) rolls = [...rolls, [total, total]];
    else if (named.length === 1 && Number.isNaN(total)) rolls = [...rolls, [named[0].low, named[0].high]];
    else return `A roll of ${dice}d6 is from ${dice} to ${6 * dice}, not "${word}".`;
    next = follow(fight, now.at, turn.moves, rolls);
  }
  advance({ rolls });
}
