// Asks for a move. Where there are too many for one screen, it takes them a piece at a time.

const MOST_SLIPS = 28;

function askMove(side, phase, take) {
  const { fight, now, prefix } = view;
  const slips = options(fight, now.at, side).map((move) => ({
    move,
    text: fight.moves[side][move],
    name: moveName(fight, now.at, side, move),
  }));
  const who = partOf(fight, now.at).names[side];
  ask(`${who}'s ${phase.asks[side]}?`, "", (text) => {
    const found = typedSlips(slips, text);
    if (found.length === 1) return take(found[0].move);
    const some = found.slice(0, 4).map((slip) => slip.text).join(", ");
    if (!text) return `Type the ${phase.asks[side]} that ${who} has picked.`;
    return found.length ? `"${text}" could be ${some}${found.length > 4 ? " or more" : ""}.` : `${who} cannot play "${text}" now.`;
  });
  const keys = add(part("keys"), "div", "", { className: "slips" });
  const offered = slips.filter(({ text }) => text.startsWith(prefix));
  const groups = offered.length > MOST_SLIPS ? grouped(offered, prefix) : new Map();
  const folded = new Set([...groups.values()].flat());
  const narrow = (start) => change({ prefix: start, choosing: view.choosing });
  for (const start of groups.keys()) {
    add(keys, "button", `${start}\u2026`, { value: start, className: "group", onclick: () => narrow(start) });
  }
  for (const slip of offered.filter((each) => !folded.has(each) || (each.name && !prefix))) {
    const key = add(keys, "button", "", { value: slip.text, onclick: () => take(slip.move) });
    add(key, "b", slip.text);
    if (slip.name) add(key, "small", ` ${slip.name}`);
  }
  if (prefix) add(keys, "button", "Back", { className: "group", onclick: () => narrow("") });
}

// Slips by how they go on from a prefix, as far as the next "/", "+" or ";".
function grouped(slips, prefix) {
  const groups = new Map();
  for (const slip of slips) {
    const [piece] = slip.text.slice(prefix.length).match(/^.+?[/+;]/) ?? [];
    if (piece) groups.set(prefix + piece, [...(groups.get(prefix + piece) ?? []), slip]);
  }
  const several = [...groups].filter(([, own]) => own.length > 1);
  return new Map(several.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true })));
}

// "4/2", "4 2", or enough of a name to tell it from the others.
function typedSlips(slips, typed) {
  const bare = (text) => text.toLowerCase().replace(/[\s/+;,-]+/g, " ").trim();
  const wanted = bare(typed);
  const exact = slips.filter(({ text, name }) => [text, name, `${text} ${name}`].map(bare).includes(wanted));
  if (!wanted || exact.length) return wanted ? exact : [];
  return slips.filter(({ text, name }) => /^\D/.test(wanted) && ` ${bare(`${text} ${name}`)}`.includes(` ${wanted}`));
}
