// The view: words and draws a Screen, and sends back an entry. See cli/table/screen.py.
//
// It knows no rule and keeps no fight. A source does that: fight-served.js asks the server, and
// fight-offline.js follows packed tables. Names reach the page as text, never as markup.

const [NPC, FOE] = [0, 1];
const SIDES = ["you", "foe"];
const DOUBLE_TAP = { milliseconds: 400, pixels: 30 };
const FEWEST_KEYS = 4; // on a screen too small for so many, they scroll

const view = {
  send: null, // the source's: takes an entry, and calls `draw` with the screen that follows
  screen: null,
  tab: "fight",
  opened: [], // questions opened over the screen's own, such as a slip's target; the last shows
};

// Elements

const byId = (id) => document.getElementById(id);

function add(parent, tag, text = "", properties = {}) {
  const child = Object.assign(document.createElement(tag), { textContent: text }, properties);
  return parent.appendChild(child);
}

function emptied(id) {
  byId(id).replaceChildren();
  return byId(id);
}

// A name that is too long loses its middle, since its last word tells "Guard #1" from "Guard #2".
function addName(parent, tag, name) {
  const element = add(parent, tag, "", { className: "name", title: name });
  for (const piece of name.split(/(?= \S*$)/)) add(element, "span", piece);
}

// Words

const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const signed = (number) => (number < 0 ? `\u2212${-number}` : `+${number}`);
const joined = (pieces, between) => pieces.filter(Boolean).join(between);
const upTo = (first, last) => Array.from({ length: last - first + 1 }, (_, n) => first + n);
const succeeds = (roll, total) => roll.succeeds?.[0] <= total && total <= roll.succeeds[1];

// "6/0 Full Resurfacing at Sora", of the slip "6/0 at 2".
function slipLabel({ maneuvers, targets }, slip) {
  const [text, target] = slip.split(/ at (?=\d+$)/);
  const name = maneuvers.find((each) => each.text === text)?.name;
  return joined([text, name, target && `at ${targets[target]}`], " ");
}

// A sentence for each of a side's slips so far.
function slipLines({ choosers, slips }, side) {
  const line = (chooser, slip) => `${chooser.name} plays ${slipLabel(chooser, slip)}.`;
  return slips[side].map((slip, member) => line(choosers[side][member], slip));
}

// "modifier +2 (daze -4), needs 15 or less"
function rollTerms(roll, verb = "needs") {
  const modifier = roll.modifier !== null && `modifier ${signed(roll.modifier)}`;
  const certain = roll.succeeds && (succeeds(roll, roll.dice) ? "cannot fail" : "cannot succeed");
  const needs = roll.needs ? `${verb} ${roll.needs}` : certain;
  return joined([joined([modifier, roll.why && `(${roll.why})`], " "), needs], ", ");
}

// The results of a roll that can be given with no total. The `text` of each is a range: "3-13".
function plainResults(roll) {
  if (!roll.succeeds) return [];
  return (roll.margin_counts ? [false] : [true, false]).flatMap((good) => {
    const totals = upTo(roll.dice, 6 * roll.dice).filter((each) => succeeds(roll, each) === good);
    const text = [...new Set([totals[0], totals.at(-1)])].join("-");
    return totals.length ? [{ word: roll.verdicts[good ? 0 : 1], text, good }] : [];
  });
}

// Entries

const isBusy = () => document.body.getAttribute("aria-busy") === "true";
const isChanging = () => Boolean(view.opened[0]?.changing);

async function enter(entry) {
  if (isBusy()) return;
  document.body.setAttribute("aria-busy", true);
  try {
    await view.send(entry);
  } finally {
    document.body.setAttribute("aria-busy", false);
  }
}

function undo() {
  if (view.opened.length) openQuestions(view.opened.slice(0, -1));
  else if (view.screen.can_undo) enter({ kind: "undo" });
}

function redo() {
  if (view.screen.can_redo) enter({ kind: "redo" });
}

function openQuestions(questions) {
  view.opened = questions;
  showTab("fight");
}

// The whole screen

