"use strict";
const PAGE = 100, EDGES = 40, SIZE = 700, MARGIN = 70;
const byId = id => document.getElementById(id);
const {rows, pointing} = JSON.parse(byId("data").textContent);
const pronoun = new RegExp(pointing, "i");
let matching = [], first = 0, last = 0;

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/), least = +byId("least").value;
  matching = rows.filter(row => row.confidence >= least && words.every(w => row.text.includes(w)));
  byId("least-value").value = least.toFixed(2);
  byId("count").value = `${matching.length} of ${rows.length} triples`;
  list(0);
  draw([...matching].sort((a, b) => b.confidence - a.confidence).slice(0, EDGES));
}

function list(from) {
  first = last = from;
  byId("cards").replaceChildren();
  more();
}

function more() {
  const added = matching.slice(last, last += PAGE);
  byId("cards").insertAdjacentHTML("beforeend", added.map(row => row.html).join(""));
  byId("more").hidden = last >= matching.length && first === 0;
  byId("more").textContent = last < matching.length ? "Show more" : "Back to the start";
}

function reveal(row) {
  const place = matching.indexOf(row);
  if (place < first || place >= last) list(place - place % PAGE);
  document.querySelector(".chosen")?.classList.remove("chosen");
  const card = byId("cards").children[place - first];
  card.classList.add("chosen");
  card.scrollIntoView({block: "center"});
}

// Nodes push each other apart, edges pull, and the steps shrink until all is still.
function arrange(nodes, edges) {
  const rest = (SIZE - 2 * MARGIN) / Math.sqrt(nodes.length + 1);
  nodes.forEach((node, i) => {
    node.x = 30 * Math.sqrt(i + 1) * Math.cos(i * 2.4);
    node.y = 30 * Math.sqrt(i + 1) * Math.sin(i * 2.4);
  });
  for (let step = 40; step > 0.2; step *= 0.98) {
    for (const node of nodes) [node.dx, node.dy] = [-node.x * 1.2, -node.y * 1.2];
    const nudge = (a, b, force) => {
      const x = a.x - b.x, y = a.y - b.y, distance = Math.hypot(x, y) || 1;
      a.dx += x / distance * force(distance);
      a.dy += y / distance * force(distance);
    };
    for (const a of nodes) for (const b of nodes) nudge(a, b, d => rest * rest / d);
    for (const {from, to} of edges) {
      nudge(from, to, d => -d * d / rest / 2);
      nudge(to, from, d => -d * d / rest / 2);
    }
    for (const node of nodes) {
      const scale = Math.min(1, step / Math.hypot(node.dx, node.dy));
      node.x += node.dx * scale;
      node.y += node.dy * scale;
    }
  }
  for (const axis of "xy") {
    const reach = Math.max(1, ...nodes.map(node => Math.abs(node[axis])));
    for (const node of nodes) node[axis] = SIZE / 2 + node[axis] / reach * (SIZE / 2 - MARGIN);
  }
}

function add(parent, tag, attributes, text) {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  if (text) element.textContent = text;
  return parent.appendChild(element);
}

function draw(shown) {
  const nodes = new Map(), parallel = new Map(), graph = byId("graph");
  const short = text => text.length > 26 ? text.slice(0, 25) + "…" : text;
  const nodeOf = (text, row) => {
    const key = JSON.stringify([text.toLowerCase(), pronoun.test(text) && row.document]);
    if (!nodes.has(key)) nodes.set(key, {text, key});
    return nodes.get(key);
  };
  const edges = shown.map(row => ({row, from: nodeOf(row.subject, row), to: nodeOf(row.object, row)}));
  arrange([...nodes.values()], edges);
  graph.replaceChildren();
  for (const {row, from, to} of edges) {
    const rank = parallel.get(from.key + to.key) ?? 0;
    parallel.set(from.key + to.key, rank + 1);
    const x = (from.x + to.x) / 2, y = (from.y + to.y) / 2 + 16 * rank;
    const edge = add(graph, "g", {class: row.caveats ? "edge hedged" : "edge", tabindex: 0});
    add(edge, "title", {}, `${row.relation} ${row.caveats}`);
    add(edge, "path", {d: `M${from.x} ${from.y}Q${x} ${y + 16 * rank} ${to.x} ${to.y}`});
    add(edge, "text", {x, y}, short(row.relation) + (row.caveats && ` [${short(row.caveats)}]`));
    edge.onclick = () => reveal(row);
    edge.onkeydown = event => event.key === "Enter" && reveal(row);
  }
  for (const {text, x, y} of nodes.values()) {
    const node = add(graph, "g", {class: "node"});
    add(node, "title", {}, text);
    add(node, "circle", {cx: x, cy: y, r: 6});
    add(node, "text", {x, y: y - 10}, short(text));
    node.onclick = () => {
      byId("search").value = text;
      filter();
    };
  }
}

byId("search").oninput = byId("least").oninput = filter;
byId("more").onclick = () => last < matching.length ? more() : list(0);
filter();
