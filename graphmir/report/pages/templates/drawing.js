"use strict";

const network = JSON.parse(document.getElementById("network").textContent);
const INK = "#1c1e21";
const LABEL_PIXELS = 12;
const HUB_PIXELS = 14;
const MOST_NODES_FOR_FORCES = 800;

const cy = cytoscape({
  container: document.getElementById("canvas"),
  elements: { nodes: network.nodes.map((data) => ({ data })), edges: network.edges.map((data) => ({ data })) },
  layout: { name: "null" },
  minZoom: 0.02,
  maxZoom: 5,
  boxSelectionEnabled: false,
  autounselectify: true,
});

for (const node of cy.nodes()) node.data("degree", node.neighborhood("node").length);
const highestDegree = Math.max(8, cy.nodes().max((node) => node.data("degree")).value);
const byDegree = cy.nodes().sort((a, b) => b.data("centre") - a.data("centre") || b.data("degree") - a.data("degree"));
byDegree.slice(0, 12).filter((node) => node.data("centre") || node.data("degree") >= Math.max(4, highestDegree / 5)).addClass("hub");
if (cy.nodes("[?centre]").nonempty()) {
  cy.edges().difference(cy.nodes("[?centre]").connectedEdges()).addClass("aside");
}

function nodeSize(node) {
  const size = 10 + 38 * Math.sqrt(node.data("degree") / highestDegree);
  return network.kinds[node.data("kind")].shape === "ellipse" ? size : 1.2 * size;
}

// Weights of different types are on different scales, so each type has its own range of widths.
function edgeWidth(edge) {
  const { steps } = network.types[edge.data("type")];
  const range = steps.at(-1) - steps[0];
  return range ? 1 + (3.5 * (edge.data("weight") - steps[0])) / range : 1.3;
}

const ofKind = (property) => (node) => network.kinds[node.data("kind")][property];
const ofType = (property) => (edge) => network.types[edge.data("type")][property];

cy.style([
  {
    selector: "node",
    style: {
      width: nodeSize, height: nodeSize, shape: ofKind("shape"), "background-color": ofKind("colour"),
      "border-width": 1, "border-color": "#fff", color: INK, "font-family": getComputedStyle(document.body).fontFamily,
      "text-valign": "bottom", "text-margin-y": 2, "text-outline-color": "#fff", "z-index": "data(degree)",
    },
  },
  { selector: "node[?dark]", style: { "border-width": 3, "border-color": INK } },
  { selector: ".hub", style: { "font-weight": "bold" } },
  {
    selector: ".named",
    style: { label: "data(name)", "font-size": "data(font)", "text-outline-width": "data(halo)", "z-index": 1e6 },
  },
  {
    selector: "edge",
    style: {
      width: edgeWidth, "line-color": ofType("colour"), "line-style": ofType("line"), "line-opacity": 0.55,
      "curve-style": "bezier", "control-point-step-size": 12,
    },
  },
  { selector: "edge[type = 'PREDICTED']", style: { "line-opacity": 0.85 } },
  { selector: "edge[type = 'IS_A']", style: { "target-arrow-shape": "triangle", "target-arrow-color": ofType("colour") } },
  { selector: ".aside", style: { "line-opacity": 0.25 } },
  { selector: "edge.lit", style: { "line-opacity": 0.9 } },
  { selector: "node.found", style: { "underlay-color": "#ffd500", "underlay-opacity": 0.6, "underlay-padding": 7, "underlay-shape": "ellipse" } },
  { selector: ".faded", style: { opacity: 0.12 } },
  { selector: ".off", style: { display: "none" } },
]);

const ruler = document.createElement("canvas").getContext("2d");

// Labels keep one size on the screen. Hubs get theirs first, and the others wherever there is room.
function placeLabels() {
  const all = document.getElementById("labels").value === "all";
  const taken = [];
  const shown = byDegree.not(".off, .faded");
  const first = shown.filter(".found").union(shown.filter(".hub")).union(shown.filter("[?dark]"));
  cy.batch(() => {
    cy.nodes(".named").removeClass("named");
    for (const node of first.union(shown)) {
      const pixels = node.hasClass("hub") ? HUB_PIXELS : LABEL_PIXELS;
      ruler.font = `${node.style("font-weight")} ${pixels}px ${node.style("font-family")}`;
      const half = ruler.measureText(node.data("name")).width / 2 + 3;
      const { x, y } = node.renderedPosition();
      const top = y + (cy.zoom() * nodeSize(node)) / 2;
      const box = { left: x - half, right: x + half, top, bottom: top + pixels + 2 };
      const covers = (other) => box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom;
      if (all || !taken.some(covers)) {
        taken.push(box);
        node.data({ font: pixels / cy.zoom(), halo: 2 / cy.zoom() }).addClass("named");
      }
    }
  });
}

function fit(elements = cy.elements().not(".off")) {
  cy.nodes().removeClass("named");
  cy.fit(elements, 64);
  if (cy.zoom() > 1.6) cy.zoom(1.6).center(elements);
  placeLabels();
}

// The force layout draws on Math.random. A fixed sequence gives every reader of a page the same picture.
function seedRandom() {
  let state = 1;
  Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647;
}

function arrange() {
  const shown = cy.elements().not(".off");
  const common = { animate: false, fit: false };
  cy.nodes().removeClass("named");
  seedRandom();
  if (document.getElementById("layout").value === "rings" || shown.edges().empty()) {
    shown.layout({ ...common, name: "concentric", concentric: (node) => Math.log2(1 + node.data("degree")), levelWidth: () => 1, minNodeSpacing: 6 }).run();
  } else {
    const busiest = (edge) => Math.max(edge.source().data("degree"), edge.target().data("degree"));
    shown.layout({
      ...common, name: "fcose", quality: "proof", nodeRepulsion: 9000, gravity: 0.35,
      idealEdgeLength: (edge) => 25 + 13 * Math.sqrt(busiest(edge)),
    }).run();
  }
  fit();
}

if (cy.nodes().length > MOST_NODES_FOR_FORCES) document.getElementById("layout").value = "rings";
