// The view: draws a Screen, and sends back an entry. cli/table/screen.py defines both.
//
// It knows no rule and keeps no fight. A source does that: fight-served.js asks the server, and
// fight-offline.js follows packed tables. Names reach the page as text, never as markup.

const DOUBLE_TAP = { milliseconds: 400, pixels: 30 };
const FEWEST_KEYS = 4; // on a screen too small for so many, they scroll

const view = {
  send: null, // the source's: takes an entry, and calls `draw` with the screen that follows
  screen: null,
  tab: "fight",
  opened: [], // questions opened over the screen's own, such as a slip's target; the last shows
  sending: false,
};

// Elements

const part = (id) => document.getElementById(id);

function add(parent, tag, text = "", properties = {}) {
  const child = Object.assign(document.createElement(tag), { textContent: text }, properties);
  return parent.appendChild(child);
}

function emptied(id) {
  part(id).replaceChildren();
  return part(id);
}

// Sets an element's text, so that no line breaks within a range such as "11-42".
function setTextWithRanges(element, text) {
  element.replaceChildren();
  text.split(/(\d+-\d+)/).forEach((piece, place) => {
    add(element, place % 2 ? "data" : "span", piece);
  });
}

// A name that is too long loses its middle, since its last word tells "Guard #1" from "Guard #2".
function addName(parent, tag, name) {
  const element = add(parent, tag, "", { className: "name", title: name });
  const last = name.lastIndexOf(" ");
  add(element, "span", last < 0 ? name : name.slice(0, last));
  if (last >= 0) add(element, "span", name.slice(last));
}

// Words

const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const signed = (number) => (number < 0 ? `\u2212${-number}` : `+${number}`);
const span = (low, high) => (low === high ? `${low}` : `${low}\u2013${high}`);
const upTo = (first, last) => Array.from({ length: last - first + 1 }, (_, n) => first + n);
const succeeds = (roll, total) => roll.succeeds[0] <= total && total <= roll.succeeds[1];

// "modifier +2 (daze -4), needs 15 or less"
function rollTerms(roll, verb = "needs") {
  const terms = [];
  if (roll.modifier !== null) {
    terms.push(`modifier ${signed(roll.modifier)}${roll.why ? ` (${roll.why})` : ""}`);
  }
  if (roll.needs) terms.push(`${verb} ${roll.needs}`);
  else if (roll.succeeds) terms.push(succeeds(roll, roll.dice) ? "cannot fail" : "cannot succeed");
  return terms.join(", ");
}

// The results of a roll that can be given with no total, each as {word, low, high, good}.
function plainResults(roll) {
  if (!roll.succeeds) return [];
  const results = [];
  for (const good of roll.margin_counts ? [false] : [true, false]) {
    const totals = upTo(roll.dice, 6 * roll.dice).filter((each) => succeeds(roll, each) === good);
    const word = roll.verdicts[good ? 0 : 1];
    if (totals.length) results.push({ word, low: totals[0], high: totals.at(-1), good });
  }
  return results;
}

// Entries

async function enter(entry) {
  if (view.sending) return;
  view.sending = true;
  document.body.ariaBusy = true;
  try {
    await view.send(entry);
  } finally {
    view.sending = false;
    document.body.ariaBusy = false;
  }
}

function undo() {
  if (view.opened.length) goBack();
  else if (view.screen.can_undo) enter({ kind: "undo" });
}

function redo() {
  if (view.screen.can_redo) enter({ kind: "redo" });
}

function openQuestion(question) {
  view.opened.push(question);
  showTab("fight");
}

function goBack() {
  view.opened.pop();
  showTab("fight");
}

// The whole screen

function draw(screen) {
  if (screen.version !== view.screen?.version) view.opened = [];
  view.screen = screen;
  document.body.classList.add("running");
  part("note").textContent = screen.note;
  drawScore();
  drawBox();
  drawStory();
  drawCorrections();
  showTab(view.tab);
}