function draw(screen) {
  if (screen.version !== view.screen?.version) view.opened = [];
  view.screen = screen;
  document.body.classList.add("running");
  byId("note").textContent = capital(screen.note);
  byId("clock").textContent = screen.clock;
  byId("odds").textContent = screen.odds;
  drawScore(screen);
  drawBox(screen);
  drawStory(screen);
  drawCorrections(screen);
  showTab(view.tab);
}

function showTab(tab) {
  view.tab = document.body.dataset.tab = tab;
  for (const button of document.querySelectorAll("nav [data-tab]")) {
    button.ariaPressed = button.dataset.tab === tab;
    byId(`${button.dataset.tab}-tab`).hidden = button.dataset.tab !== tab;
  }
  byId("undo").disabled = !view.screen.can_undo && !view.opened.length;
  byId("redo").disabled = !view.screen.can_redo;
  byId("change").ariaPressed = isChanging();
  if (tab === "fight") drawQuestion(view.opened.at(-1) ?? questionOf(view.screen));
}

// The scoreboard

// Whether a fighter is of the wave that his side has in the fight.
function isInPlay(fighters, { side, wave }) {
  return fighters.findLast((each) => each.side === side && each.status !== "waiting").wave === wave;
}

function drawScore({ fighters, splits, ending }) {
  const score = emptied("score");
  const rows = SIDES.map((side) => {
    const column = add(score, "div");
    const own = fighters.filter((fighter) => fighter.side === side);
    const waiting = own.filter(({ status }) => status === "waiting").map(({ name }) => name);
    // Earlier waves give up their room while the fight goes on, and are all shown at its end.
    const shown = own.filter((each) => (ending ? each.status !== "waiting" : isInPlay(own, each)));
    for (const fighter of shown) {
      const split = splits.find((each) => fighters[each.fighter] === fighter);
      drawFighter(add(column, "div", "", { className: "fighter" }), fighter, split);
    }
    if (waiting.length) add(column, "p", `To come: ${waiting.join(", ")}`);
    return shown.length;
  });
  score.classList.toggle("crowded", Math.max(...rows) > 2);
  score.classList.toggle("thronged", Math.max(...rows) > 4);
}

function drawFighter(row, { name, status, pools, tags }, split) {
  row.classList.add(status);
  const head = add(row, "div", "", { className: "head" });
  addName(head, "b", name);
  if (status === "down") add(head, "small", "down");
  if (split) {
    add(head, "small", signed(-split.took), { className: "took" });
    row.onclick = () => openQuestions([splitQuestion(split)]);
  }
  const meters = add(row, "div", "", { className: "pools" });
  for (const { name: noun, left, full } of pools) {
    const meter = add(meters, "div", "", { className: "pool" });
    meter.classList.toggle("low", noun !== "tally" && left <= full / 3);
    meter.style.setProperty("--left", `${(100 * left) / full}%`);
    add(meter, "span", `${capital(noun)} `);
    meter.append(left);
    add(meter, "span", `/${full}`);
  }
  for (const tag of tags) add(row, "span", tag, { className: "tag" });
}

// The box: what the NPC plays, or how it ended

function drawBox({ turn, titles, ending }) {
  const box = turn ? boxOf(turn, titles) : { source: "The fight is over", moves: [ending] };
  byId("box").hidden = !turn && !ending;
  byId("box").classList.toggle("over", !turn);
  byId("source").textContent = box.source;
  byId("detail").textContent = box.detail ?? "";
  byId("change").hidden = !turn?.advice || turn.slips[NPC].length > 0;
  const play = emptied("play");
  play.classList.toggle("several", box.moves.length > 1);
  box.moves.forEach((move, member) => {
    if (box.moves.length > 1) addName(play, "span", turn.choosers[NPC][member].name);
    add(play, "strong", move);
  });
}

