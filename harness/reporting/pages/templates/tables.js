// Sorting by any column, and for a long table a search and a header that stays in view.
const MOST_ROWS_WITHOUT_SEARCH = 12;
const UNITS = { ns: 1e-9, "µs": 1e-6, ms: 1e-3 };

// Users' text reaches the page only through this, and so only as text.
function element(tag, className = "", ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function figureIn(text) {
  const found = text.replaceAll(",", "").replace("−", "-").match(/(-?(?:[\d.]+|∞))(?: ([nµm]s))?/);
  return found ? Number(found[1].replace("∞", "Infinity")) * (UNITS[found[2]] ?? 1) : -Infinity;
}

function sortBy(table, heading) {
  const isText = heading.classList.contains("text"), was = heading.getAttribute("aria-sort");
  const rises = was ? was === "descending" : isText || heading.textContent === "Rank";
  const textOf = (row) => row.cells[heading.cellIndex].textContent.trim();
  const collator = new Intl.Collator(undefined, { numeric: true });
  const compare = isText ? collator.compare : (a, b) => figureIn(a) - figureIn(b) || 0;
  const rows = [...table.tBodies[0].rows];
  table.tBodies[0].append(...rows.sort((a, b) => compare(textOf(a), textOf(b)) * (rises ? 1 : -1)));
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", rises ? "ascending" : "descending");
}

const plainly = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const matches = (text, search) => plainly(text).includes(plainly(search.value.trim()));

function enhanceTable(table) {
  const rows = [...table.tBodies[0].rows];
  for (const heading of rows.length > 2 ? table.tHead.rows[0].cells : []) {
    if (!heading.textContent.trim() || heading.children.length) continue;
    heading.replaceChildren(element("button", "", heading.textContent));
    heading.addEventListener("click", () => sortBy(table, heading));
  }
  if (rows.length <= MOST_ROWS_WITHOUT_SEARCH) return;
  const search = Object.assign(element("input"), { type: "search", placeholder: `Search ${rows.length} rows` });
  search.setAttribute("aria-label", "Search the table");
  search.addEventListener("input", () => {
    const wordsIn = (row) => [...row.querySelectorAll(".text")].map((cell) => cell.textContent).join(" ");
    for (const row of rows) row.hidden = !matches(wordsIn(row), search);
  });
  table.parentElement.classList.add("long");
  table.parentElement.before(search);
}

const enhanceTables = (root) => root.querySelectorAll(".scroll > table:not(.cross, .scores)").forEach(enhanceTable);
enhanceTables(document);