function showTab(tab) {
  const { screen, opened } = view;
  view.tab = tab;
  document.body.dataset.tab = tab;
  for (const button of document.querySelectorAll("nav [data-tab]")) {
    button.ariaPressed = button.dataset.tab === tab;
    part(`${button.dataset.tab}-tab`).hidden = button.dataset.tab !== tab;
  }
  part("undo").disabled = !screen.can_undo && !opened.length;
  part("redo").disabled = !screen.can_redo;
  part("change").ariaPressed = opened.some((question) => question.changing);
  if (tab === "fight") drawQuestion();
  if (tab === "card") drawCard();
}

// The scoreboard

function drawScore() {
  const { clock, odds, fighters, box } = view.screen;
  part("clock").textContent = clock;
  part("odds").textContent = odds;
  const score = emptied("score");
  for (const side of ["you", "foe"]) {
    const column = add(score, "div");
    const own = fighters.filter((fighter) => fighter.side === side);
    const waiting = own.filter(({ status }) => status === "waiting");
    const entered = own.filter(({ status }) => status !== "waiting");
    // Earlier waves give up their room while the fight goes on, and are all shown at its end.
    const shown = entered.filter(({ wave }) => box.over || wave === entered.at(-1).wave);
    for (const fighter of shown) drawFighter(column, fighter);
    if (shown.length < entered.length)
      add(column, "p", `${entered.length - shown.length} down before`);
    if (waiting.length) add(column, "p", `To come: ${waiting.map(({ name }) => name).join(", ")}`);
  }
  const rows = Math.max(
    ...[...score.children].map((column) => column.querySelectorAll(".fighter").length),
  );
  score.classList.toggle("crowded", rows > 2);
  score.classList.toggle("thronged", rows > 4);
}

function drawFighter(column, fighter) {
  const { fighters, splits } = view.screen;
  const split = splits.find((each) => fighters[each.fighter] === fighter);
  const row = add(column, "div", "", { className: `fighter ${fighter.status}` });
  const head = add(row, "div", "", { className: "head" });
  addName(head, "b", fighter.name);
  if (fighter.status === "down") add(head, "small", "down");
  if (split) {
    add(head, "small", signed(-split.took), { className: "took" });
    row.onclick = () => openQuestion(splitQuestion(split));
  }
  const pools = add(row, "div", "", { className: "pools" });
  for (const { name, left, full } of fighter.pools) {
    const pool = add(pools, "div", "", { className: "pool" });
    pool.classList.toggle("low", name !== "tally" && left <= full / 3);
    add(pool, "i").style.width = `${Math.min(100, (100 * left) / full)}%`;
    const words = add(pool, "span");
    add(words, "span", `${capital(name)} `);
    words.append(`${left}`);
    add(words, "span", `/${full}`);
  }
  for (const tag of fighter.tags) add(row, "span", tag, { className: "tag" });
}

// The box: what the NPC plays, or how it ended

function drawBox() {
  const { box, change } = view.screen;
  part("box").classList.toggle("over", box.over);
  part("source").textContent = box.source;
  const play = emptied("play");
  play.classList.toggle("several", box.moves.length > 1);
  for (const { who, move } of box.moves) {
    if (box.moves.length > 1) addName(play, "span", who);
    add(play, "strong", move);
  }
  setTextWithRanges(part("detail"), box.detail);
  part("change").hidden = !change;
}

function drawStory() {
  const story = emptied("story");
  for (const { heading, lines } of view.screen.story) {
    const item = add(story, "li");
    if (heading) add(item, "b", heading);
    for (const line of lines) add(item, "div", line);
  }
  part("welcome").hidden = story.children.length > 0 || view.screen.box.over;
}

// The question, and the keys that answer it.
// A key is {label, small, style}, with the `entry` that it sends or the question that it `opens`.

function drawQuestion() {
  const question = view.opened.at(-1) ?? view.screen.question;
  part("question").textContent = question.text;
  part("terms").textContent = question.kind === "roll" ? capital(rollTerms(question.roll)) : "";
  part("ask").hidden = !question.text;
  if (question.kind === "roll") drawKeys(rollRows(question));
  else fitKeys(question);
  part("past").scrollTop = part("welcome").hidden ? part("past").scrollHeight : 0;
}

