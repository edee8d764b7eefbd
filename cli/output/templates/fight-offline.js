// The source of screens in the offline file: it words a moment as a Screen, and keeps the fights.
//
// A fight is kept as its `record`: the entries made, and how many of them are `done` and not undone.

const STORE = `sizeup ${location.pathname}`;
const MOST_CELLS = 21; // on a side of the map

const page = {
  // Each gains its `record`, and once it is opened its tables and `moments`. One that was too large
  // to pack has only its card.
  fights: DATA.fights.map((fight) => fight ?? {}),
  open: null,
  stored: null, // the text in the browser's store, as this tab last knew it
  version: 0,
};

const momentNow = () => page.open.moments[page.open.record.done - 1];

// The Screen

function screenOf(fight, note, offers = []) {
  const sheet = page.fights.indexOf(fight);
  const shared = { version: `${++page.version}`, odds: "", note, offers };
  if (!fight.packed) return { ...shared, ...CARD_ALONE, card: { sheet, in_use: true, line: null, map: null } };
  const { rules, record } = fight;
  const moment = momentNow();
  const turn = moment.ending ? null : turnOf(fight, moment);
  const canChange = turn?.advice && turn.asking !== 0 && !moment.rolls.length;
  return {
    ...shared,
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
      map: turn && rules.phases[moment.position.phase].asks[0] ? mapOf(fight, moment, turn.seen) : null,
    },
    can_undo: record.done > 1,
    can_redo: record.done < record.entries.length,
  };
}

const CARD_ALONE = {
  clock: "",
  fighters: [],
  box: {
    source: "This fight is more than one file can hold",
    moves: [{ who: "", move: "Run it by its card" }],
    detail: "It is under Card. To follow the fight on this phone, give sizeup serve NPC FOE --lan on a computer.",
    over: true,
  },
  question: { kind: "choice", text: "", keys: [] },
  change: null,
  splits: [],
  story: [],
  can_undo: false,
  can_redo: false,
};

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

function sideNames(names) {
  return names[0] === names[1] ? ["The NPC", "The foe"] : names;
}

function endingText(rules, { result, how }) {
  const winner = sideNames(rules.names)[result === "win" ? 0 : 1];
  return `${result === "draw" ? "It is a draw" : `${winner} wins`}${how ? `: ${how}` : ""}.`;
}

function boxOf(fight, moment, turn) {
  const { rules } = fight;
  const { position } = moment;
  const plain = (source, move, detail = "") => ({ source, moves: [{ who: "", move }], detail, over: !turn });
  if (!turn) return plain("The fight is over", endingText(rules, moment.ending));

  const [npc, foe] = sideNames(partAt(rules, position.board).titles);
  const { asks, sees, length } = rules.phases[position.phase];
  const { advice } = turn;
  const label = (side, move) => moveWords(rules, position, side, move).map((each) => each.move).join("; ");
  if (!length) return plain("A new round", "Toss the coin", "It decides who acts first.");
  if (!advice && asks[0] && turn.asking === 1) {
    return plain(`${npc} chooses second`, `Wait for the ${asks[1]}`, `Enter ${foe}'s, and read the reply here.`);
  }
  if (!advice) {
    const acts = turn.next && (turn.next.made[0] ?? turn.next).roll.side === 0;
    return acts ? plain(`${npc} must play`, label(0, turn.moves[0])) : plain("", `${npc} waits`, `It is ${foe}'s action.`);
  }

  const moves = moveWords(rules, position, 0, turn.moves[0] ?? advice.move);
  const whom = moves.length > 1 ? "the NPCs" : npc;
  if (turn.moves[0] !== advice.move) {
    moment.slips[0].forEach((slip, member) => (moves[member].move = slipLabel(rules, position, 0, member, slip)));
    return { source: `${moment.changed ? "Your choice" : "On the slip"} for ${whom}`, moves, detail: "", over: false };
  }
  const details = [];
  if (advice.line !== null && !moment.byCard) details.push("The page has no room for best play at so unlikely a position.");
  if (turn.seen !== null) details.push(`The reply to ${label(1, turn.seen)}.`);
  const { die, moves: mix, ranges } = advice.play;
  const isDuel = moves.length === 1 && standing(rules, position, 1).length === 1;
  if (mix.length > 1) {
    const each = mix.map((move, place) => `${rules.moves[0][move]} on ${ranges[place]}`);
    details.push(`Rolled ${advice.faces.join("")} on a ${die}${isDuel ? `: ${each.join(", ")}` : `, among ${mix.length} plays`}.`);
  }
  if (turn.asking === 1 && isDuel) details.push(sees === 1 ? `Show it to ${foe} first.` : "Keep it hidden.");
  const byCard = advice.line ? `Card line ${advice.line}` : "The card";
  return { source: `${advice.line === null ? fight.bestName : byCard} for ${whom}`, moves, detail: details.join(" "), over: false };
}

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
  if (!roll) return choice("There is nothing to roll", [{ label: "Go on", style: "main", entry: { kind: "answer", text: "" } }]);
  const several = roll.side === 0 && standing(rules, moment.position, 0).length > 1;
  const text = `${roller(rules, moment.position, roll)}'s ${roll.dice}d6 ${roll.purpose}`;
  return { kind: "roll", text, roll, for_side: several ? "roll side" : "" };
}