function boxOf({ sees, asks, length, choosers, slips, advice, asking, roll }, [npc, foe]) {
  const labels = (side, own) => own.map((slip, member) => slipLabel(choosers[side][member], slip));
  if (!length) {
    return {
      source: "A new round",
      moves: ["Toss the coin"],
      detail: "It decides who acts first.",
    };
  }
  if (!advice && asks[NPC] && asking === FOE) {
    const detail = `Enter ${foe}'s, and read the reply here.`;
    return { source: `${npc} chooses second`, moves: [`Wait for the ${asks[FOE]}`], detail };
  }
  if (!advice) {
    if (roll?.side === NPC) return { source: `${npc} must play`, moves: labels(NPC, slips[NPC]) };
    return { source: "", moves: [`${npc} waits`], detail: `It is ${foe}'s action.` };
  }
  const played = advice.slips.map((advised, member) => slips[NPC][member] ?? advised);
  const [whom, moves] = [played.length > 1 ? "the NPCs" : npc, labels(NPC, played)];
  if (`${played}` !== `${advice.slips}`) return { source: `Your choice for ${whom}`, moves };

  const details = [advice.caveat];
  if (sees === NPC) details.push(`The reply to ${labels(FOE, slips[FOE]).join("; ")}.`);
  if (choosers.flat().length === 2) {
    // A word joiner keeps a range such as 11-42 on one line.
    const ranges = advice.ranges.map((each) => each.join(" on ").replace(/-(?=\d+$)/, "-\u2060"));
    if (ranges.length > 1) details.push(`Rolled on a ${advice.die}: ${ranges.join(", ")}.`);
    if (asking === FOE) details.push(sees === FOE ? "Show it first." : "Keep it hidden.");
  }
  return { source: `${advice.source} for ${whom}`, moves, detail: joined(details, " ") };
}

function drawStory({ story, turn, clock }) {
  // Slips are shown as they come, so that a wrong tap is seen at once.
  const soFar = turn?.asking === FOE || turn?.result ? slipLines(turn, FOE) : [];
  const passages = soFar.length ? [...story, [clock, soFar]] : story;
  const list = emptied("story");
  for (const [place, [heading, lines]] of passages.entries()) {
    const item = add(list, "li");
    if (heading !== passages[place - 1]?.[0]) add(item, "b", heading);
    for (const line of lines) add(item, "div", line);
  }
  byId("welcome").hidden = list.children.length > 0 || !turn;
}

// A question has a `text`, and `layouts`: lists of keys, the fullest first.
// A key is {label, small, style}, with the `entry` that it sends or the question that it `opens`.

const choice = (text, keys) => ({ text, layouts: [keys] });
const answer = (text) => ({ kind: "answer", text });

function questionOf({ turn, titles, closing = [] }) {
  if (!turn) return choice("", closing);
  if (turn.asking !== null) return slipQuestion(turn, turn.asking, "answer");
  if (turn.roll) return rollQuestion(turn, titles);
  const [prompt, labels] = turn.result ?? ["There is nothing to roll", { "": "Go on" }];
  const keys = Object.entries(labels).map(([text, label]) => ({ label, entry: answer(text) }));
  return choice(prompt, keys);
}