// Draws the fullest set of keys that needs no scrolling. If none fits, the last keys share one.
function fitKeys(question) {
  const fits = (keys) => drawKeys([{ style: "slips", keys }]);
  let { keys } = question;
  if (question.kind === "slip") {
    const { maneuvers } = question;
    const sets = [maneuvers, maneuvers.filter(({ name }) => name), []].map((shown) =>
      slipKeys(question, shown),
    );
    keys = sets.find(fits) ?? sets.at(-1);
  }
  if (fits(keys)) return;
  for (let count = keys.length - 2; count >= FEWEST_KEYS; count--) {
    const rest = {
      kind: "choice",
      text: question.text,
      keys: keys.slice(count),
      changing: question.changing,
    };
    if (fits([...keys.slice(0, count), { label: "Others\u2026", style: "group", opens: rest }]))
      return;
  }
}

// Gives whether they fit.
function drawKeys(rows) {
  const keys = emptied("keys");
  for (const { style, keys: own } of rows) {
    const row = add(keys, "div", "", { className: style });
    for (const key of own) drawKey(row, key);
  }
  if (view.opened.length) drawKey(keys.lastChild, { label: "Back", style: "group", back: true });
  return keys.scrollHeight <= keys.clientHeight;
}

function drawKey(row, key) {
  const button = add(row, "button", "", { className: key.style ?? "" });
  add(button, "b", key.label);
  if (key.small) add(button, "small", ` ${key.small}`);
  button.onclick = () => {
    if (key.back) goBack();
    else if (key.opens) openQuestion(key.opens);
    else enter(key.entry);
  };
}

// A key for each maneuver that is `shown`, and one for each family that holds the rest.
function slipKeys(question, shown) {
  const { maneuvers, targets, usual, changing } = question;
  const entry = (text) => ({ kind: changing ? "change" : "answer", text });
  const choice = (text, keys) => ({ kind: "choice", text, keys, changing });

  function keyOf({ text, name, cost }) {
    const key = { label: text, small: [name, cost].filter(Boolean).join(", ") };
    if (text === usual?.text)
      return { ...key, small: name || usual.why, style: "usual", entry: entry(text) };
    if (!targets.length) return { ...key, entry: entry(text) };
    const aims = targets.map((target) => ({
      label: target.name,
      style: "half",
      entry: entry(`${text} at ${target.number}`),
    }));
    return { ...key, opens: choice(`${question.who}: ${text} at whom?`, aims) };
  }

  // With a target, the usual slip is a key of its own. Otherwise its maneuver's key is marked.
  const keys = [];
  if (usual && targets.length)
    keys.push({
      label: usual.label,
      small: usual.why,
      style: "usual whole",
      entry: entry(usual.text),
    });
  const folded = maneuvers.filter(
    (each) => each.family && !shown.includes(each) && each.text !== usual?.text,
  );
  keys.push(...maneuvers.filter((each) => !folded.includes(each)).map(keyOf));
  const families = [...new Set(folded.map(({ family }) => family))];
  for (const family of families.sort((a, b) => a.localeCompare(b, "en", { numeric: true }))) {
    const own = maneuvers.filter((each) => each.family === family).map(keyOf);
    if (own.length === 1) keys.push(own[0]);
    else keys.push({ label: `${family}\u2026`, style: "group", opens: choice(question.text, own) });
  }
  return keys;
}

function rollRows({ roll, for_side }) {
  const entry = (text) => ({ kind: "answer", text });
  const totals = upTo(roll.dice, 6 * roll.dice).map((total) => ({
    label: `${total}`,
    style: roll.succeeds && succeeds(roll, total) ? "good" : "",
    entry: entry(`${total}`),
  }));
  const results = plainResults(roll).map(({ word, low, high, good }) => ({
    label: word,
    small: span(low, high),
    style: good ? "good" : "",
    entry: entry(low === high ? `${low}` : `${low}-${high}`),
  }));
  if (for_side)
    results.push({
      label: "Roll for all",
      small: "the NPCs",
      style: "main",
      entry: entry(for_side),
    });
  else results.push({ label: "Roll for me", style: "main", entry: entry("") });
  return [
    { style: "totals", keys: totals },
    { style: "row", keys: results },
  ];
}

