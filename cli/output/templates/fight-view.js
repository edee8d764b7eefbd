// What the page is showing, and the one way to change it. Names reach it as text, never as markup.

const view = {
  fights: [],
  fight: null, // the one that is open
  now: null, // where it stands: see `replay`
  tab: "fight",
  note: "",
  draft: null, // gauges as set by hand, while no position has them all
  choosing: false, // whether the GM is picking the NPC's move himself
  prefix: "", // of the slips on offer, where there are too many to show at once
  typed: () => {}, // takes what is typed in answer to the question on show
};
const part = (id) => document.getElementById(id);

function add(parent, tag, text = "", properties = {}) {
  const child = Object.assign(document.createElement(tag), { textContent: text }, properties);
  return parent.appendChild(child);
}

function emptied(id) {
  part(id).replaceChildren();
  return part(id);
}

// A browser would break "11-42" after its hyphen.
function keepRangesWhole(element) {
  for (const node of [...element.childNodes]) {
    if (node.nodeType !== Node.TEXT_NODE) keepRangesWhole(node);
    else node.replaceWith(...node.data.split(/(\d+-\d+)/).map((text, n) => (n % 2 ? add(element, "data", text) : text)));
  }
}

function change(changes = {}) {
  Object.assign(view, { note: "", draft: null, choosing: false, prefix: "" }, changes);
  view.now = replay(view.fight, view.fight.record.entries);
  view.note = store(view.fights, view.fight) ?? view.note;
  show();
}

function enter(entry, changes) {
  view.fight.record.entries.push(entry);
  view.fight.record.turn = null;
  change(changes);
}

// As in `track`: this turn so far, or else the last entry.
function undo() {
  const { record } = view.fight;
  if (view.draft || view.choosing || view.prefix) return change();
  if (!record.turn && record.entries.length < 2) return;
  const last = record.turn ? null : record.entries.pop();
  record.turn = null;
  const what = !last ? "this turn so far" : last.moves ? "the last turn" : "seed" in last ? "the fresh start" : "a correction";
  change({ note: `Took back ${what}.` });
}

function show() {
  const { fight, tab } = view;
  part("note").textContent = view.note;
  for (const button of document.querySelectorAll("nav [data-tab]")) {
    button.ariaPressed = button.dataset.tab === tab;
    part(`${button.dataset.tab}-tab`).hidden = button.dataset.tab !== tab;
  }
  const begun = fight.record.turn || fight.record.entries.length > 1;
  part("undo").disabled = !(begun || view.draft || view.choosing || view.prefix);
  part("by-best").ariaPressed = !fight.record.byCard;
  part("by-card").ariaPressed = fight.record.byCard;
  const turn = turnNow();
  showScore();
  showAnswer(turn);
  showQuestion(turn);
  showStory(turn);
  showGauges();
  if (tab === "card") showCard(turn);
}
