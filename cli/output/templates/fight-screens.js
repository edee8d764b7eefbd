// Makes a Screen of a moment of fight-playthrough.js, as cli/table/screen.py does of a Playthrough.
// It also draws what only the offline file has: the card and the map.

const MOST_CELLS = 21; // on a side of the map
const STATUS_WORDS = { up: "steps in", down: "is down", waiting: "waits for his wave" };

// All of a Screen but what is about the last entry.
function screenOf(fight, moment) {
  const { rules } = fight;
  const turn = moment.ending ? null : turnOf(fight, moment);
  const story = moment.steps.map((step) => (step.words ??= stepWords(rules, step)));
  if (turn?.dice && turn.length)
    story.push([clockOf(rules, moment), turnLines(rules, moment, turn)]);
  return {
    clock: clockOf(rules, moment),
    titles: titlesAt(rules, moment.position),
    fighters: fightersOf(rules, moment),
    turn,
    ending: turn ? "" : endingText(rules, moment.ending),
    splits: moment.splits,
    story,
    gauges: turn ? settableGauges(rules, moment) : [],
    closing: [
      { label: "Save the log", entry: { kind: "save" } },
      { label: "Fight again", entry: { kind: "restart" } },
    ],
  };
}

function clockOf(rules, { position, turns, ending }) {
  const readings = readingsAt(rules, position);
  const text = rules.clocks.texts[rules.clocks.keys.map((key) => readings[key]).join()];
  return text ?? `Turn ${Math.max(1, ending ? turns : turns + 1)}`;
}

function fightersOf(rules, { position, left, counts, ending, steps }) {
  const { statuses, phases } = partAt(rules, position.board);
  const readings = readingsAt(rules, position);
  return rules.fighters.map((fighter, place) => {
    // Where nobody is wounded, what one takes is the other's tally. No board follows the last turn.
    const last = ending && steps.at(-1)?.hits?.find((hit) => hit.fighter !== place);
    const tally = readings[fighter.gauges[0]] + (last?.took ?? 0);
    const imbalance = Object.values(counts)[place];
    const tags = phases[position.phase].tags[place];
    return {
      ...fighter,
      status: collapsed(left[place]) ? "down" : statuses[place],
      pools: fighter.pools.map((pool, which) => ({ ...pool, left: left[place][which] ?? tally })),
      tags: ending ? [] : [...tags, ...(imbalance ? [`imbalance ${imbalance}`] : [])],
    };
  });
}

const sideNames = (names) => (names[0] === names[1] ? ["The NPC", "The foe"] : names);
const titlesAt = (rules, { board }) => sideNames(partAt(rules, board).titles);

function endingText(rules, { result, how }) {
  const winner = sideNames(rules.names)[result === "win" ? NPC : FOE];
  return `${result === "draw" ? "It is a draw" : `${winner} wins`}: ${how}.`;
}

// Gauges

// Those that the GM can set. Wounds are not among them: the view offers each fighter's pools.
function settableGauges(rules, { position, counts }) {
  const { labels } = partAt(rules, position.board);
  const readings = { ...readingsAt(rules, position), ...counts };
  // A gauge such as "prone" reads "you" or "foe", which the page gives as names.
  const named = (word) => titlesAt(rules, position)[SIDES.indexOf(word)] ?? word;
  return rules.gauges
    .filter(({ key, wound, least, most }) => labels[key] && !wound && least < most)
    .map(({ key, least, most, words }) => {
      const [label, value] = [labels[key], readings[key]];
      return { key, label, value, least, most: Math.max(most, value), words: words.map(named) };
    });
}

// Each gauge that reads otherwise than it did: "Sora's bank: 2".
function changes(rules, before, after) {
  const was = { ...readingsAt(rules, before.position), ...before.counts };
  const moved = settableGauges(rules, after).filter(({ key, value }) => value !== was[key]);
  return moved.map(({ label, value, words }) => `${label}: ${words[value] ?? value}`);
}

// The ways to set one gauge, as keys. An `exact` one changes no other gauge.
function waysToSet(rules, moment, { key, value }) {
  const wanted = { ...readingsAt(rules, moment.position), ...moment.counts, [key]: value };
  return nearest(rules, wanted, key).map(({ position, counts, moved }) => ({
    label: changes(rules, moment, { position, counts }).join("; "),
    entry: { kind: "go", position, counts },
    exact: !moved.some((each) => partAt(rules, position.board).labels[each]),
  }));
}

// The story

// The slips, and the rolls made so far.
function turnLines(rules, { position, slips, rolls }, turn) {
  const acts = (side) => slips[side].length || (turn.length && turn.dice.made[0]?.side === side);
  const lines = [NPC, FOE].filter(acts).flatMap((side) => slipLines(turn, side));
  turn.dice.made.forEach((roll, place) => {
    const who = roll.who || titlesAt(rules, position)[roll.side];
    const terms = [rollTerms(roll, "needed"), Number(rolls[place]) && `rolled ${rolls[place]}`];
    const verdict = roll.verdicts[succeeds(roll, parseInt(rolls[place])) ? 0 : 1];
    lines.push(
      `${who}, ${roll.purpose}: ${joined(terms, ", ")}.${roll.succeeds ? ` ${verdict}.` : ""}`,
    );
  });
  return lines;
}