// For a side's next member. Its entries are of this `kind`.
function slipQuestion({ asks, choosers, slips, advice, last_slip }, side, kind) {
  const chooser = choosers[side][slips[side].length];
  const { maneuvers } = chooser;
  const targets = Object.entries(chooser.targets);
  const prompt = `${chooser.name}'s ${asks[side]}`;
  const usual = side === NPC ? advice.slips[slips[NPC].length] : last_slip;
  const why = side === NPC ? "as advised" : "as last time";

  function keyOf({ text, name }) {
    const cost = side === NPC && advice.costs?.[text];
    const key = { label: text, small: joined([name, cost && `costs ${cost}`], ", ") };
    if (text === usual) Object.assign(key, { small: name || why, style: "usual" });
    if (!targets.length) return { ...key, entry: { kind, text } };
    const aims = targets.map(([number, label]) => {
      return { label, style: "half", entry: { kind, text: `${text} at ${number}` } };
    });
    return { ...key, opens: choice(`${chooser.name}: ${text} at whom?`, aims) };
  }

  // Where there is no room for a key each, maneuvers with the same attack share one.
  function layout(isShown) {
    const attack = ({ text }) => text.match(/^(\d+)\//)?.[1];
    const folded = maneuvers.filter(
      (each) => attack(each) && each.text !== usual && !isShown(each),
    );
    const families = [...new Set(folded.map(attack))]
      .sort((a, b) => b - a)
      .map((points) => {
        const own = maneuvers.filter((each) => attack(each) === points).map(keyOf);
        const shared = { label: `${points}/\u2026`, style: "group", opens: choice(prompt, own) };
        return own.length > 1 ? shared : own[0];
      });
    const keys = [...maneuvers.filter((each) => !folded.includes(each)).map(keyOf), ...families];
    if (!usual || !targets.length) return keys;
    const again = { label: slipLabel(chooser, usual), small: why, style: "usual whole" };
    return [{ ...again, entry: { kind, text: usual } }, ...keys];
  }

  const layouts = [() => true, ({ name }) => name, () => false].map(layout);
  return { text: prompt, layouts, changing: kind === "change" };
}

function rollQuestion({ roll, choosers }, titles) {
  const key = (label, text, good) => ({ label, style: good ? "good" : "", entry: answer(text) });
  const totals = upTo(roll.dice, 6 * roll.dice).map((n) => key(n, `${n}`, succeeds(roll, n)));
  const keys = plainResults(roll).map(({ word, text, good }) => {
    return { ...key(word, text, good), small: text.replace("-", "\u2013") };
  });
  if (roll.side === NPC && choosers[NPC].length > 1) {
    keys.push({
      label: "Roll for all",
      small: "the NPCs",
      style: "main",
      entry: answer("roll side"),
    });
  } else {
    keys.push({ label: "Roll for me", style: "main", entry: answer("") });
  }
  const text = `${roll.who || titles[roll.side]}'s ${roll.dice}d6 ${roll.purpose}`;
  return { ...choice(text, keys), terms: capital(rollTerms(roll)), totals };
}

// How a victim shares the last turn's damage between ST and HT.
function splitQuestion({ fighter, took, least, now }) {
  const { name, pools } = view.screen.fighters[fighter];
  const [st, ht] = [pools[0].left + took - now, pools[1].left + now]; // before the blow
  const keys = upTo(Math.max(least, took - st), Math.min(took, ht)).map((onHT) => {
    const left = [st - took + onHT, ht - onHT];
    return {
      label: `${took - onHT} ST, ${onHT} HT`,
      small: Math.min(...left) > 0 ? `leaves ${left.join(" and ")}` : "he collapses",
      style: onHT === now ? "usual" : "",
      entry: { kind: "split", fighter, shares: [took - onHT, onHT] },
    };
  });
  return choice(`Where does ${name} take the ${took}?`, keys);
}

// Draws the fullest layout that needs no scrolling. If none fits, the last keys share one.
function drawQuestion({ text, terms = "", layouts, totals = [] }) {
  byId("question").textContent = text;
  byId("terms").textContent = terms;
  byId("ask").hidden = !text;
  drawKeys("totals", totals);

  function fits(keys) {
    const back = { label: "Back", style: "group", action: undo };
    drawKeys("choices", view.opened.length ? [...keys, back] : keys);
    return byId("keys").scrollHeight <= byId("keys").clientHeight;
  }

  const keys = layouts.at(-1);
  let fitted = layouts.some(fits);
  for (let count = keys.length - 2; !fitted && count >= FEWEST_KEYS; count--) {
    const others = {
      label: "Others\u2026",
      style: "group",
      opens: choice(text, keys.slice(count)),
    };
    fitted = fits([...keys.slice(0, count), others]);
  }
  byId("past").scrollTop = byId("welcome").hidden ? byId("past").scrollHeight : 0;
}

function drawKeys(id, keys) {
  const row = emptied(id);
  for (const { label, small, style = "", entry, opens, action } of keys) {
    const onclick =
      action ?? (() => (opens ? openQuestions([...view.opened, opens]) : enter(entry)));
    const button = add(row, "button", "", { className: style, onclick });
    add(button, "b", label);
    if (small) add(button, "small", ` ${small}`);
  }
}

// Corrections

function drawCorrections({ fighters, splits, gauges = [], offers = [] }) {
  const focused = document.activeElement?.id;
  const splitKeys = splits.map((split) => ({
    label: `Split the ${split.took} that ${fighters[split.fighter].name} took`,
    action: () => openQuestions([splitQuestion(split)]),
  }));
  drawKeys("splits", splitKeys);
  drawKeys("offers", offers);
  byId("clash").hidden = !offers.length;
  emptied("gauges");
  fighters.forEach((each, fighter) => {
    each.pools.forEach(({ name, left, full }, pool) => {
      if (name === "tally" || !isInPlay(fighters, each)) return;
      const gauge = { label: `${each.name}'s ${name}`, value: left, least: 0, most: full };
      drawGauge(gauge, (value) => ({ kind: "wound", fighter, pool, left: value }));
    });
  });
  for (const gauge of gauges) drawGauge(gauge, (value) => ({ kind: "set", key: gauge.key, value }));
  if (focused) byId(focused)?.focus();
}

// A list of its readings, between a minus and a plus unless they have `words`.
function drawGauge({ label, value, least, most, words = [] }, entryFor) {
  const id = `gauge-${byId("gauges").children.length}`;
  const box = add(byId("gauges"), "div");
  add(box, "label", label, { htmlFor: id });
  const row = add(box, "div", "", { className: "row" });

  function stepper(sign, word, next) {
    if (words.length) return;
    const button = add(row, "button", sign, { id: `${id}-${word}`, className: "stepper" });
    button.ariaLabel = `${label}: ${word}`;
    button.disabled = next < least || next > most;
    button.onclick = () => enter(entryFor(next));
  }

  stepper("\u2212", "less", value - 1);
  const list = add(row, "select", "", { id, onchange: () => enter(entryFor(Number(list.value))) });
  for (const each of upTo(least, most)) add(list, "option", words[each] ?? each, { value: each });
  list.value = value;
  stepper("+", "more", value + 1);
}

// Taps and keys

// The second tap of a double tap would land on the next question's keys, so it is dropped.
let lastTap = null;

function dropDoubleTap(tap) {
  const fromKeyboard = tap.detail === 0;
  if (fromKeyboard || tap.target.closest(".stepper")) return;
  const isDouble =
    lastTap &&
    tap.timeStamp - lastTap.timeStamp < DOUBLE_TAP.milliseconds &&
    Math.hypot(tap.clientX - lastTap.clientX, tap.clientY - lastTap.clientY) < DOUBLE_TAP.pixels;
  if (isDouble) tap.stopPropagation();
  else lastTap = tap;
}

function typed(event) {
  event.preventDefault();
  if (isBusy()) return;
  const text = byId("typed").value.trim();
  byId("typed").value = "";
  if (text.toLowerCase() === "undo") undo();
  else if (text.toLowerCase() === "redo") redo();
  else enter({ kind: isChanging() ? "change" : "answer", text });
}

// A letter or a digit, typed anywhere, starts an answer to the question on show.
function pressed(event) {
  const { key, target } = event;
  const control = event.ctrlKey || event.metaKey;
  if (key === "Enter" && event.repeat) {
    event.preventDefault(); // a key held down would answer question after question
  } else if (control && /^[yz]$/i.test(key) && !byId("typed").value) {
    event.preventDefault();
    if (event.shiftKey || /y/i.test(key)) redo();
    else undo();
  } else if (key === "Escape" && view.opened.length) {
    undo();
  } else if (!control && !event.altKey && !target.matches("input, select")) {
    const starts = /^[\p{L}\d]$/u.test(key);
    if (starts) showTab("fight");
    if (starts || (key === "Enter" && target === document.body)) byId("typed").focus();
  }
}

// `send` is the source's. It must `draw` the first screen itself.
function startView(send) {
  view.send = send;
  for (const button of document.querySelectorAll("nav [data-tab]")) {
    button.onclick = () => showTab(button.dataset.tab);
  }
  byId("undo").onclick = undo;
  byId("redo").onclick = redo;
  byId("change").onclick = () => {
    openQuestions(isChanging() ? [] : [slipQuestion(view.screen.turn, NPC, "change")]);
  };
  byId("ask").onsubmit = typed;
  // The keys are drawn afresh after each answer, which would leave the keyboard nowhere.
  byId("keys").onclick = (event) => {
    if (event.detail === 0 && event.isTrusted) byId("typed").focus();
  };
  addEventListener("keydown", (event) => view.screen && pressed(event));
  addEventListener("click", dropDoubleTap, { capture: true });
}
