// Opens the page, and wires up what is always on it.

async function openFight(fight, note = "") {
  if (!fight.table) await unpack(fight, DATA.numbers[view.fights.indexOf(fight)]);
  view.fight = fight;
  ["npc", "foe"].forEach((id, side) => part(id) && (part(id).selectedIndex = fight.pair[side]));
  buildGauges();
  change({ note });
}

function startOver() {
  enter(freshStart(), { tab: "fight", note: "A fresh fight. Undo brings back the last one." });
}

function saveLog() {
  const file = new Blob([logText(view.fight, view.now)], { type: "application/json" });
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: view.fight.file });
  link.click();
  change({ note: `Go on with: sizeup track --resume ${view.fight.file}` });
}

function playBy(byCard) {
  const { record } = view.fight;
  const { moves, foe } = turnNow();
  if (record.turn && moves && foe !== null) record.turn.own = moves[0]; // the slips are already on the table
  record.byCard = byCard;
  change();
}

// A letter or a digit, typed anywhere, starts an answer to the question on show. Enter gives it.
function pressed(event) {
  const typing = event.target === part("typed");
  const modified = event.ctrlKey || event.metaKey;
  if ((modified && /^z$/i.test(event.key) && !event.shiftKey && !part("typed").value) || (event.key === "Escape" && (view.choosing || view.prefix))) {
    event.preventDefault();
    undo();
  } else if (!typing && !modified && !event.altKey && event.target.tagName !== "SELECT") {
    const starts = /^[\p{L}\d]$/u.test(event.key);
    if (starts && view.tab !== "fight" && !view.draft) change({ tab: "fight" });
    if (starts || (event.key === "Enter" && event.target === document.body)) part("typed").focus();
  }
}

function wire() {
  for (const button of document.querySelectorAll("nav [data-tab]")) {
    const note = () => (view.draft ? "That correction was not settled, so it was not made." : "");
    button.onclick = () => change({ tab: button.dataset.tab, note: note() });
  }
  const picked = (fight) => fight.pair.every((place, side) => place === part(["npc", "foe"][side]).selectedIndex);
  for (const list of document.querySelectorAll("header select")) list.onchange = () => openFight(view.fights.find(picked));
  const taps = { undo, save: saveLog, restart: startOver, print: () => print() };
  for (const [id, onclick] of Object.entries(taps)) part(id).onclick = onclick;
  part("other").onclick = () => change({ tab: "fight", choosing: !view.choosing });
  part("by-best").onclick = () => playBy(false);
  part("by-card").onclick = () => playBy(true);
  part("ask").onsubmit = (event) => {
    event.preventDefault();
    const text = part("typed").value.trim();
    part("typed").value = "";
    const mistake = text.toLowerCase() === "undo" ? undo() : view.typed(text);
    if (mistake) change({ note: mistake, choosing: view.choosing });
  };
  // The keys are drawn afresh after each tap, which would leave the keyboard nowhere.
  part("keys").onclick = (event) => event.detail === 0 && (part("roll") ?? part("keys").querySelector("button"))?.focus();
  addEventListener("keydown", pressed);
  // The page is open twice, and the other copy has moved on.
  addEventListener("storage", (event) => {
    if (event.key !== STORE) return;
    restore(view.fights);
    Object.assign(view, { draft: null, now: replay(view.fight, view.fight.record.entries) });
    show();
  });
}

async function main() {
  view.fights = JSON.parse(new TextDecoder().decode(await inflated(DATA.fights)));
  view.fights.forEach((fight, n) => fitSheet(part("sheets").children[n], fight));
  const { open, note } = restore(view.fights);
  wire();
  await openFight(view.fights.find(({ stamp }) => stamp === open) ?? view.fights[0], note);
  document.body.className = "running";
}

main();
