// Picking a strategy, in the list or by its name in the table, fades all but its row and column.
for (const list of document.querySelectorAll("select.pick")) {
  const table = document.getElementById(list.dataset.table);
  const show = () => {
    const rank = list.selectedIndex;
    for (const row of table.rows) {
      for (const cell of row.cells) {
        const picked = row.rowIndex === rank || cell.cellIndex === rank;
        cell.classList.toggle("picked", rank > 0 && picked && row.rowIndex + cell.cellIndex > 0);
      }
    }
    table.classList.toggle("picking", rank > 0);
  };
  list.addEventListener("change", () => {
    show();
    const box = table.parentElement;
    box.scrollTop = table.rows[list.selectedIndex].offsetTop - box.clientHeight / 2;
  });
  table.addEventListener("click", ({ target }) => {
    const name = target.closest("th");
    if (!name) return;
    const rank = name.cellIndex || name.parentElement.rowIndex;
    list.selectedIndex = rank === list.selectedIndex ? 0 : rank;
    show();
  });
  addEventListener("pageshow", () => setTimeout(show));  // Back restores the list, with no event
}
