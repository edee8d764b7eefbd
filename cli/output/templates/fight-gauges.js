// Corrections. A gauge changes alone; if no position has it so, the GM picks what else gives way.

function setGauge(gauge, value) {
  const { fight, now } = view;
  const { limits, drops } = partOf(fight, now.at);
  if (drops[gauge.key] && value > limits[gauge.key][1]) return drop(gauge, drops[gauge.key], value - 1);
  const wanted = { ...(view.draft?.wanted ?? readings(fight, now.at)), [gauge.key]: value };
  const offers = nearest(fight, wanted, gauge.key);
  if (offers[0].moved.length) change({ draft: { wanted, offers } });
  else correct(offers[0].at, gauge);
}

// He falls as he would from his last point of damage. That ends the fight, or the others go on.
function drop(gauge, { ending, from, boards, phases }, last) {
  const { fight, now } = view;
  if (ending) return now.ending ? change() : enter({ drop: gauge.key });
  const starts = [...fight.table(from)];
  const [{ place }] = closest(fight, "board", starts, { ...readings(fight, now.at), [gauge.key]: last });
  const n = starts.indexOf(place);
  correct({ board: fight.table(boards)[n], phase: fight.table(phases)[n] }, gauge);
}

// The note owns up to whatever changes besides the gauge that was `set`.
function correct(at, set) {
  const { fight, now } = view;
  if (!now.ending && at.board === now.at.board && at.phase === now.at.phase) return change();
  const others = changes(fight, now.at, at).filter(({ gauge }) => gauge !== set);
  const notes = [
    now.ending && "The fight goes on from just before its end.",
    ...others.map(({ text }) => `${text}.`),
    fight.record.turn && "This turn starts again.",
    others.length && "Undo takes it back.",
  ];
  enter({ at }, { note: notes.filter(Boolean).join(" ") });
}

// Built once for a fight, so that a control keeps the keyboard's focus.
function buildGauges() {
  const gauges = emptied("gauges");
  const order = (gauge) => [gauge.owner === null, gauge.of !== "board", gauge.noun, gauge.owner].join();
  for (const gauge of [...view.fight.gauges].sort((a, b) => order(a).localeCompare(order(b)))) {
    if (gauge.range[0] === gauge.range[1] && !wounds(gauge)) continue;
    const box = add(gauges, "div");
    const label = add(box, "label", "", { htmlFor: `gauge-${gauge.key}` });
    const row = add(box, "div", "", { className: "row" });
    const stepper = (text, step) =>
      add(row, "button", text, { hidden: gauge.words.length > 0, onclick: () => setGauge(gauge, Number(list.value) + step) });
    const less = stepper("\u2212", -1);
    const list = add(row, "select", "", { id: `gauge-${gauge.key}`, onchange: () => setGauge(gauge, Number(list.value)) });
    gauge.controls = { label, less, list, more: stepper("+", 1) };
  }
}

function showGauges() {
  const { fight, now, draft } = view;
  const { names, limits, drops } = partOf(fight, now.at);
  const values = draft?.wanted ?? readings(fight, now.at);
  const dropped = now.steps.at(-1)?.drop;
  for (const gauge of fight.gauges.filter((each) => each.controls)) {
    const { label, less, list, more } = gauge.controls;
    const [least, most] = wounds(gauge) ? [0, limits[gauge.key][1]] : gauge.range;
    label.parentNode.hidden = !most && !drops[gauge.key]; // a member whom this wave does not have
    const value = dropped === gauge.key && !draft ? most + 1 : values[gauge.key];
    label.textContent = gaugeLabel(gauge, partOf(fight, now.at));
    list.replaceChildren();
    for (let n = least; n <= most; n++) add(list, "option", readingWord(gauge, n, names), { value: n });
    if (drops[gauge.key]) add(list, "option", `${most + 1}: down`, { value: most + 1 });
    list.value = value;
    Object.assign(less, { ariaLabel: `${label.textContent}: less`, disabled: list.selectedIndex <= 0 });
    Object.assign(more, { ariaLabel: `${label.textContent}: more`, disabled: list.selectedIndex === list.length - 1 });
  }
  part("before").hidden = !now.ending;
  part("clash").hidden = !draft;
  const offers = emptied("offers");
  for (const { at, moved } of draft?.offers ?? []) {
    const then = partOf(fight, at);
    const words = moved.map((gauge) => `${gaugeLabel(gauge, then)}: ${readingWord(gauge, reading(fight, gauge, at), then.names)}`);
    add(offers, "button", words.join("; "), { onclick: () => correct(at) });
  }
}
