// Moves, gauges, rolls and turns, in the words of the table.

const STANDINGS = { "who sees": "has the look", attacker: "attacks", "round led by": "leads" };
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const signed = (number) => `${number > 0 ? "+" : ""}${number}`.replace("-", "\u2212");
const span = (low, high) => (low === high ? `${low}` : `${low}\u2013${high}`);

const moveName = (fight, at, side, move) => partOf(fight, at).moveNames[side][move]?.[1] ?? "";
const moveLabel = (fight, at, side, move) => partOf(fight, at).moveNames[side][move]?.[0] ?? fight.moves[side][move];

// On a side of several, a gauge is a member's ("#2 damage") or else the whole side's.
function gaugeLabel({ owner, noun }, { names, members }) {
  if (owner === null) return capital(noun);
  const [, number, own] = noun.match(/^#(\d+) (.*)/) ?? [];
  if (members[owner][number]) return `${members[owner][number]}'s ${own}`;
  const whole = number || noun === "wave" || Object.keys(members[owner]).length > 1;
  return `${whole ? ["NPC", "Foe"][owner] : names[owner]}'s ${noun}`;
}

const wounds = (gauge) => gauge.of === "board" && /damage|HT lost/.test(gauge.noun);

// A gauge such as "prone" names fighters, where one such as a condition has words of its own.
const namesFighters = (gauge) => gauge.words.includes("you");

function readingWord(gauge, value, names) {
  const word = gauge.words[value] ?? `${value}`;
  return namesFighters(gauge) ? ({ you: names[0], foe: names[1] }[word] ?? word) : word;
}

// What a gauge that names fighters says of one of them: "has the look", or nothing.
function standing(gauge, value, side) {
  return [["you", "foe"][side], "both"].includes(gauge.words[value]) ? (STANDINGS[gauge.noun] ?? gauge.noun) : "";
}

const succeeds = ({ succeeds: [low, high] }, total) => low <= total && total <= high;
const verdicts = (roll) => (roll.purpose === "to hit" ? ["Hit", "Miss"] : ["Success", "Failure"]);
const roller = (roll, names) => roll.who || names[roll.side];

// "modifier +2, needs 15 or less"
function terms(roll, verb = "needs") {
  const modifier = roll.modifier === null ? "" : `modifier ${signed(roll.modifier)}`;
  const sure = roll.succeeds && (succeeds(roll, roll.dice) ? "cannot fail" : "cannot succeed");
  return [modifier, roll.needs ? `${verb} ${roll.needs}` : sure].filter(Boolean).join(", ");
}

function rollStory({ roll, low, high }, names) {
  const figures = [terms(roll, "needed"), low === high && `rolled ${low}`].filter(Boolean).join(", ");
  const verdict = roll.succeeds ? ` \u2192 ${verdicts(roll)[succeeds(roll, low) ? 0 : 1].toLowerCase()}` : "";
  return figures && `${roller(roll, names)}, ${roll.purpose}: ${figures}${verdict}.`;
}

function changes(fight, from, to) {
  const { names } = partOf(fight, to);
  return fight.gauges.flatMap((gauge) => {
    const [was, now] = [from, to].map((at) => reading(fight, gauge, at));
    if (was === now) return [];
    const [old, word] = [was, now].map((value) => readingWord(gauge, value, names));
    const sum = wounds(gauge) && now > was ? `+ ${now - was} =` : "\u2192";
    return { gauge, text: `${gaugeLabel(gauge, partOf(fight, to))}: ${old} ${sum} ${word}` };
  });
}

function endingWords({ result, how }, fight) {
  const headline = result === "draw" ? "A draw" : `${fight.names[result === "win" ? 0 : 1]} wins`;
  return [headline, how && `${capital(how)}.`];
}

// A heading, and then the arithmetic.
function stepStory(fight, step) {
  const { names } = partOf(fight, step.from);
  const end = step.ending ? [endingWords(step.ending, fight).filter(Boolean).join(". ")] : [];
  if (step.drop) return ["Corrected", ...end];
  const changed = step.at ? changes(fight, step.from, step.at) : [];
  if (!step.moves) return ["Corrected", changed.map(({ text }) => `${text}.`).join(" ") || "The fight goes on."];
  const { asks, tossed } = fight.phases[step.from.phase];
  if (tossed) return ["The coin", `${tossWords(fight, step.at)}.`];
  const acting = [0, 1].filter((side) => asks[side] || step.made[0]?.roll.side === side);
  const dealt = [0, 1].filter((side) => step.dealt?.[side]).map((side) => `Dealt by ${names[side]}: ${step.dealt[side]}.`);
  const others = step.at && partOf(fight, step.at) !== partOf(fight, step.from);
  const own = others ? [] : changed.filter(({ gauge }) => gauge.owner !== null || gauge.key === "tally" || (namesFighters(gauge) && !STANDINGS[gauge.noun]));
  return [
    acting.map((side) => `${names[side]}: ${moveLabel(fight, step.from, side, step.moves[side])}`).join(" \u00b7 "),
    ...step.made.map((made) => rollStory(made, names)),
    own.some(({ gauge }) => wounds(gauge)) ? "" : dealt.join(" "),
    ...own.map(({ text }) => `${text}.`),
    others ? `A fighter is down. Now it is ${partOf(fight, step.at).names.join(" against ")}.` : "",
    ...end,
  ].filter((line) => line.trim());
}

// "Anvil leads", once a coin has fallen.
function tossWords(fight, at) {
  const gauge = fight.gauges.find(({ key }) => key === "leader");
  const side = [0, 1].find((side) => gauge && standing(gauge, reading(fight, gauge, at), side));
  return side === undefined ? "Play on" : `${partOf(fight, at).names[side]} leads`;
}

function throwWords({ play, shown, move, lapse }, label) {
  const die = play.die === "d6" ? "a d6" : "a d66 (two d6s, as tens and ones)";
  const ranges = play.shares.map(([each], n) => `${label(each)} on ${play.on[n]}`).join(", ");
  return `Rolled ${shown} on ${die}: ${lapse ? `${move === undefined ? "no" : "a"} lapse (${ranges})` : ranges}.`;
}
