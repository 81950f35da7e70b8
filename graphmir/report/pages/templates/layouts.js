"use strict";

const MOST_NODES_ON_A_WHEEL = 160;
const MOST_NODES_FOR_FORCES = 800;

// The centre's neighbours on a circle, grouped by how they are linked to it, strongest first.
function wheel() {
  const order = Object.keys(network.types);
  const rank = (edge) => order.indexOf(edge.data("type"));
  const stronger = (a, b) => rank(a) - rank(b) || b.data("weight") - a.data("weight");
  const rim = cy.nodes().difference(centre).map((node) => ({ node, edge: node.edgesWith(centre).sort(stronger)[0] }));
  rim.sort((a, b) => stronger(a.edge, b.edge));
  let length = 0;
  rim.forEach((place, index) => {
    const room = Math.max(17, nodeSize(place.node) + 2);
    length += rank(place.edge) === rank(rim.at(index - 1).edge) ? 0 : 22;
    place.along = length + room / 2;
    length += room;
  });
  const radius = Math.max(190, length / (2 * Math.PI));
  centre.position({ x: 0, y: 0 });
  for (const { node, along } of rim) {
    const angle = (2 * Math.PI * along) / length - Math.PI / 2;
    const [x, y] = [Math.cos(angle), Math.sin(angle)];
    const reach = nodeSize(node) / 2 + 5 + Math.min(LONGEST_SPOKE, labelWidth(node, 13)) / 2;
    node.position({ x: radius * x, y: radius * y });
    node.data({ turn: x < 0 ? angle + Math.PI : angle, labelX: reach * x, labelY: reach * y }).addClass("spoke");
  }
  for (const edge of cy.edges(".aside")) {
    const [a, b] = [edge.source().position(), edge.target().position()];
    const inwards = Math.sign(a.x * b.y - a.y * b.x);
    edge.data("bend", inwards * (25 + 0.25 * Math.hypot(a.x - b.x, a.y - b.y))).addClass("chord");
  }
}

// A sunflower's spiral fills a disc evenly, with hubs in the middle, and takes no time for any size.
function disc() {
  const goldenAngle = Math.PI * (3 - Math.sqrt(5));
  let area = 0;
  byDegree.positions((node, place) => {
    const radius = Math.sqrt(area);
    area += (nodeSize(node) + 16) ** 2 / 2;
    return { x: radius * Math.cos(place * goldenAngle), y: radius * Math.sin(place * goldenAngle) };
  });
}

function forces() {
  // The layout draws on Math.random. A fixed sequence gives every reader of a page the same picture.
  let state = 1;
  Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const busiest = (edge) => Math.max(edge.source().data("degree"), edge.target().data("degree"));
  cy.layout({
    animate: false, fit: false, name: "fcose", quality: "proof", nodeRepulsion: 12000, gravity: 0.4, gravityRange: 1.8,
    idealEdgeLength: (edge) => 25 + 12 * Math.sqrt(busiest(edge)),
  }).run();
}

function arrange() {
  cy.elements().removeClass("named spoke chord");
  ({ wheel, disc, forces })[document.getElementById("layout").value]();
  fit();
}

document.getElementById("layout").value =
  cy.nodes().length > MOST_NODES_FOR_FORCES ? "disc" : centre.nonempty() && cy.nodes().length <= MOST_NODES_ON_A_WHEEL ? "wheel" : "forces";