// How a victim shares the last turn's damage between his two pools.
function splitQuestion({ fighter, took, least, now }) {
  const { name, pools } = view.screen.fighters[fighter];
  const [first, second] = pools;
  const keys = upTo(least, took).map((share) => {
    const left = [first.left + share - now, second.left - share + now];
    return {
      label: `${took - share} ${first.name}, ${share} ${second.name}`,
      small: Math.min(...left) > 0 ? `leaves ${left.join(" and ")}` : "he collapses",
      style: share === now ? "usual" : "",
      entry: { kind: "split", fighter, shares: [took - share, share] },
    };
  });
  return { kind: "choice", text: `Where does ${name} take the ${took}?`, keys };
}

// Corrections

function drawCorrections() {
  const { fighters, splits, gauges = [], offers = [] } = view.screen;
  const focused = document.activeElement?.id;
  const splitKeys = emptied("splits");
  for (const split of splits) {
    const label = `Split the ${split.took} that ${fighters[split.fighter].name} took`;
    drawKey(splitKeys, { label, opens: splitQuestion(split) });
  }
  part("clash").hidden = !offers.length;
  const offerKeys = emptied("offers");
  for (const offer of offers) drawKey(offerKeys, offer);

  emptied("gauges");
  fighters.forEach(({ side, wave, name, pools }, fighter) => {
    const entered = fighters.filter((each) => each.side === side && each.status !== "waiting");
    if (wave !== entered.at(-1).wave) return;
    pools.forEach(({ name: noun, left, full }, pool) => {
      if (noun === "tally") return; // no wound: it is among the gauges
      const choices = upTo(0, full).map((value) => ({ value, words: `${value}` }));
      const gauge = {
        key: `${fighter}-${pool}`,
        label: `${name}'s ${noun}`,
        value: left,
        choices,
        counts: true,
      };
      drawGauge(gauge, (value) => ({ kind: "wound", fighter, pool, left: value }));
    });
  });
  for (const gauge of gauges) drawGauge(gauge, (value) => ({ kind: "set", key: gauge.key, value }));
  if (focused) part(focused)?.focus();
}

function drawGauge({ key, label, value, choices, counts }, entryFor) {
  const id = `gauge-${key}`;
  const box = add(part("gauges"), "div");
  add(box, "label", label, { htmlFor: id });
  const row = add(box, "div", "", { className: "row" });
  const place = choices.findIndex((choice) => choice.value === value);

  function stepper(sign, word, choice) {
    if (!counts) return;
    const onclick = () => enter(entryFor(choice.value));
    const ariaLabel = `${label}: ${word}`;
    add(row, "button", sign, {
      id: `${id}-${word}`,
      className: "stepper",
      ariaLabel,
      disabled: !choice,
      onclick,
    });
  }

  stepper("\u2212", "less", choices[place - 1]);
  const list = add(row, "select", "", { id, onchange: () => enter(entryFor(Number(list.value))) });
  for (const choice of choices) add(list, "option", choice.words, { value: choice.value });
  list.value = value;
  stepper("+", "more", choices[place + 1]);
}

// The card, and the map of what the NPC plays as the fight goes on

function drawCard() {
  const { sheet, in_use, line, map } = view.screen.card;
  const printed = document.querySelectorAll("#sheets .sheet")[sheet];
  const pieces = printed.querySelectorAll(".lines, footer");
  emptied("card").append(...[...pieces].map((piece) => piece.cloneNode(true)));
  for (const item of part("card").querySelectorAll("li"))
    item.classList.toggle("now", item.value === line);
  part("by-best").ariaPressed = !in_use;
  part("by-card").ariaPressed = in_use;
  part("unused").hidden = in_use;
  part("chart").hidden = !map;
  if (map) drawMap(emptied("chart"), map);
}

