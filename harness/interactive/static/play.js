// Comforts only: the server does the playing, and a game works without this file.
"use strict";

const all = (selector) => [...document.querySelectorAll(selector)];

// A change of view replaces the history's entry, so that Back always takes back a move.
for (const link of all("a[data-in-place]")) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    location.replace(link.href);
  });
}

function enhanceSetup(form) {
  const { opponent, width, height, k } = form.elements;
  const update = () => {
    for (const options of all("[data-opponent]")) {
      options.hidden = options.disabled = options.dataset.opponent !== opponent.value;
    }
    const longest = Math.max(width.valueAsNumber, height.valueAsNumber);
    document.getElementById("unwinnable").hidden = !(k.valueAsNumber > longest);
  };
  form.addEventListener("input", update);
  addEventListener("pageshow", update);
}

// The board is one stop for Tab, and the arrow keys move within it.
function enhanceBoard(form) {
  const cells = all(".cell");
  const width = form.querySelector("[role=row]").children.length;
  const makeTabStop = (stop) => cells.forEach((cell) => (cell.tabIndex = cell === stop ? 0 : -1));
  form.addEventListener("focusin", (event) => makeTabStop(event.target));

  form.addEventListener("keydown", (event) => {
    const at = cells.indexOf(event.target);
    const rowStart = at - (at % width);
    const to = {
      ArrowLeft: Math.max(at - 1, rowStart),
      ArrowRight: Math.min(at + 1, rowStart + width - 1),
      ArrowUp: at - width,
      ArrowDown: at + width,
      Home: rowStart,
      End: rowStart + width - 1,
    }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return; // Alt+Left is Back
    event.preventDefault();
    cells[to]?.focus();
  });

  // Each move loads a page, so the keyboard's place has to be carried over.
  form.addEventListener("click", (event) => {
    const cell = event.target.closest(".cell:not([aria-disabled])");
    if (cell && event.detail === 0) sessionStorage.setItem("focus", cells.indexOf(cell));
  });
  const carried = cells[sessionStorage.getItem("focus")];
  sessionStorage.removeItem("focus");
  makeTabStop(carried ?? form.querySelector(".last") ?? cells[0]);
  carried?.focus();

  form.addEventListener("submit", (event) => {
    if (form.ariaBusy === "true") return event.preventDefault();
    form.ariaBusy = "true";
    event.submitter.classList.add("pending");
    document.querySelector("#status h1").textContent = "Thinking…";
  });
  // Back may bring the page out of the browser's memory just as it was left.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}

all("form.setup").forEach(enhanceSetup);
all("form.board").forEach(enhanceBoard);
