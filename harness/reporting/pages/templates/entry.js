// In a report, the address #entry=NAME shows that entry's view in place of the overview.
function fill(root) {
  root.querySelectorAll(".opponents").forEach(drawOpponents);
  root.querySelectorAll(".viewer").forEach(startViewer);
  root.querySelectorAll(".fault").forEach(drawFault);
}

function linkToReview(name) {
  const file = new Map(Object.entries(JSON.parse(document.getElementById("reviews").textContent))).get(name);
  if (!file) return element("span", "", element("code", "", "mnk review"), " finds why it lost each of its games.");
  const link = element("a", "", "Its review, with the causes of all its losses");
  return Object.assign(link, { href: `review/${encodeURIComponent(file)}` });
}

function routeByAddress(view) {
  const overview = [document.querySelector("header"), document.querySelector("main")];
  const title = document.title;
  let left = null;  // where the overview was, to go back to
  const show = (event) => {
    const name = new URLSearchParams(location.hash.slice(1)).get("entry");
    const template = document.getElementById(`entry${DATA.names.indexOf(name)}`);
    if (template && view.hidden && event) left = { hash: new URL(event.oldURL).hash, top: scrollY };
    const wasOpen = !view.hidden;
    view.hidden = !template;
    for (const part of overview) part.hidden = Boolean(template);
    document.title = template ? `${name} · ${title}` : title;
    if (template) {
      view.querySelector("h1").replaceChildren(element("bdi", "", name));
      view.querySelector(".review").replaceChildren(linkToReview(name));
      view.lastElementChild.replaceChildren(template.content.cloneNode(true));
      enhanceTables(view);
      fill(view);
      scrollTo(0, 0);
    } else if (wasOpen) scrollTo(0, left && [left.hash, ""].includes(location.hash) ? left.top : 0);
  };
  addEventListener("hashchange", show);
  show();
}

function findEntries(form) {
  const field = form.elements.entry;
  const open = (name) => {
    field.setCustomValidity(name === undefined ? "No entry has that name." : "");
    if (!field.reportValidity()) return;
    location.hash = addressOf(name);
    field.value = "";
  };
  field.addEventListener("input", (event) => {
    field.setCustomValidity("");
    const isPicked = (event.inputType ?? "insertReplacementText") === "insertReplacementText";
    if (isPicked && DATA.names.includes(field.value)) open(field.value);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    open(DATA.names.find((name) => name === field.value) ?? DATA.names.find((name) => matches(name, field)));
  });
}

fill(document);
document.querySelectorAll("table.cross").forEach(drawCrossTable);
document.querySelectorAll("form.find").forEach(findEntries);
document.querySelectorAll("#entry").forEach(routeByAddress);
