// The browser's copy of this page's fights. Each is filed under its tables' stamp, with a checksum.

const STORE = `sizeup ${location.pathname}`;
const UNKEPT = "This browser will not keep the fight, so a reload loses it. Save its log under More.";

// Sets each fight's record. Gives the stamp of the one last open, and anything to be said.
function restore(fights) {
  for (const fight of fights) fight.record = freshRecord(fight);
  let text;
  try {
    text = localStorage.getItem(STORE);
  } catch {
    return { note: UNKEPT };
  }
  if (text === null) return {};
  const damaged = "What this browser had kept was damaged, so that fight starts fresh.";
  try {
    const { open, records } = JSON.parse(text);
    let note;
    for (const [stamp, sum, kept] of records) {
      const fight = fights.find((each) => each.stamp === stamp);
      if (sum !== hashOf(`${stamp}${kept}`)) note = damaged;
      else if (fight) fight.record = JSON.parse(kept);
      else note ??= "A fight that this browser had kept is from another page, so this one starts fresh.";
    }
    return { open, note };
  } catch {
    return { note: damaged };
  }
}

// Gives a note if it fails.
function store(fights, open) {
  const begun = ({ record, byCard }) => record.entries.length > 1 || record.turn || record.byCard !== byCard;
  const records = fights
    .filter((fight) => fight === open || fight.table || begun(fight))
    .map(({ stamp, record }) => [stamp, hashOf(`${stamp}${JSON.stringify(record)}`), JSON.stringify(record)]);
  try {
    localStorage.setItem(STORE, JSON.stringify({ open: open.stamp, records }));
  } catch {
    return UNKEPT;
  }
}
