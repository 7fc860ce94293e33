// Steps through won games. Names reach the page only as text.
const MARKS = ["X", "O"];
const MOST_MOVES_AHEAD = 14;

// Isolated, so that a right-to-left name can't reverse the figures beside it.
const nameOf = (game, side) => `\u2068${game.names[side]}\u2069`;
const seated = (game, side) => `${nameOf(game, side)} (${MARKS[side]})`;
const outcomeOf = (game) =>
  `${seated(game, 1 - game.winner)} lost to ${seated(game, game.winner)}, game ${game.number}`;

function element(tag, className, textContent) {
  return Object.assign(document.createElement(tag), { className, textContent });
}

function captionOf(game, shown, labels) {
  const parts = [], over = shown === game.moves.length;
  const move = `Move ${shown} of ${game.moves.length}`, side = (shown + 1) % 2;
  const cell = labels[game.moves[shown - 1] - 1];
  if (!shown) parts.push("The empty board.");
  else if (shown <= game.opening) parts.push(`${move}: the opening puts ${MARKS[side]} at ${cell}.`);
  else {
    const ending = over && game.line.length ? " and wins" : "";
    const note = shown === game.losing ? ", the losing move" : ending;
    parts.push(`${move}: ${seated(game, side)} plays ${cell}${note}.`);
  }
  if (over && !game.line.length) parts.push(`${seated(game, 1 - game.winner)} forfeits.`);
  return parts.join(" ");
}

function drawBoard(board, game, shown, labels) {
  const cells = labels.map((label) => {
    const cell = element("div", "", "");
    cell.append(element("small", "", label));
    return cell;
  });
  const atLosingMove = shown === game.losing;
  const looksAhead = atLosingMove && game.moves.length - shown <= MOST_MOVES_AHEAD;
  game.moves.forEach((move, ply) => {
    const cell = cells[move - 1], mark = MARKS[ply % 2];
    if (ply < shown) cell.append(element("span", `mark ${mark.toLowerCase()}`, mark));
    else if (looksAhead) cell.append(element("span", `ahead ${mark.toLowerCase()}`, mark + (ply + 1)));
    cell.classList.toggle("opening", ply < Math.min(shown, game.opening));
    cell.classList.toggle("last", ply === shown - 1);
    cell.classList.toggle("losing", ply < shown && ply + 1 === game.losing);
  });
  const tint = (moves, name) => moves.forEach((move) => cells[move - 1].classList.add(name));
  if (atLosingMove || shown === game.moves.length) tint(game.line, "line");
  if (atLosingMove) tint(game.better, "better");
  board.replaceChildren(...cells);
  board.setAttribute("aria-label", `The board after ${shown} moves`);
}

function drawKey(key, board, game) {
  const meanings = {
    opening: "the opening, which neither chose",
    losing: "the losing move",
    better: game.exact ? "proven not to lose" : "no loss found",
    line: "the line that won",
  };
  key.replaceChildren();
  for (const [name, meaning] of Object.entries(meanings)) {
    if (!board.querySelector(`.${name}`)) continue;
    key.appendChild(element("span", "", meaning)).prepend(element("span", `swatch ${name}`, ""));
  }
  if (board.querySelector(".ahead")) key.append(element("span", "", "Small marks: how it went on."));
}

function listGames(choice, games) {
  const groups = new Map();
  games.forEach((game, place) => {
    const label = `Lost by ${nameOf(game, 1 - game.winner)}`;
    if (!groups.has(label)) groups.set(label, Object.assign(element("optgroup", "", ""), { label }));
    groups.get(label).append(new Option(outcomeOf(game), place));
  });
  choice.append(...groups.values());
}

for (const viewer of document.querySelectorAll(".viewer")) {
  const part = (selector) => viewer.querySelector(selector);
  const { games, labels } = JSON.parse(part("script").textContent);
  const choice = part("select");
  let game, shown;

  function show(plies) {
    shown = Math.max(0, Math.min(plies, game.moves.length));
    drawBoard(part(".board"), game, shown, labels);
    drawKey(part(".key"), part(".board"), game);
    part(".caption").textContent = captionOf(game, shown, labels);
  }

  function showChosenGame() {
    if (game === games[choice.value]) return;
    game = games[choice.value];
    part(".outcome").textContent = `${outcomeOf(game)}. ${game.verdict ?? ""}`;
    part("[data-go=losing]").hidden = !game.losing;
    show(game.losing ?? Infinity);
  }

  function go(where) {
    show({ start: 0, back: shown - 1, next: shown + 1, end: Infinity, losing: game.losing }[where]);
  }

  listGames(choice, games);
  showChosenGame();
  choice.addEventListener("change", showChosenGame);
  // After Back, a browser puts the list back as it was, late and with no change event.
  addEventListener("pageshow", () => setTimeout(showChosenGame));
  for (const button of viewer.querySelectorAll("button")) {
    button.addEventListener("click", () => go(button.dataset.go));
  }
  part(".steps").addEventListener("keydown", (event) => {
    const where = { ArrowLeft: "back", ArrowRight: "next" }[event.key];
    if (where && !event.altKey) go(where);
  });
}
