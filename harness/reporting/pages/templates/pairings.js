// The tables of pairings, which would make a large field's page too heavy as HTML.
const VERDICTS = ["could be luck", "better", "worse", "too few different games"];
const LOOKS = { better: "helps", worse: "hurts" };
const addressOf = (name) => `#entry=${encodeURIComponent(name)}`;
const figure = (share) => (100 * share).toFixed(1);

// For each entry's number: its results by opponent's number.
function resultsOn(board) {
  if (board.results) return board.results;
  board.results = DATA.names.map(() => new Map());
  const add = (own, other, counts, low, high, verdict) => {
    const score = (counts[0] + counts[1] / 2) / (counts[0] + counts[1] + counts[2]);
    board.results[own].set(other, { counts, score, low: low / 1000, high: high / 1000, verdict: VERDICTS[verdict] });
  };
  for (const [a, b, wins, draws, losses, low, high, verdict] of board.pairings) {
    add(a, b, [wins, draws, losses], low, high, verdict);
    add(b, a, [losses, draws, wins], 1000 - high, 1000 - low, [0, 2, 1, 3][verdict]);
  }
  return board.results;
}

// A link, where the page has a view of that entry.
function nameOfEntry(number) {
  const name = element("bdi", "", DATA.names[number]);
  if (!document.getElementById(`entry${number}`)) return name;
  return Object.assign(element("a", "", name), { href: addressOf(DATA.names[number]) });
}

function drawOpponents(box) {
  const results = [...resultsOn(DATA.boards[box.dataset.board])[box.dataset.entry]];
  const rows = results.sort(([a, first], [b, second]) => first.score - second.score || a - b).map(([other, met]) => {
    const bar = met.counts.map((games) => Object.assign(element("i"), { style: `flex:${games}` }));
    return element("tr", "",
      element("th", "text", nameOfEntry(other)),
      ...met.counts.map((games) => element("td", "", games.toLocaleString("en"))),
      element("td", "", `${figure(met.score)}%`),
      element("td", "roomy", `[${figure(met.low)}, ${figure(met.high)}]`),
      element("td", "roomy", element("div", "bar", ...bar)),
      element("td", `text roomy ${LOOKS[met.verdict] ?? ""}`, met.verdict));
  });
  const columns = { Against: "text", Wins: "", Draws: "", Losses: "", Score: "", Interval: "roomy", "": "roomy", Verdict: "text roomy" };
  const head = element("tr", "", ...Object.entries(columns).map(([text, kind]) => element("th", kind, text)));
  box.append(element("div", "scroll", element("table", "", element("thead", "", head), element("tbody", "", ...rows))));
  enhanceTables(box);
}

function scoreCell(met) {
  if (!met) return element("td");
  const cell = element("td", ["better", "worse"].includes(met.verdict) ? "sure" : "", figure(met.score));
  cell.style.background = `color-mix(in srgb, var(${met.score > .5 ? "--win" : "--loss"}) ${110 * Math.abs(met.score - .5)}%, var(--paper))`;
  return cell;
}

// A click on a column's name fades all but that entry's row and column.
function drawCrossTable(table) {
  const results = resultsOn(DATA.boards[table.dataset.board]), order = JSON.parse(table.dataset.order);
  const headings = order.map((entry, at) => element("th", "", element("span", "", element("bdi", "", DATA.names[entry])), at + 1));
  const rows = order.map((entry, at) => element("tr", "",
    element("th", "text", `${at + 1}.\u00a0`, nameOfEntry(entry)),
    ...order.map((other) => scoreCell(results[entry].get(other)))));
  table.append(element("thead", "", element("tr", "", element("th"), ...headings)), element("tbody", "", ...rows));
  let picked = 0;
  for (const heading of headings) heading.addEventListener("click", () => {
    picked = heading.cellIndex === picked ? 0 : heading.cellIndex;
    for (const cell of table.querySelectorAll(".picked")) cell.classList.remove("picked");
    table.classList.toggle("picking", picked > 0);
    if (!picked) return;
    for (const cell of [heading, ...rows[picked - 1].cells, ...rows.map((row) => row.cells[picked])]) cell.classList.add("picked");
  });
}
