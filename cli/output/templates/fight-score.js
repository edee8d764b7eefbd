// The scoreboard: a column for each side, and a line for the clock.

function showScore() {
  const { fight, now } = view;
  const { names, limits, drops } = partOf(fight, now.at);
  const score = emptied("score");
  const columns = names.map((name) => add(add(score, "div"), "b", name).parentNode);
  const chips = [[], [], []]; // each side's, and then those of both
  for (const gauge of fight.gauges) {
    const value = reading(fight, gauge, now.at);
    const [least, most] = limits[gauge.key];
    const own = chips[gauge.owner ?? 2];
    if (wounds(gauge)) {
      if (least < most || drops[gauge.key]) showWounds(columns[gauge.owner ?? 0], gauge, value, most + 1);
    } else if (now.ending || (gauge.key === "action" && fight.phases[now.at.phase].tossed)) {
      continue;
    } else if (namesFighters(gauge)) {
      for (const side of [0, 1]) chips[side].push(standing(gauge, value, side));
    } else if (gauge.words.length) {
      own.push(value && `${gauge.owner === null ? `${gauge.noun}: ` : ""}${gauge.words[value]}`);
    } else if (gauge.range[0] === 1) {
      own.push(gauge.range[1] > 1 && `${gauge.noun} ${value} of ${gauge.range[1]}`);
    } else if (gauge.of === "board" && least < most) {
      own.push(`${gauge.noun} ${value} (goal ${most + 1})`);
    } else {
      own.push(value && `${gauge.noun} ${value}`);
    }
  }
  columns.forEach((column, side) => {
    for (const text of chips[side].filter(Boolean)) add(column, "span", text, { className: "chip" });
  });
  const clock = chips[2].filter(Boolean).join(", ");
  if (clock) add(score, "p", capital(clock));
}

// The tables keep no board after the last blow, so that is added here.
function showWounds(column, gauge, value, limit) {
  const { ending, steps } = view.now;
  const last = ending && steps.at(-1);
  const { drops } = partOf(view.fight, view.now.at);
  if (last?.moves && !drops[gauge.key]?.alone) return;
  const taken = last?.drop === gauge.key ? limit : value + (last?.dealt?.[1 - gauge.owner] ?? 0);
  add(column, "div", `${capital(gauge.noun)} ${taken}, drops at ${limit}`, { id: `score-${gauge.key}` });
  add(add(column, "div", "", { className: "meter" }), "i").style.width = `${Math.min(100, (100 * taken) / limit)}%`;
}