const roller = (rules, { board }, roll) => roll.who || sideNames(partAt(rules, board).titles)[roll.side];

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
function readingWords(rules, { board }, { words }, value) {
  const word = words[value] ?? `${value}`;
  return sideNames(partAt(rules, board).titles)[SIDES.indexOf(word)] ?? word;
}

// Those that the GM can set. Wounds are not among them: the view offers each fighter's pools.
function gaugesOf(rules, { position, counts }) {
  const { labels } = partAt(rules, position.board);
  const readings = { ...readingsAt(rules, position), ...counts };
  const open = rules.gauges.filter(({ key, wound, least, most }) => labels[key] && !wound && least < most);
  return open.map((gauge) => {
    const value = readings[gauge.key];
    const choices = upTo(gauge.least, Math.max(gauge.most, value));
    return {
      key: gauge.key,
      label: labels[gauge.key],
      value,
      choices: choices.map((each) => ({ value: each, words: readingWords(rules, position, gauge, each) })),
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
      .map((gauge) => `${labels[gauge.key]}: ${readingWords(rules, position, gauge, readings[gauge.key])}`);
    return { label: words.join("; "), entry: { kind: "go", position, counts } };
  });
}

// The story

function storyOf(rules, moment, turn) {
  const story = moment.story.map((step) => (step.words ??= stepWords(rules, step)));
  if (!turn?.next || !rules.phases[moment.position.phase].length) return story;
  return [...story, { heading: clockText(rules, moment), lines: turnLines(rules, moment.position, turn) }];
}

// The slips, and the rolls made so far.
function turnLines(rules, position, { moves, asked, next }) {
  const acts = (side) => asked[side] || (rules.phases[position.phase].length && next.made[0]?.roll.side === side);
  const lines = [0, 1]
    .filter(acts)
    .flatMap((side) => moveWords(rules, position, side, moves[side]))
    .map(({ who, move }) => `${who} plays ${move}.`);
  for (const { roll, low, high } of next.made) {
    const terms = [rollTerms(roll, "needed"), low === high && `rolled ${low}`].filter(Boolean).join(", ");
    const verdict = roll.succeeds ? ` ${roll.verdicts[succeeds(roll, low) ? 0 : 1]}.` : "";
    lines.push(`${roller(rules, position, roll)}, ${roll.purpose}: ${terms}.${verdict}`);
  }
  return lines.length ? lines : ["Nobody can act."];
}

function stepWords(rules, { before, after, heading, turn, struck = after.left }) {
  const lines = turn ? [...turnLines(rules, before.position, turn), ...turn.next.result.why] : [];
  const [was, now] = [before, after].map((moment) => fightersOf(rules, moment));
  now.forEach(({ name, side, number, pools, gauges, tags, status }, place) => {
    const left = pools.map((pool) => `${pool.name} ${pool.left}`).join(", ");
    const [, , took] = turn?.next.result.taken.find((each) => SIDES[each[0]] === side && each[1] === number) ?? [];
    const scored = turn && !gauges.length && turn.next.result.dealt[SIDES.indexOf(side)];
    const rested = sum(after.left[place]) - sum(struck[place]);
    if (took && gauges.length && was[place].status === "up") {
      lines.push(rested ? `${name} takes ${took}.` : `${name} takes ${took}: ${left}.`);
    }
    if (rested > 0) lines.push(`${name} rests, and heals ${rested}: ${left}.`);
    if (scored) lines.push(`${name} scores ${scored}.`);
    if (!turn && `${before.left[place]}` !== `${after.left[place]}`) lines.push(`${name}: ${left}.`);
    const gained = tags.filter((tag) => !was[place].tags.includes(tag));
    if (turn && gained.length) lines.push(`${name}: ${gained.join(", ")}.`);
    if (status !== was[place].status) lines.push(`${name} ${STATUS_WORDS[status]}.`);
  });
  if (!turn && !after.ending) {
    const old = Object.fromEntries(gaugesOf(rules, before).map(({ key, value }) => [key, value]));
    for (const { key, label, value, choices } of gaugesOf(rules, after)) {
      if (value !== old[key]) lines.push(`${label}: ${choices.find((each) => each.value === value).words}.`);
    }
  }
  if (after.ending) lines.push(endingText(rules, after.ending));
  return { heading: heading ?? clockText(rules, before), lines };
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
    const move = moveWords(rules, there, 0, play.moves[0]).map((each) => each.move).join("; ");
    return { move, mixed: play.moves.length > 1, now: board === position.board, entry: { kind: "go", position: there } };
  }

  const cells = down.map((first) => across.map((second) => cellAt(boards.get(`${first} ${second}`)?.board)));
  const title = [
    `${byCard ? "The card's" : "The best"} ${asks[0]}${seen === null ? "" : ` against ${rules.moves[1][seen]}`}.`,
    `Down: ${labels[axes[0].key]}. Across: ${labels[axes[1].key]}.`,
    "The boxed square is now; tap another to go there.",
    borrowed ? "Unlikely positions follow the card." : "",
  ];
  return { title: title.join(" "), down, across, cells };
}

