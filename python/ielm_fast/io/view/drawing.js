// Draws entities and arrows. Zooming in spreads them, and their text keeps its size.

const svg = d3.select("svg"), scene = svg.append("g");
const [edgeLayer, labelLayer, nodeLayer] = [0, 1, 2].map(() => scene.append("g"));
const ruler = document.createElement("canvas").getContext("2d");
const FONTS = {main: "600 13px", node: "12.5px", label: "11.5px"};
const fontOf = name => `${FONTS[name]} system-ui, sans-serif`;
const frame = () => [byId("canvas").clientWidth, byId("canvas").clientHeight];
let drawing = {nodes: [], arrows: []}, spread = 0;

const zoom = d3.zoom().scaleExtent([0.2, 6]).clickDistance(4).on("zoom", ({transform}) => {
  scene.attr("transform", `translate(${transform.x} ${transform.y}) scale(${Math.min(1, transform.k)})`);
  if (spread !== Math.max(1, transform.k)) position(Math.max(1, transform.k));
});
svg.call(zoom);

function fitted(text, font, room, ending = "") {
  ruler.font = fontOf(font);
  const all = [...readable(text)], letters = all.slice(0, 60);
  const worded = () => letters.join("").trimEnd() + (letters.length < all.length ? "…" : "") + ending;
  while (letters.length > 1 && ruler.measureText(worded()).width > room) letters.pop();
  return {text: worded(), width: ruler.measureText(worded()).width};
}

// How many entities the frame has room for.
function roomFor(centre) {
  const [width, height] = frame();
  return centre ? 1 + columnsIn(width) * Math.max(4, Math.floor((height - 80) / ROW))
    : Math.max(12, Math.min(60, Math.round(width * height / 14000)));
}

// Gives the number of facts that it drew. An arrow leads to `place`, with its two ends added.
function draw(chosen, some, centre, place) {
  const [width, height] = frame(), narrow = columnsIn(width) === 1;
  const widest = !centre ? (narrow ? 120 : 200) : Math.min(190, width * (narrow ? 0.36 : 0.17));
  const nodes = [...chosen].map((entity, rank) => {
    const main = centre ? entity === centre : entity.kind === "name" && rank < chosen.size / 5;
    const font = main ? "main" : "node";
    const {text, width} = fitted(entity.label, font, entity === centre && narrow ? 240 : widest);
    return {entity, font, text, width: width + 18, height: centre && main ? 36 : 24};
  });
  const arrows = d3.sort(arrowsBetween(nodes, some),
    arrow => arrow.first.stance !== "negated", arrow => -arrow.facts.length);
  for (const arrow of arrows) {
    const {relation, negated, modality, stance} = arrow.first;
    const caveat = stance === "plain" ? "" : ` [${negated ? "negated" : modality ?? "reported"}]`;
    const ending = caveat + (arrow.further ? ` +${arrow.further}` : "");
    const least = fitted("", "label", 0, ending).width;
    arrow.texts = [190, 130, 100, ...centre ? [80, 60, 45] : []]
      .map(room => fitted(relation, "label", room + least, ending));
    if (negated || centre && caveat) arrow.texts.push(fitted("", "label", 0, caveat.trim()));
  }
  const growth = Math.sqrt(Math.max(1, nodes.length / roomFor()));
  if (centre) star(nodes, arrows, width, height);
  else if (nodes.length) web(nodes, arrows, width * growth, height * growth);
  drawing = {nodes, arrows, centre: centre && nodes[0]};
  addElements(place);
  position(1);
  fit(0.85);
  return d3.sum(arrows, arrow => arrow.facts.length);
}

