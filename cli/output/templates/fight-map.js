// The card, and the map of what the NPC plays over the two main gauges.

const MOST_CELLS = 21; // on a side of the map

// The two main gauges. Where a member is down, one who still stands takes his place.
function mapAxes(fight, { limits }) {
  const varies = ({ key }) => limits[key][0] < limits[key][1];
  const mains = fight.axes.map((key) => fight.gauges.find((gauge) => gauge.key === key));
  const standIn = (main) => fight.gauges.find((g) => wounds(g) && g.owner === main.owner && varies(g) && !mains.includes(g));
  return mains.map((main) => (varies(main) ? main : (standIn(main) ?? main)));
}

// `cellAt(down, across)` gives {play, ...the cell's properties}, or nothing. Gives the cells by move.
function drawMap(figure, fight, standing, title, cellAt) {
  const { limits, moveNames } = standing;
  const [down, across] = mapAxes(fight, standing);
  const ticks = ({ key }) => {
    const [least, most] = limits[key];
    const step = Math.ceil((most - least + 1) / MOST_CELLS);
    return Array.from({ length: Math.floor((most - least) / step) + 1 }, (_, n) => least + n * step);
  };
  figure.replaceChildren();
  add(figure, "figcaption", `${title} Down: ${gaugeLabel(down, standing)}. Across: ${gaugeLabel(across, standing)}.`);
  const table = add(figure, "table", "", { className: "map" });
  const head = add(table, "tr");
  add(head, "th");
  ticks(across).forEach((tick, n, all) => add(head, "th", all.length > 12 && n % 2 ? "" : tick));
  const cells = new Map(); // by move
  for (const first of ticks(down)) {
    const row = add(table, "tr");
    add(row, "th", first);
    for (const second of ticks(across)) {
      const { play, ...properties } = cellAt(first, second) ?? {};
      const cell = add(row, "td", "", properties);
      if (!play) continue;
      const [[move]] = play.shares;
      if (!cells.has(move)) cells.set(move, []);
      cells.get(move).push({ cell, mixed: play.die });
    }
  }
  drawKey(add(figure, "ul", "", { className: "key" }), cells, (move) => moveNames[0][move]?.[0] ?? fight.moves[0][move]);
  return cells;
}

// Letters carry the meaning, so the map reads without its colours.
function drawKey(key, cells, label) {
  [...cells].sort((a, b) => b[1].length - a[1].length).forEach(([move, own], rank) => {
    const letter = String.fromCharCode(65 + (rank % 26)).repeat(1 + rank / 26);
    const colour = COLOURS[Math.min(rank, COLOURS.length - 1)];
    const entry = add(key, "li");
    add(entry, "i", letter).style.background = colour;
    entry.append(label(move));
    for (const { cell, mixed } of own) {
      cell.textContent = mixed ? letter.toLowerCase() : letter;
      cell.style.background = colour;
    }
  });
  if ([...cells.values()].flat().some(({ mixed }) => mixed)) add(key, "li", "Small letter: the likeliest move of a roll.");
}

// For each pair of readings on the map, the board of this part that is nearest in every other way.
function mapBoards(fight, at) {
  const axes = mapAxes(fight, partOf(fight, at));
  const others = fight.gauges.filter((g) => g.of === "board" && !axes.includes(g)).map((g) => fight.table(g.readings));
  const [down, across] = axes.map((gauge) => fight.table(gauge.readings));
  const boards = new Map();
  fight.table(fight.partOf).forEach((own, board, all) => {
    if (own !== all[at.board]) return;
    const key = `${down[board]} ${across[board]}`;
    const away = others.reduce((sum, each) => sum + Math.abs(each[board] - each[at.board]), 0);
    if (!(boards.get(key)?.away <= away)) boards.set(key, { board, away });
  });
  return boards;
}

function showCard({ phase, seen, play }) {
  const { fight, now } = view;
  const { byCard } = fight.record;
  const sheet = part("sheets").children[view.fights.indexOf(fight)];
  emptied("card").append(...[".lines", "footer"].map((name) => sheet.querySelector(name).cloneNode(true)));
  for (const line of part("card").querySelectorAll("li")) line.classList.toggle("now", line.value === play?.line);
  part("simpler").hidden = byCard;
  part("chart").hidden = !phase?.asks[0];
  if (!phase?.asks[0]) return;
  const blind = phase.sees === 0 && !byCard ? ", if the foe shows his best" : "";
  const against = seen === null ? blind : ` against ${fight.moves[1][seen]}`;
  const boards = mapBoards(fight, now.at);
  let borrowed = false;
  const title = `${byCard ? "The card's" : "The best"} ${phase.asks[0]}${against}, as the fight goes on.`;
  drawMap(part("chart"), fight, partOf(fight, now.at), title, (down, across) => {
    const at = { ...now.at, board: boards.get(`${down} ${across}`)?.board };
    if (at.board === undefined) return null;
    const play = playAt(fight, at, seen, byCard);
    borrowed ||= play.line && !byCard;
    return { play, className: at.board === now.at.board ? "now" : "", onclick: () => correct(at) };
  });
  part("chart").firstChild.append(" The boxed square is now; tap another to go there.", borrowed ? " Unlikely positions follow the card." : "");
}
