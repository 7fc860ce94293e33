// Draws a fault's position, and steps through won games.
const DATA = JSON.parse(document.getElementById("data").textContent);
const MARKS = ["X", "O"];
const PIXELS_A_LETTER = 6.5, PIXELS_FOR_A_MARK_AND_A_NAME = 40;

// Isolated, so that a right-to-left name can't reverse the figures beside it.
const nameOf = (game, side) => `\u2068${DATA.names[game.entries[side]]}\u2069`;
const seated = (game, side) => `${nameOf(game, side)} (${MARKS[side]})`;
const markOf = (side, kind = "mark") => element("span", `${kind} ${"xo"[side]}`, MARKS[side]);

// The verdict is in the loser's numbering, so only the loser's view has it.
function readGame([x, o, winner, number, opening, moves, line, losing, better, verdict], entry) {
  const game = { entries: [x, o], winner, number, opening, moves, line, isLost: [o, x][winner] === entry };
  return game.isLost ? { ...game, losing, better, verdict } : game;
}

function emptyBoard(box) {
  const { width, labels } = DATA.boards[box.dataset.board];
  box.style.setProperty("--width", width);
  return labels[box.dataset.numbering].map((title) => Object.assign(element("div", "", element("small", "", title)), { title }));
}

// A name that has no room is left out, since one too small to read is no help.
function lay(board, cells) {
  board.replaceChildren(...cells);
  const side = cells[0].offsetWidth;
  board.classList.toggle("unnamed", side < 8 + PIXELS_A_LETTER * cells.at(-1).title.length);
  board.classList.toggle("small", side < PIXELS_FOR_A_MARK_AND_A_NAME);
}

function drawKey(key, board, meanings) {
  const seen = Object.entries(meanings).filter(([name]) => board.querySelector(`.${name}`));
  key.replaceChildren(...seen.map(([name, meaning]) => element("span", "", element("span", `swatch ${name}`), meaning)));
}

function drawFault(box) {
  const cells = emptyBoard(box), signs = [...box.dataset.position.replaceAll("/", "")];
  const board = element("div", "board"), key = element("p", "key");
  const mover = MARKS[signs.filter((sign) => sign !== ".").length % 2];
  signs.forEach((sign, at) => {
    if (sign !== ".") cells[at].append(markOf(MARKS.indexOf(sign)));
    cells[at].classList.toggle("losing", cells[at].title === box.dataset.answer);
  });
  board.setAttribute("role", "img");
  board.setAttribute("aria-label", `The position ${box.dataset.position}`);
  box.append(element("div", "frame", board), key);
  lay(board, cells);
  drawKey(key, board, { losing: "its answer" });
  key.prepend(element("span", "", `It was to move, as ${mover}.`));
}

// One move before the losing one, the board shows that choice beside the better ones.
function drawGame(cells, game, shown) {
  const tint = (moves, name) => moves.forEach((move) => cells[move - 1].classList.add(name));
  game.moves.slice(0, shown).forEach((move, ply) => cells[move - 1].append(markOf(ply % 2)));
  tint(game.moves.slice(0, Math.min(shown, game.opening)), "opening");
  if (shown) tint([game.moves[shown - 1]], "last");
  if (shown >= game.losing - 1 && game.losing) tint([game.moves[game.losing - 1]], "losing");
  if (shown === game.losing - 1) {
    cells[game.moves[shown] - 1].append(markOf(shown % 2, "chosen"));
    tint(game.better, "better");
  }
  if (shown === game.moves.length) tint(game.line, "line");
  return cells;
}

function captionOf(game, shown, cells) {
  const nameAt = (ply) => cells[game.moves[ply] - 1].title, total = game.moves.length;
  if (shown === game.losing - 1) return `Before move ${shown + 1} of ${total}: ${seated(game, shown % 2)} chooses ${nameAt(shown)}, the losing move.`;
  if (!shown) return "The empty board.";
  const move = `Move ${shown} of ${total}`, side = (shown + 1) % 2;
  if (shown <= game.opening) return `${move}: the opening puts ${MARKS[side]} at ${nameAt(shown - 1)}.`;
  const note = shown === game.losing ? ", the losing move" : shown === total ? " and wins" : "";
  return `${move}: ${seated(game, side)} plays ${nameAt(shown - 1)}${note}.`;
}

// An option begins with the opponent's name, so that typing it finds the game.
function listGames(choice, games, search) {
  const titles = ["Lost by a move of its own", "Other losses", "Wins"];
  const groups = titles.map((label) => Object.assign(element("optgroup"), { label }));
  games.forEach((game, place) => {
    const side = game.isLost ? game.winner : 1 - game.winner, opponent = DATA.names[game.entries[side]];
    const text = `${opponent}\u200e: ${game.isLost ? "lost" : "won"} as ${MARKS[1 - side]}, game ${game.number}`;
    if (matches(opponent, search)) groups[game.losing ? 0 : game.isLost ? 1 : 2].append(new Option(text, place));
  });
  choice.replaceChildren(...groups.filter((group) => group.children.length));
}

function startViewer(viewer) {
  viewer.append(document.getElementById("viewer").content.cloneNode(true));
  const part = (selector) => viewer.querySelector(selector);
  const data = DATA.boards[viewer.dataset.board], choice = part("select"), search = part("input");
  const games = viewer.dataset.games.split(",").map((number) => readGame(data.games[number], Number(viewer.dataset.entry)));
  const meanings = {
    losing: "the losing move",
    better: data.exact ? "proven not to lose" : "no loss found",
    opening: "the opening, which neither chose",
    last: "the last move",
    line: "the line that won",
  };
  let game, shown;

  function show(plies) {
    shown = Math.max(0, Math.min(plies, game.moves.length));
    const cells = drawGame(emptyBoard(viewer), game, shown);
    lay(part(".board"), cells);
    part(".board").setAttribute("aria-label", `The board after ${shown} moves`);
    drawKey(part(".key"), part(".board"), meanings);
    part(".caption").textContent = captionOf(game, shown, cells);
  }

  function showChosenGame() {
    game = games[choice.value] ?? game;
    const outcome = `${seated(game, 1 - game.winner)} lost to ${seated(game, game.winner)}, game ${game.number}.`;
    part(".outcome").textContent = `${outcome} ${game.verdict ?? ""}`;
    part("[data-go=choice]").hidden = !game.losing;
    show(game.losing ? game.losing - 1 : Infinity);
  }

  const go = (where) => show({ start: 0, back: shown - 1, next: shown + 1, end: Infinity, choice: game.losing - 1 }[where]);
  const list = () => (listGames(choice, games, search), showChosenGame());
  part(".choice").hidden = games.length === 1;
  list();
  search.addEventListener("input", list);
  choice.addEventListener("change", showChosenGame);
  for (const button of viewer.querySelectorAll("button")) button.addEventListener("click", () => go(button.dataset.go));
  part(".steps").addEventListener("keydown", (event) => {
    const where = { ArrowLeft: "back", ArrowRight: "next" }[event.key];
    if (where && !event.altKey) go(where);
  });
}