// One of a moment's steps, as a heading and some lines.
function stepWords(rules, { before, after, heading, turn, hits = [], struck = after.left }) {
  const lines = turn
    ? [...turnLines(rules, before, turn), ...turn.dice.why]
    : changes(rules, before, after).map((change) => `${change}.`);
  const pools = (fighter) => fighter.pools.map(({ name, left }) => `${name} ${left}`).join(", ");
  const earlier = fightersOf(rules, before);
  fightersOf(rules, after).forEach((now, place) => {
    const was = earlier[place];
    const took = now.drops_at && hits.find(({ fighter }) => fighter === place)?.took;
    const rested = sum(after.left[place]) - sum(struck[place]);
    const deeds = joined(
      [took && ` takes ${took}`, rested > 0 && ` rests and heals ${rested}`],
      ",",
    );
    const gained = turn ? now.tags.filter((tag) => !was.tags.includes(tag)) : [];
    if (deeds || pools(now) !== pools(was)) lines.push(`${now.name}${deeds}: ${pools(now)}.`);
    if (gained.length) lines.push(`${now.name}: ${gained.join(", ")}.`);
    if (now.status !== was.status) lines.push(`${now.name} ${STATUS_WORDS[now.status]}.`);
  });
  if (after.ending) lines.push(endingText(rules, after.ending));
  return [heading ?? clockOf(rules, before), lines.length ? lines : ["Nothing happens."]];
}

// The card, and the map of what the NPC plays as the fight goes on

// `sheet` is the place of the fight's card. One with no tables has no `moment` and no `turn`.
function drawCard(fight, sheet, moment, turn) {
  const printed = document.querySelectorAll("#sheets .sheet")[sheet];
  const pieces = [...printed.querySelectorAll(".lines, footer")];
  emptied("card").append(...pieces.map((piece) => piece.cloneNode(true)));
  byId("card").querySelector(`li[value="${turn?.advice?.line}"]`)?.classList.add("now");
  const byCard = moment?.byCard ?? true;
  byId("by-best").ariaPressed = !byCard;
  byId("by-card").ariaPressed = byId("unused").hidden = byCard;
  emptied("chart");
  if (turn?.advice) drawMap(fight, moment, turn);
}

// Letters carry the meaning, so the map reads without its colours.
function drawMap(fight, { position, byCard }, { asks, sees, choosers, moves }) {
  const { rules } = fight;
  const part = partAt(rules, position.board);
  if (part.axes.length < 2) return;
  const seen = sees === NPC ? moves[FOE] : null;
  const here = readingsAt(rules, position);

  function cellWith(readings) {
    const there = { ...position, board: boardWith(rules, { ...here, ...readings }) };
    if (partAt(rules, there.board) !== part) return null;
    const { play, line } = playAt(fight, there, seen, byCard);
    const slips = slipsOf(rules, NPC, play.moves[0]);
    const move = slips.map((slip, member) => slipLabel(choosers[NPC][member], slip)).join("; ");
    return { there, move, mixed: play.moves.length > 1, borrowed: line !== null && !byCard };
  }

  const [down, across] = part.axes.map((key) => {
    const { least, most } = rules.gauges.find((gauge) => gauge.key === key);
    const ticks = upTo(least, most).filter((tick) => cellWith({ [key]: tick }));
    const step = Math.ceil(ticks.length / MOST_CELLS);
    return ticks.filter((tick) => (tick - here[key]) % step === 0);
  });
  const [downKey, acrossKey] = part.axes;
  const rows = down.map((a) => across.map((b) => cellWith({ [downKey]: a, [acrossKey]: b })));
  const cells = rows.flat().filter(Boolean);
  const count = (move) => cells.filter((cell) => cell.move === move).length;
  const ranked = [...new Set(cells.map(({ move }) => move))].sort((a, b) => count(b) - count(a));

  function addMark(parent, tag, { move, mixed }) {
    const rank = ranked.indexOf(move);
    const letter = String.fromCharCode((mixed ? 97 : 65) + (rank % 26)).repeat(1 + rank / 26);
    const mark = add(parent, tag, letter);
    mark.style.background = COLOURS[Math.min(rank, COLOURS.length - 1)];
    return mark;
  }

  const against = seen === null ? "" : ` against ${rules.moves[FOE][seen]}`;
  const caption = [
    `${byCard ? "The card's" : "The best"} ${asks[NPC]}${against}.`,
    `Down: ${part.labels[downKey]}. Across: ${part.labels[acrossKey]}.`,
    "The boxed square is now; tap another to go there.",
    cells.some((cell) => cell.mixed) && "A small letter is the likeliest move of a roll.",
    cells.some((cell) => cell.borrowed) && "Unlikely positions follow the card.",
  ];
  add(byId("chart"), "figcaption", joined(caption, " "));
  const table = add(byId("chart"), "table");
  const head = add(table, "tr");
  ["", ...across].forEach((tick, n) => add(head, "th", across.length <= 12 || n % 2 ? tick : ""));
  rows.forEach((own, place) => {
    const row = add(table, "tr");
    add(row, "th", down[place]);
    for (const cell of own) {
      const square = cell ? addMark(row, "td", cell) : add(row, "td");
      square.classList.toggle("now", cell?.there.board === position.board);
      if (cell) square.onclick = () => enter({ kind: "go", position: cell.there });
    }
  });
  const key = add(byId("chart"), "ul");
  for (const move of ranked) addMark(add(key, "li"), "i", { move }).after(move);
}