function addElements(place) {
  const {nodes, arrows} = drawing;
  const pairOf = ({source, target}) => [source.entity.id, target.entity.id].sort().join();
  const link = arrow => address({...place, pair: pairOf(arrow)});
  const said = ({first, facts}) => readable([
    `${first.subject.label} — ${first.relation} → ${first.object.label}`,
    ...caveatsOf(first), counted(facts.length, "fact")].join(" · "));
  // A node that is removed while it has the focus would stress the next drawing.
  scene.selectAll("a").on("blur pointerleave", null).remove();
  const edges = edgeLayer.selectAll().data(arrows).join("a").attr("href", link)
    .attr("class", arrow => `edge ${arrow.first.stance}`).attr("data-pair", pairOf)
    .style("--width", arrow => Math.min(3, 1.2 + Math.log(arrow.facts.length) / 2));
  for (const part of ["reach", "shaft", "head"]) edges.append("path").attr("class", part);
  edges.append("title").text(said);
  const labels = labelLayer.selectAll().data(arrows).join("a").attr("href", link).attr("tabindex", -1);
  labels.append("text").attr("class", arrow => `label ${arrow.first.stance}`)
    .style("font", fontOf("label"));
  labels.append("title").text(said);
  const boxes = nodeLayer.selectAll().data(nodes).join("a")
    .attr("href", ({entity}) => address({entity: entity.id}))
    .attr("class", ({entity, font}) => `node ${entity.family} ${font}`)
    .on("pointerenter", ({pointerType}, node) => pointerType === "touch" || stress(node))
    .on("focus", ({target}, node) => target.matches(":focus-visible") && stress(node))
    .on("pointerleave blur", () => stress(null))
    .call(d3.drag().clickDistance(4).touchable(false).on("drag", ({dx, dy}, node) => {
      node.x += dx / spread;
      node.y += dy / spread;
      position(spread);
      stress(node);
    }));
  boxes.append("rect").attr("rx", 12)
    .attr("x", node => -node.width / 2).attr("y", node => -node.height / 2)
    .attr("width", node => node.width).attr("height", node => node.height);
  boxes.append("text").style("font", node => fontOf(node.font)).text(node => node.text);
  boxes.append("title").text(({entity}) => readable(`${entity.label} (${FAMILIES[entity.family]})`));
}

function position(factor) {
  const {nodes, arrows, centre} = drawing;
  spread = factor;
  for (const node of nodes) [node.left, node.top] = [node.x * spread, node.y * spread];
  for (const arrow of arrows) Object.assign(arrow, centre ? branch(arrow, centre) : bow(arrow));
  nodeLayer.selectAll("a").attr("transform", node => `translate(${node.left} ${node.top})`);
  edgeLayer.selectAll("a").each(function (arrow) {
    const [x, y] = arrow.points.at(-1), [fromX, fromY] = arrow.points.at(-2);
    const degrees = Math.atan2(y - fromY, x - fromX) * 180 / Math.PI, own = d3.select(this);
    own.selectAll(".reach, .shaft").attr("d", arrow.path);
    own.select(".head").attr("d", "M2 0L-8 4L-8 -4z")
      .attr("transform", `translate(${x} ${y}) rotate(${degrees})`);
  });
  label(arrows, nodes);
}

function label(arrows, nodes) {
  for (const arrow of drawing.arrows) arrow.spot = null;
  placeLabels(arrows, nodes);
  labelLayer.selectAll("a").select("text").text(({spot}) => spot?.text)
    .attr("transform", ({spot}) => spot && `translate(${spot.x} ${spot.y}) rotate(${spot.degrees})`);
}

// Shows the whole drawing, or its middle where that would take a smaller scale than `least`.
function fit(least) {
  const [width, height] = frame(), {nodes} = drawing;
  const across = 2 * d3.max(nodes, node => Math.abs(node.x) + node.width / 2);
  const down = 2 * d3.max(nodes, node => Math.abs(node.y) + node.height / 2);
  const scale = Math.max(least, Math.min(1, width / across || 1, height / down || 1));
  svg.call(zoom.transform, d3.zoomIdentity.translate(width / 2, height / 2 - 12).scale(scale));
}

// Dims all that does not touch a node, which makes room for the labels of its own arrows.
function stress(node) {
  const touches = ({source, target}) => source === node || target === node;
  const near = new Set(drawing.arrows.filter(touches).flatMap(arrow => [arrow.source, arrow.target]));
  nodeLayer.selectAll("a").classed("dimmed", other => node && other !== node && !near.has(other));
  edgeLayer.selectAll("a").classed("dimmed", arrow => node && !touches(arrow));
  label(node ? drawing.arrows.filter(touches) : drawing.arrows, node ? [...near] : drawing.nodes);
}

function choosePair(pair) {
  edgeLayer.selectAll("a").classed("chosen", function () { return this.dataset.pair === pair; });
}

// What the keyboard reaches comes into view.
svg.on("focusin", ({target}) => {
  const own = target.getBoundingClientRect(), all = svg.node().getBoundingClientRect();
  const seen = own.right > all.left && own.left < all.right
    && own.bottom > all.top && own.top < all.bottom;
  const item = d3.select(target).datum();
  if (item && !seen) svg.call(zoom.translateTo, (item.source ?? item).x, (item.source ?? item).y);
});
byId("zoom-in").onclick = () => svg.call(zoom.scaleBy, 1.4);
byId("zoom-out").onclick = () => svg.call(zoom.scaleBy, 1 / 1.4);
byId("fit").onclick = () => fit(0.2);