// For each pair of readings on the map, the board that is nearest to `here` in every other way.
function mapBoards(rules, here, axes) {
  const gauges = rules.gauges.filter(({ of }) => of === "board");
  const [down, across] = axes.map(({ key }) => rules.array(gauges.find((gauge) => gauge.key === key).readings));
  const others = gauges.filter(({ key }) => !axes.some((axis) => axis.key === key)).map(({ readings }) => rules.array(readings));
  const found = new Map();
  for (const board of boardsOf(rules, partAt(rules, here))) {
    const key = `${down[board]} ${across[board]}`;
    const away = sum(others.map((readings) => Math.abs(readings[board] - readings[here])));
    if (!found.has(key) || away < found.get(key).away) found.set(key, { board, away });
  }
  return found;
}

// The log that `sizeup track --resume` opens

function saveLog() {
  const { log, file } = page.open;
  const moment = momentNow();
  const pending = pendingAnswers(page.open, moment);
  const whole = { ...log, seed: `${moment.seed}`, turns: moment.log, ...(pending.length ? { pending } : {}) };
  const laidOut = (value) =>
    Array.isArray(value) && value.length
      ? `[\n${value.map((item) => `    ${JSON.stringify(item)}`).join(",\n")}\n  ]`
      : JSON.stringify(value);
  const lines = Object.entries(whole).map(([key, value]) => `  "${key}": ${laidOut(value)}`);
  const blob = new Blob([`{\n${lines.join(",\n")}\n}\n`], { type: "application/json" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: file }).click();
  return `Go on with: sizeup track --resume ${file}`;
}

// The browser's store. Each fight is filed under the stamp of its tables, with a checksum.

const UNKEPT = "This browser will not keep the fight, so a reload loses it. Save its log under More.";
const DAMAGED = "What this browser had kept was damaged, so that fight starts fresh.";
const FOREIGN = "A fight that this browser had kept is from another page, so this one starts fresh.";

const freshStart = () => ({ kind: "restart", seed: Math.floor(Math.random() * 1e9) });

function storedText() {
  try {
    return localStorage.getItem(STORE);
  } catch {
    return null; // `store` will fail too, and say so
  }
}

// Sets each fight's record from the store. Gives the fight last `open`, and any `note`.
function restore() {
  for (const fight of page.fights) Object.assign(fight, { record: null, moments: null });
  page.stored = storedText();
  if (page.stored === null) return {};
  try {
    const { open, records } = JSON.parse(page.stored);
    let note;
    for (const [place, stamp, checksum, text] of records) {
      if (checksum !== hashOf(`${stamp}${text}`)) note = DAMAGED;
      else if (page.fights[place]?.stamp === stamp) page.fights[place].record = JSON.parse(text);
      else note ??= FOREIGN;
    }
    return { open: page.fights[open], note };
  } catch {
    return { note: DAMAGED };
  }
}

