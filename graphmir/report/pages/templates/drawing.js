"use strict";

const network = JSON.parse(document.getElementById("network").textContent);
const INK = "#1c1e21";
const LABEL_PIXELS = 12;
const HUB_PIXELS = 14;
const LONGEST_SPOKE = 170;

const cy = cytoscape({
  container: document.getElementById("canvas"),
  elements: { nodes: network.nodes.map((data) => ({ data })), edges: network.edges.map((data) => ({ data })) },
  layout: { name: "grid" },
  minZoom: 0.02,
  maxZoom: 5,
  boxSelectionEnabled: false,
  autounselectify: true,
});

for (const node of cy.nodes()) node.data("degree", node.neighborhood("node").length);
const highestDegree = Math.max(8, cy.nodes().max((node) => node.data("degree")).value);
const byDegree = cy.nodes().sort((a, b) => b.data("centre") - a.data("centre") || b.data("degree") - a.data("degree"));
byDegree.slice(0, 12).filter((node) => node.data("centre") || node.data("degree") >= Math.max(4, highestDegree / 5)).addClass("hub");
const centre = cy.nodes("[?centre]");
if (centre.nonempty()) cy.edges().difference(centre.connectedEdges()).addClass("aside");

function nodeSize(node) {
  const size = 9 + 32 * Math.sqrt(node.data("degree") / highestDegree);
  return network.kinds[node.data("kind")].shape === "ellipse" ? size : 1.2 * size;
}

// Weights of different types are on different scales, so each type has its own range of widths.
function edgeWidth(edge) {
  const { steps } = network.types[edge.data("type")];
  const range = steps.at(-1) - steps[0];
  return range ? 1.2 + (3 * (edge.data("weight") - steps[0])) / range : 1.5;
}

const crowded = cy.edges().length > 2000;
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
  { selector: ".named.hub", style: { "z-index": 2e6 } },
  {
    selector: ".spoke",
    style: {
      label: "data(name)", "font-size": 13, "text-outline-width": 0, "text-valign": "center", "text-rotation": "data(turn)",
      "text-margin-x": "data(labelX)", "text-margin-y": "data(labelY)", "text-wrap": "ellipsis", "text-max-width": LONGEST_SPOKE,
    },
  },
  {
    selector: "edge",
    style: {
      width: edgeWidth, "line-color": ofType("colour"), "line-style": ofType("line"), "line-opacity": crowded ? 0.12 : 0.55,
      "curve-style": crowded ? "haystack" : "bezier", "control-point-step-size": 12,
    },
  },
  { selector: "edge[type = 'PREDICTED']", style: { "line-opacity": 0.85 } },
  { selector: "edge[type = 'IS_A']", style: { "target-arrow-shape": "triangle", "target-arrow-color": ofType("colour") } },
  { selector: ".aside", style: { "line-opacity": 0.3 } },
  {
    selector: ".chord",
    style: { "curve-style": "unbundled-bezier", "control-point-distances": "data(bend)", "edge-distances": "node-position" },
  },
  { selector: "edge.lit", style: { "line-opacity": 0.9 } },
  { selector: "node.found", style: { "underlay-color": "#ffd500", "underlay-opacity": 0.6, "underlay-padding": 7, "underlay-shape": "ellipse" } },
  { selector: ".faded", style: { opacity: 0.12 } },
  { selector: ".off", style: { display: "none" } },
]);

const ruler = document.createElement("canvas").getContext("2d");

function labelWidth(node, pixels) {
  ruler.font = `${node.style("font-weight")} ${pixels}px ${node.style("font-family")}`;
  return ruler.measureText(node.data("name")).width;
}

// Labels keep one size on the screen. Hubs get theirs first, and the others wherever they cover nothing.
function placeLabels() {
  const all = document.getElementById("labels").value === "all";
  const shown = byDegree.not(".off, .faded, .spoke");
  const first = shown.filter(".found").union(shown.filter(".hub")).union(shown.filter("[?dark]"));
  const around = (node) => ({ ...node.renderedPosition(), radius: (cy.zoom() * nodeSize(node)) / 2 });
  const inView = shown.filter((node) => {
    const { x, y } = node.renderedPosition();
    return x > 0 && y > 0 && x < cy.width() && y < cy.height();
  });
  const marks = inView.map(around).map(({ x, y, radius }) => {
    const core = 0.6 * radius;
    return { left: x - core, right: x + core, top: y - core, bottom: y + core };
  });
  const labels = [];
  cy.batch(() => {
    cy.nodes(".named").removeClass("named");
    for (const node of first.union(inView)) {
      const pixels = node.hasClass("hub") ? HUB_PIXELS : LABEL_PIXELS;
      const half = labelWidth(node, pixels) / 2 + 2;
      const { x, y, radius } = around(node);
      const box = { left: x - half, right: x + half, top: y + radius, bottom: y + radius + pixels + 2 };
      const covers = (other) => box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom;
      if (all || !(labels.some(covers) || (!first.has(node) && marks.some(covers)))) {
        labels.push(box);
        node.data({ font: pixels / cy.zoom(), halo: 2.5 / cy.zoom() }).addClass("named");
      }
    }
  });
}

function fit() {
  const shown = cy.elements().not(".off");
  cy.nodes().removeClass("named");
  cy.fit(shown, 48);
  if (cy.zoom() > 1.3) cy.zoom(1.3).center(shown);
  placeLabels();
}
