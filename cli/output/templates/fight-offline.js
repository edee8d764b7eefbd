// The source of screens in the offline file: it takes entries, and keeps the fights.
//
// A fight is kept as its `record`: the entries made, and how many of them are `done` and not undone.

const STORE = `sizeup ${location.pathname}`;

const page = {
  // Each gains its `record`, and once it is opened its tables and `moments`. One that was too large
  // to pack has only its card.
  fights: DATA.fights.map((fight) => fight ?? {}),
  open: null,
  stored: null, // the text in the browser's store, as this tab last knew it
  version: 0,
};

const momentNow = () => page.open.moments[page.open.record.done - 1];

function show(note, offers = []) {
  const { packed, record } = page.open;
  const sheet = page.fights.indexOf(page.open);
  draw({
    ...(packed ? screenOf(page.open, momentNow(), sheet) : cardAlone(sheet)),
    version: `${++page.version}`,
    odds: "",
    note,
    offers,
    can_undo: packed && record.done > 1,
    can_redo: packed && record.done < record.entries.length,
  });
}

// The log that `sizeup track --resume` opens

function saveLog() {
  const { log, file } = page.open;
  const moment = momentNow();
  const pending = pendingAnswers(page.open, moment);
  const whole = {
    ...log,
    seed: `${moment.seed}`,
    turns: moment.log,
    ...(pending.length ? { pending } : {}),
  };
  const laidOut = (value) =>
    Array.isArray(value) && value.length
      ? `[\n${value.map((item) => `    ${JSON.stringify(item)}`).join(",\n")}\n  ]`
      : JSON.stringify(value);
  const lines = Object.entries(whole).map(([key, value]) => `  "${key}": ${laidOut(value)}`);
  const blob = new Blob([`{\n${lines.join(",\n")}\n}\n`], { type: "application/json" });
  Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(blob),
    download: file,
  }).click();
  return `Go on with: sizeup track --resume ${file}`;
}

// The browser's store. Each fight is filed under the stamp of its tables, with a checksum.

const UNKEPT =
  "This browser will not keep the fight, so a reload loses it. Save its log under More.";
const DAMAGED = "What this browser had kept was damaged, so that fight starts fresh.";
const FOREIGN =
  "A fight that this browser had kept is from another page, so this one starts fresh.";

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
  if (fight.packed && !fight.rules)
    [fight.rules, fight.best, fight.card] = await Promise.all(fight.packed.map(unpack));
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
function addEntry(entry) {
  const fight = page.open;
  const before = momentNow();
  const later = after(fight, before, entry);
  const { entries, done } = fight.record;
  fight.moments = [...fight.moments.slice(0, done), later];
  fight.record = { entries: [...entries.slice(0, done), entry], done: done + 1 };
  if (entry.kind === "restart") return "A fresh fight. Undo brings back the last one.";
  if (before.ending && !later.ending)
    return "The fight goes on from its last turn, with every wound kept.";
  if (["answer", "change"].includes(entry.kind) || later.ending) return "";
  if (later.slips.flat().length < before.slips.flat().length)
    return "This turn starts again. Undo takes it back.";
  return later.rolls.length < before.rolls.length
    ? "This turn's rolls start again. Undo takes it back."
    : "";
}

// Does what an entry asks. Gives a `note`, or the `offers` among which the GM must pick.
async function obey(entry) {
  const { record, rules } = page.open;
  if (!rules && entry.kind !== "open") return {};
  switch (entry.kind) {
    case "undo":
      record.done--;
      return {};
    case "redo":
      record.done++;
      return {};
    case "open":
      return { note: await openFight(page.fights[entry.fight]) };
    case "save":
      return { note: saveLog() };
    case "restart":
      view.tab = "fight";
      return { note: addEntry(freshStart()) };
    case "set": {
      const offers = waysToSet(rules, momentNow(), entry);
      if (!offers.length) throw new Refusal(NO_SUCH_POSITION);
      return offers[0].label ? { offers } : { note: addEntry(offers[0].entry) };
    }
    default:
      return { note: addEntry(entry) };
  }
}

async function sendToTables(entry) {
  if (storedText() !== page.stored)
    return catchUp("Another tab had moved the fight on. This is where it stands.");
  try {
    const { note = "", offers } = await obey(entry);
    const trouble = store();
    show(note || (trouble ?? ""), offers);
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
  show(restored.note ?? damaged ?? trouble ?? news);
}

startView(sendToTables);
for (const list of document.querySelectorAll("#table header select")) {
  list.onchange = () =>
    enter({
      kind: "open",
      fight: part("npc").selectedIndex * part("foe").length + part("foe").selectedIndex,
    });
}
part("by-best").onclick = () => enter({ kind: "follow", card: false });
part("by-card").onclick = () => enter({ kind: "follow", card: true });
part("save").onclick = () => enter({ kind: "save" });
part("restart").onclick = () => enter({ kind: "restart" });
part("print").onclick = () => print();
addEventListener("storage", (event) => event.key === STORE && catchUp());
catchUp();
