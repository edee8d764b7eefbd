// The source of screens in the offline file: it takes entries, and keeps the fights.
//
// A fight is kept as its `record`: the entries made, and how many of them are `done` and not undone.

const STORE = `sizeup ${location.pathname}`;
const UNKEPT = "This browser will not keep the fight through a reload. Save its log under More.";
const DAMAGED = "What this browser had kept was damaged, so the fight starts fresh.";
const FOREIGN = "A fight that this browser had kept is from another page, so it starts fresh.";
const TOO_LARGE =
  "This fight is more than one file can hold, so run it by its card. To follow it by taps," +
  " run sizeup serve NPC FOE --lan on a computer.";

const page = {
  // Each gains its `record`, and once it is opened its tables and `moments`. One that was too large
  // to pack has only its card.
  fights: FIGHTS.map((fight) => fight ?? {}),
  open: null,
  stored: null, // the text in the browser's store, as this tab last knew it
  version: 0,
};

const momentNow = () => page.open.moments?.[page.open.record.done - 1];
const freshStart = () => ({ kind: "restart", seed: Math.floor(Math.random() * 1e9) });

function show(note, offers) {
  const [fight, moment] = [page.open, momentNow()];
  const cardAlone = { clock: "", fighters: [], splits: [], story: [], note: TOO_LARGE };
  const screen = moment ? screenOf(fight, moment) : cardAlone;
  if (!moment) view.tab = "card";
  drawCard(fight, page.fights.indexOf(fight), moment, screen.turn);
  const { done, entries } = fight.record ?? {};
  const buttons = { can_undo: done > 1, can_redo: done < entries?.length };
  draw({ version: ++page.version, odds: "", note, offers, ...buttons, ...screen });
}

// Downloads the log that `sizeup track --resume` opens.
function saveLog() {
  const { rules, log, file } = page.open;
  const moment = momentNow();
  const pending = pendingAnswers(rules, moment);
  const whole = { ...log, seed: `${moment.seed}`, turns: moment.log };
  if (pending.length) whole.pending = pending;
  const blob = new Blob([JSON.stringify(whole, null, 2)], { type: "application/json" });
  const link = { href: URL.createObjectURL(blob), download: file };
  Object.assign(document.createElement("a"), link).click();
  return `Go on with: sizeup track --resume ${file}`;
}

// The browser's store holds a checksum, and then each record with the stamp of its fight's tables.

function storedText() {
  try {
    return localStorage.getItem(STORE);
  } catch {
    return null; // `store` will fail too, and say so
  }
}

// Gives a note if it fails.
function store() {
  const records = page.fights.map(({ stamp, record }) => record && { stamp, record });
  const text = JSON.stringify({ open: page.fights.indexOf(page.open), records });
  try {
    localStorage.setItem(STORE, `${hashOf(text)} ${text}`);
    page.stored = storedText();
  } catch {
    return UNKEPT;
  }
}

// Sets each fight's record from the store. Gives the fight last `open`, and any `note`.
function restore() {
  for (const fight of page.fights) Object.assign(fight, { record: null, moments: null });
  page.stored = storedText();
  if (page.stored === null) return {};
  const text = page.stored.slice(page.stored.indexOf(" ") + 1);
  if (page.stored !== `${hashOf(text)} ${text}`) return { note: DAMAGED };
  const { open, records } = JSON.parse(text);
  let note;
  records.forEach((kept, place) => {
    if (!kept) return;
    if (kept.stamp === page.fights[place]?.stamp) page.fights[place].record = kept.record;
    else note = FOREIGN;
  });
  return { open: page.fights[open], note };
}

// Entries

function replay(fight) {
  fight.record ??= { entries: [freshStart()], done: 1 };
  let moment = { byCard: fight.byCard };
  fight.moments ??= fight.record.entries.map((entry) => (moment = after(fight, moment, entry)));
}

// Unpacks a fight, and plays its record again. Gives a note if that cannot be done.
async function openFight(fight) {
  if (fight.packed && !fight.rules) {
    [fight.rules, fight.best] = await Promise.all(fight.packed.map(unpack));
  }
  page.open = fight;
  if (byId("foe")) {
    const place = page.fights.indexOf(fight);
    byId("npc").selectedIndex = Math.floor(place / byId("foe").length);
    byId("foe").selectedIndex = place % byId("foe").length;
  }
  try {
    if (fight.packed) replay(fight);
  } catch {
    fight.record = null; // another version of this page made it
    replay(fight);
    return FOREIGN;
  }
}

// Adds an entry to the open fight, in place of any that were undone. Gives what to say of it.
function addEntry(entry) {
  const [fight, before] = [page.open, momentNow()];
  const later = after(fight, before, entry);
  const { entries, done } = fight.record;
  fight.moments = [...fight.moments.slice(0, done), later];
  fight.record = { entries: [...entries.slice(0, done), entry], done: done + 1 };
  if (entry.kind === "restart") return "A fresh fight. Undo brings back the last one.";
  if (before.ending && !later.ending) return "The fight goes on, with every other wound kept.";
  if (["answer", "change"].includes(entry.kind) || later.ending) return "";
  const [was, now] = [before, later].map((moment) => pendingAnswers(fight.rules, moment).length);
  return now < was
    ? "That changes this turn, so enter it again from here. Undo takes it back."
    : "";
}

// Does what an entry asks. Gives a `note`, or the `offers` among which the GM must pick.
async function obey(entry) {
  const { record, rules } = page.open;
  if (entry.kind === "open") return { note: await openFight(page.fights[entry.fight]) };
  if (!rules) return {};
  switch (entry.kind) {
    case "undo":
    case "redo":
      record.done += entry.kind === "redo" ? 1 : -1;
      return {};
    case "save":
      return { note: saveLog() };
    case "restart":
      view.tab = "fight";
      return { note: addEntry(freshStart()) };
    case "set": {
      const offers = waysToSet(rules, momentNow(), entry);
      if (!offers.length) throw new Refusal(NO_SUCH_POSITION);
      return offers[0].exact ? { note: addEntry(offers[0].entry) } : { offers };
    }
    default:
      return { note: addEntry(entry) };
  }
}

async function sendToTables(entry) {
  if (storedText() !== page.stored) return catchUp("Another tab had moved the fight on.");
  try {
    const { note, offers } = await obey(entry);
    const trouble = store();
    show(note || trouble || "", offers);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    draw({ ...view.screen, note: error.message });
  }
}

// Takes up what the store holds, as the page opens or when another tab has changed it.
async function catchUp(news = "") {
  const first = !page.open;
  const { open, note } = restore();
  const unplayable = await openFight(page.open ?? open ?? page.fights[0]);
  const trouble = first && store(); // two tabs that both stored would never stop
  show(note || unplayable || trouble || news);
}

startView(sendToTables);
for (const list of document.querySelectorAll("#table header select")) {
  list.onchange = () => {
    const fight = byId("npc").selectedIndex * byId("foe").length + byId("foe").selectedIndex;
    enter({ kind: "open", fight });
  };
}
byId("by-best").onclick = () => enter({ kind: "follow", card: false });
byId("by-card").onclick = () => enter({ kind: "follow", card: true });
byId("save").onclick = () => enter({ kind: "save" });
byId("restart").onclick = () => enter({ kind: "restart" });
byId("print").onclick = () => print();
addEventListener("storage", (event) => event.key === STORE && catchUp());
catchUp();