// Letters carry the meaning, so the map reads without its colours.
function drawMap(figure, { title, down, across, cells }) {
  const counts = new Map();
  for (const cell of cells.flat().filter(Boolean))
    counts.set(cell.move, (counts.get(cell.move) ?? 0) + 1);
  const moves = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));

  function mark(element, move) {
    const rank = moves.indexOf(move);
    element.textContent = String.fromCharCode(65 + (rank % 26)).repeat(1 + rank / 26);
    element.style.background = COLOURS[Math.min(rank, COLOURS.length - 1)];
  }

  add(figure, "figcaption", title);
  const table = add(figure, "table");
  const head = add(table, "tr");
  add(head, "th");
  across.forEach((tick, place) => add(head, "th", across.length > 12 && place % 2 ? "" : tick));
  cells.forEach((own, place) => {
    const row = add(table, "tr");
    add(row, "th", down[place]);
    for (const cell of own) {
      const square = add(row, "td");
      if (!cell) continue;
      mark(square, cell.move);
      if (cell.mixed) square.textContent = square.textContent.toLowerCase();
      square.classList.toggle("now", cell.now);
      square.onclick = () => enter(cell.entry);
    }
  });
  const key = add(figure, "ul");
  for (const move of moves) {
    const item = add(key, "li");
    mark(add(item, "i"), move);
    item.append(move);
  }
  if (cells.flat().some((cell) => cell?.mixed))
    add(key, "li", "Small letter: the likeliest move of a roll.");
}

// Taps and keys

// The second tap of a double tap would land on the next question's keys, so it is dropped.
function dropDoubleTaps() {
  let last = null;
  const isDouble = (tap) =>
    last &&
    tap.timeStamp - last.timeStamp < DOUBLE_TAP.milliseconds &&
    Math.hypot(tap.clientX - last.clientX, tap.clientY - last.clientY) < DOUBLE_TAP.pixels;
  const check = (tap) => {
    const fromKeyboard = tap.detail === 0;
    if (fromKeyboard || tap.target.closest(".stepper")) return;
    if (isDouble(tap)) tap.stopPropagation();
    else last = tap;
  };
  addEventListener("click", check, { capture: true });
}

function typed(event) {
  event.preventDefault();
  if (view.sending) return;
  const text = part("typed").value.trim();
  part("typed").value = "";
  if (text.toLowerCase() === "undo") undo();
  else if (text.toLowerCase() === "redo") redo();
  else enter({ kind: view.opened.at(-1)?.changing ? "change" : "answer", text });
}

// A letter or a digit, typed anywhere, starts an answer to the question on show.
function pressed(event) {
  const input = part("typed");
  const control = event.ctrlKey || event.metaKey;
  if (event.key === "Enter" && event.repeat) {
    event.preventDefault(); // a key held down would answer question after question
  } else if (control && /^[yz]$/i.test(event.key) && !input.value) {
    event.preventDefault();
    if (event.shiftKey || /y/i.test(event.key)) redo();
    else undo();
  } else if (event.key === "Escape" && view.opened.length) {
    goBack();
  } else if (
    event.target !== input &&
    !control &&
    !event.altKey &&
    event.target.tagName !== "SELECT"
  ) {
    const starts = /^[\p{L}\d]$/u.test(event.key);
    if (starts) showTab("fight");
    if (starts || (event.key === "Enter" && event.target === document.body)) input.focus();
  }
}

// `send` is the source's. It must `draw` the first screen itself.
function startView(send) {
  view.send = send;
  for (const button of document.querySelectorAll("nav [data-tab]")) {
    button.onclick = () => showTab(button.dataset.tab);
  }
  part("undo").onclick = undo;
  part("redo").onclick = redo;
  part("change").onclick = () => {
    const wasChanging = view.opened.some((question) => question.changing);
    view.opened = wasChanging ? [] : [{ ...view.screen.change, changing: true }];
    showTab("fight");
  };
  part("ask").onsubmit = typed;
  // The keys are drawn afresh after each answer, which would leave the keyboard nowhere.
  part("keys").onclick = (event) => {
    if (event.detail === 0 && event.isTrusted) part("typed").focus();
  };
  addEventListener("keydown", (event) => view.screen && pressed(event));
  dropDoubleTaps();
}
