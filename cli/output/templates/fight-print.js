// Fits each card to its 6 by 4 inches: the largest type first, and never under 7 pt.

function fitSheet(sheet, fight) {
  const { gauges, asks } = fight.opening;
  const standing = fight.parts[fight.opening.part];
  const [down, across] = mapAxes(fight, standing).map(({ key }) => key);
  keepRangesWhole(sheet);
  const partial = fight.lines.some(({ when, replies }) => replies.length || when.some(([key]) => key !== down && key !== across));
  const title = `The card's ${asks}${partial ? ", with all else as at the start" : ""}.`;
  const cells = drawMap(sheet.querySelector("figure"), fight, standing, title, (first, second) => ({
    play: byCard(fight, { ...gauges, [down]: first, [across]: second }, asks, null),
  }));
  const layouts = [
    ...(cells.size > 1 ? [10, 9, 8, 7].map((points) => ["with-map", points]) : []),
    ...[13, 11, 10, 9, 8].map((points) => ["plain", points]),
    ["two-columns", 8],
    ["two-columns", 7],
    ["crowded", 7],
  ];
  const fits = layouts.some(([layout, points]) => {
    sheet.dataset.layout = layout;
    sheet.style.fontSize = `${points}pt`;
    return sheet.offsetHeight <= 4 * 96;
  });
  if (!fits) sheet.dataset.layout = "two-columns"; // it takes a second sheet, and loses no line
}
