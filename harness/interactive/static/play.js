// Comforts only: the server does the playing, and a game works without this file.
"use strict";

const all = (selector) => [...document.querySelectorAll(selector)];

// What one page leaves for the next. It is read once.
const leave = (name, value) => sessionStorage.setItem(name, JSON.stringify(value));
function collect(name) {
  const value = JSON.parse(sessionStorage.getItem(name));
  sessionStorage.removeItem(name);
  return value;
}

const movesIn = (url) => url.searchParams.get("moves")?.split(/[-, ]/).length ?? 0;

// The earliest entry of the history that must give way to the target, if Back is to go backwards.
function entryToReturnTo(target) {
  let found;
  for (const entry of navigation.entries().slice(0, navigation.currentEntry.index).reverse()) {
    const url = new URL(entry.url);
    const isSameGame = (url.searchParams.get("id") ?? "") === (target.searchParams.get("id") ?? "");
    if (url.pathname === "/" || !isSameGame || movesIn(url) < movesIn(target)) break;
    found = entry;
  }
  return found;
}

// Undo and a change of view add nothing to the history, so that Back always takes back a move.
function goInPlace(target) {
  const entry = window.navigation?.currentEntry && entryToReturnTo(target);
  if (!entry) return location.replace(target);
  leave("onward", { key: entry.key, url: target.href });
  navigation.traverseTo(entry.key).finished.catch(() => {}); // the load may be stopped
}

// An entry that Undo has returned to may have another view than the one that was left.
function goOnward() {
  const onward = collect("onward");
  if (!onward || onward.key !== navigation.currentEntry.key) return false;
  const [here, there] = [location.href, onward.url].map((url) => new URL(url).searchParams);
  // Only the entry knows a learner's motive for its move, so that is no cause to leave it.
  const differs = (name) => name !== "why" && here.get(name) !== there.get(name);
  if (![...here.keys(), ...there.keys()].some(differs)) return false;
  location.replace(onward.url);
  return true;
}

function enhanceLink(link) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    leave("scroll", scrollY);
    goInPlace(new URL(link.href));
  });
}

function enhanceSetup(form) {
  const { opponent, width, height, k, gravity } = form.elements;
  const update = () => {
    for (const options of all("[data-opponent]")) {
      options.hidden = options.disabled = options.dataset.opponent !== opponent.value;
    }
    const longest = Math.max(width.valueAsNumber, height.valueAsNumber);
    document.getElementById("unwinnable").hidden = !(k.valueAsNumber > longest);
    const cells = width.valueAsNumber * height.valueAsNumber;
    for (const caution of all("[data-most-cells]")) caution.hidden = !(cells > caution.dataset.mostCells);
  };
  gravity.addEventListener("input", () => {
    const isUntouched = [width, height, k].every((field) => field.value === "3");
    if (gravity.checked && isUntouched) [width.value, height.value, k.value] = [7, 6, 4];
  });
  form.addEventListener("input", update);
  addEventListener("pageshow", update);

  form.noValidate = false;
  const reveal = (event) => event.target.closest("details").setAttribute("open", "");
  form.addEventListener("invalid", reveal, { capture: true });
  // A form that came back with faults answered a POST, which Back would offer to send again.
  if (location.pathname !== "/") history.replaceState(null, "", form.dataset.address);
}

// The board is one stop for Tab, and the arrow keys move within it.
function enhanceBoard(form) {
  const cells = [...form.querySelectorAll(".cell")];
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

  form.addEventListener("click", (event) => {
    if (event.detail > 1 && form.ariaBusy) return event.preventDefault(); // a double click
    // With gravity, Enter anywhere in a column plays it, as a click does.
    const at = cells.indexOf(event.target.closest(".gravity .cell[aria-disabled]"));
    const landing = cells.find((cell, index) => index % width === at % width && !cell.ariaDisabled);
    if (landing) form.requestSubmit(landing);
  });

  const stop = form.querySelector(".last") ?? cells[0];
  makeTabStop(stop);
  const scrolled = collect("scroll");
  if (scrolled) scrollTo(0, scrolled);
  carryFocus(stop);
  showThinking(form);
}

// Each step loads a page, so the keyboard's place has to be carried over.
function carryFocus(fallback) {
  document.querySelector("main").addEventListener("click", (event) => {
    const control = event.target.closest("a[id], button[id]");
    const byKeyboard = event.detail === 0;
    if (control && (byKeyboard || control.href)) leave("focus", { id: control.id, byKeyboard });
  });
  const carried = collect("focus");
  if (!carried) return;
  const control = document.getElementById(carried.id) ?? fallback;
  const focus = () => control.focus({ focusVisible: carried.byKeyboard, preventScroll: true });
  addEventListener("load", focus);
}

// The board never locks, since not every browser tells a page that a load was stopped.
function showThinking(form) {
  const heading = document.querySelector("#status h1");
  const status = heading.textContent;
  const show = (pending) => {
    form.ariaBusy = pending ? "true" : null;
    heading.textContent = pending ? "Thinking…" : status;
    for (const cell of form.elements) cell.classList.toggle("pending", cell === pending);
  };
  form.addEventListener("submit", (event) => show(event.submitter));
  window.navigation?.addEventListener("navigateerror", () => show(null));
  // A second move calls off the first one's load, and that error comes after the submit.
  window.navigation?.addEventListener("navigate", (event) => {
    if (event.formData) show(document.getElementById(`cell-${event.formData.get("cell")}`));
  });
  // Back may bring the page out of the browser's memory just as it was left.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}

if (!goOnward()) {
  all("a[data-in-place]").forEach(enhanceLink);
  all("form.setup").forEach(enhanceSetup);
  all("form.board").forEach(enhanceBoard);
}
