"use strict";

const byId = (id) => document.getElementById(id);
const rounded = (value) => Number(value.toPrecision(value >= 100 ? 6 : 3)).toLocaleString("en", { maximumSignificantDigits: 6 });
const MOST_MATCHES = 8;
const MOST_NEIGHBOURS = 40;

// Strings become text nodes, so no name is ever read as markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function jumpTo(element, text) {
  return make("button", { className: "jump", onclick: () => showDetails(element) }, text);
}

function applyFilters() {
  const unticked = (key) => [...document.querySelectorAll(`[type=checkbox][data-${key}]:not(:checked)`)].map((box) => box.dataset[key]);
  const [kinds, types] = [unticked("kind"), unticked("type")];
  const least = {};
  for (const slider of document.querySelectorAll("[type=range]")) {
    least[slider.dataset.type] = network.types[slider.dataset.type].steps[slider.value];
    slider.parentElement.querySelector("output").value = slider.ariaValueText = rounded(least[slider.dataset.type]);
  }
  const wanted = (node) => !kinds.includes(node.data("kind"));
  const edges = cy.edges().filter((edge) => {
    const { type, weight } = edge.data();
    return !types.includes(type) && !(weight < least[type]) && wanted(edge.source()) && wanted(edge.target());
  });
  const nodes = edges.connectedNodes().union(centre.filter(wanted));
  cy.batch(() => {
    cy.elements().addClass("off");
    nodes.union(edges).removeClass("off");
  });
  const share = (shown, all) => (shown.length < all.length ? `${rounded(shown.length)} of ` : "") + rounded(all.length);
  byId("count").textContent = `${share(nodes, cy.nodes())} nodes, ${share(edges, cy.edges())} edges`;
}

function highlight(found, lit) {
  cy.batch(() => {
    cy.elements().removeClass("found lit faded");
    if (found.empty()) return;
    cy.elements().difference(lit).addClass("faded");
    lit.addClass("lit");
    found.addClass("found");
  });
  placeLabels();
}

function search() {
  const wanted = byId("search").value.trim().toLowerCase();
  const has = (text) => text.toLowerCase().includes(wanted);
  const all = byDegree.filter((node) => wanted && (has(node.data("name")) || node.data("aliases").some(has)));
  const found = all.not(".off").sort((a, b) => a.data("name").length - b.data("name").length);
  const hidden = all.length - found.length;
  const tally = `${found.length} found${hidden ? `, and ${hidden} hidden by the filters` : ""}`;
  const buttons = found.slice(0, MOST_MATCHES).map((node) => jumpTo(node, node.data("name")));
  byId("matches").replaceChildren(...(wanted ? [tally, ...buttons] : []));
  byId("details").hidden = true;
  highlight(found, found.closedNeighborhood());
}

function facts(rows) {
  const piece = ([text, href], place) => [place ? ", " : "", href ? make("a", { href, target: "_blank" }, text) : text];
  return make("dl", {}, ...rows.flatMap(([name, pieces]) => [make("dt", {}, name), make("dd", {}, ...pieces.flatMap(piece))]));
}

function neighbours(node) {
  return Object.entries(network.types).flatMap(([name, type]) => {
    const edges = node.connectedEdges(`[type = '${name}']`).not(".off").sort((a, b) => b.data("weight") - a.data("weight"));
    const buttons = edges.slice(0, MOST_NEIGHBOURS).map((edge) => {
      const other = edge.source().same(node) ? edge.target() : edge.source();
      return jumpTo(edge, other.data("name") + (type.weight ? ` (${rounded(edge.data("weight"))})` : ""));
    });
    const rest = edges.length > MOST_NEIGHBOURS ? [`and ${edges.length - MOST_NEIGHBOURS} more`] : [];
    return edges.empty() ? [] : [make("h3", { className: "eyebrow" }, type.meaning), ...buttons, ...rest];
  });
}

function showDetails(element) {
  const isNode = element.isNode();
  const ends = isNode ? [element] : [element.source(), element.target()];
  const kind = isNode ? network.kinds[element.data("kind")].name : network.types[element.data("type")].meaning;
  byId("details").replaceChildren(
    make("span", { className: "soft" }, kind),
    make("h2", {}, ends.map((node) => node.data("name")).join(" – ")),
    facts(element.data("details")),
    ...(isNode ? neighbours(element) : [make("h3", { className: "eyebrow" }, "Ends"), ...ends.map((node) => jumpTo(node, node.data("name")))]),
  );
  byId("details").hidden = false;
  highlight(element, isNode ? element.closedNeighborhood() : element.union(element.connectedNodes()));
}

function clear() {
  byId("search").value = "";
  search();
}

let moving;
cy.on("viewport free", () => {
  clearTimeout(moving);
  moving = setTimeout(placeLabels, 80);
});
cy.on("tap", ({ target }) => (target === cy ? clear() : showDetails(target)));
cy.on("mouseover mouseout", "node", ({ type, target }) => (byId("canvas").title = type === "mouseover" ? target.data("name") : ""));
document.addEventListener("keydown", ({ key }) => key === "Escape" && clear());
for (const input of document.querySelectorAll("[type=checkbox], [type=range]")) {
  input.addEventListener("input", () => {
    applyFilters();
    search();
  });
}
byId("search").addEventListener("input", search);
byId("search").addEventListener("keydown", ({ key }) => key === "Enter" && byId("matches").querySelector("button")?.click());
byId("labels").addEventListener("change", placeLabels);
byId("layout").addEventListener("change", arrange);
byId("fit").addEventListener("click", fit);
byId("save").addEventListener("click", () => {
  make("a", { href: cy.png({ full: true, bg: "#fff", maxWidth: 3600, maxHeight: 3600 }), download: "network.png" }).click();
});

applyFilters();
arrange();
