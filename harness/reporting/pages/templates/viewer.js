// Steps through the example games. Names reach the page only as text.
for (const viewer of document.querySelectorAll(".viewer")) {
  const games = JSON.parse(viewer.querySelector("script").textContent);
  const choice = viewer.querySelector("select");
  const board = viewer.querySelector(".cells");
  const caption = viewer.querySelector("p");
  const cells = Array.from({ length: viewer.dataset.cells }, () => document.createElement("span"));
  board.append(...cells);
  choice.append(...games.map((game) => new Option(`${game.x} (X) v ${game.o} (O), game ${game.number}`)));
  let shown = 0;

  function show(plies) {
    const game = games[choice.selectedIndex];
    shown = Math.max(0, Math.min(plies, game.moves.length));
    const over = shown === game.moves.length;
    for (const cell of cells) cell.className = cell.textContent = "";
    game.moves.slice(0, shown).forEach((move, ply) => {
      const cell = cells[move - 1];
      cell.textContent = ply % 2 ? "O" : "X";
      cell.className = ply % 2 ? "o" : "x";
      cell.classList.toggle("last", ply === shown - 1);
      cell.classList.toggle("line", over && game.line.includes(move));
    });
    const mover = shown % 2 ? `${game.x} (X)` : `${game.o} (O)`;
    const move = `Move ${shown} of ${game.moves.length}: ${mover} plays ${game.moves[shown - 1]}`;
    caption.textContent = shown ? `${move}${over ? " and wins" : ""}.` : "The empty board.";
    board.setAttribute("aria-label", `The board after ${shown} moves`);
  }

  choice.addEventListener("change", () => show(Infinity));
  for (const button of viewer.querySelectorAll("button")) {
    button.addEventListener("click", () => show(shown + Number(button.dataset.step)));
  }
  show(Infinity);
}