// Gives a note if it fails.
function store() {
  const records = page.fights.flatMap(({ stamp, record }, place) => {
    const text = JSON.stringify(record);
    return record ? [[place, stamp, hashOf(`${stamp}${text}`), text]] : [];
  });
  try {
    localStorage.setItem(STORE, JSON.stringify({ open: page.fights.indexOf(page.open), records }));
    page.stored = storedText();
  } catch {
    return UNKEPT;
  }
}

// Entries

// Unpacks a fight, and plays its record again. Gives a note if that cannot be done.
async function openFight(fight) {
  if (fight.packed && !fight.rules) [fight.rules, fight.best, fight.card] = await Promise.all(fight.packed.map(unpack));
  page.open = fight;
  const place = page.fights.indexOf(fight);
  if (part("foe")) {
    part("npc").selectedIndex = Math.floor(place / part("foe").length);
    part("foe").selectedIndex = place % part("foe").length;
  }
  if (!fight.packed) return;

  function replay() {
    fight.record ??= { entries: [freshStart()], done: 1 };
    let moment = { byCard: fight.byCard };
    fight.moments ??= fight.record.entries.map((entry) => (moment = after(fight, moment, entry)));
  }

  try {
    replay();
  } catch {
    fight.record = null;
    replay();
    return DAMAGED;
  }
}

// Adds an entry to the open fight, in place of any that were undone. Gives what to say of it.
function record(entry) {
  const fight = page.open;
  const before = momentNow();
  const later = after(fight, before, entry);
  const { entries, done } = fight.record;
  fight.moments = [...fight.moments.slice(0, done), later];
  fight.record = { entries: [...entries.slice(0, done), entry], done: done + 1 };
  if (entry.kind === "restart") return "A fresh fight. Undo brings back the last one.";
  if (before.ending && !later.ending) return "The fight goes on from its last turn, with every wound kept.";
  if (["answer", "change"].includes(entry.kind) || later.ending) return "";
  if (later.slips.flat().length < before.slips.flat().length) return "This turn starts again. Undo takes it back.";
  return later.rolls.length < before.rolls.length ? "This turn's rolls start again. Undo takes it back." : "";
}

// Does what an entry asks. Gives a `note`, or the `offers` among which the GM must pick.
async function obey(entry) {
  const { record: kept, rules } = page.open;
  if (!rules && entry.kind !== "open") return {};
  switch (entry.kind) {
    case "undo":
      kept.done--;
      return {};
    case "redo":
      kept.done++;
      return {};
    case "open":
      return { note: await openFight(page.fights[entry.fight]) };
    case "save":
      return { note: saveLog() };
    case "restart":
      view.tab = "fight";
      return { note: record(freshStart()) };
    case "set": {
      const offers = waysToSet(rules, momentNow(), entry);
      if (!offers.length) throw new Refusal(NO_SUCH_POSITION);
      return offers[0].label ? { offers } : { note: record(offers[0].entry) };
    }
    default:
      return { note: record(entry) };
  }
}

async function sendToTables(entry) {
  if (storedText() !== page.stored) return catchUp("Another tab had moved the fight on. This is where it stands.");
  try {
    const { note = "", offers } = await obey(entry);
    const trouble = store();
    draw(screenOf(page.open, note || (trouble ?? ""), offers));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    draw({ ...view.screen, note: error.message });
  }
}

// Takes up what the store holds, as the page opens or when another tab has changed it.
async function catchUp(news = "") {
  const first = !page.open;
  const restored = restore();
  const damaged = await openFight(page.open ?? restored.open ?? page.fights[0]);
  const trouble = first ? store() : undefined; // two tabs that both stored would never stop
  draw(screenOf(page.open, restored.note ?? damaged ?? trouble ?? news));
}

startView(sendToTables);
for (const list of document.querySelectorAll("#table header select")) {
  list.onchange = () => enter({ kind: "open", fight: part("npc").selectedIndex * part("foe").length + part("foe").selectedIndex });
}
part("by-best").onclick = () => enter({ kind: "follow", card: false });
part("by-card").onclick = () => enter({ kind: "follow", card: true });
part("save").onclick = () => enter({ kind: "save" });
part("restart").onclick = () => enter({ kind: "restart" });
part("print").onclick = () => print();
addEventListener("storage", (event) => event.key === STORE && catchUp());
catchUp();
