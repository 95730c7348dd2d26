// Places nodes so that none overlap, and the labels of arrows where they have room.

const ROW = 34, MARGIN = 10, LANE = 17;

const columnsIn = width => width < 600 ? 1 : 2;

// Neighbours stand in columns beside their centre, to be read like a list. Those whose facts point
// to it come first, and so on the left.
function star(nodes, arrows, width, height) {
  const [centre, ...others] = nodes, inward = new Map();
  for (const {source, target, facts, lanes} of arrows) {
    const other = source === centre ? target : source;
    other.height = Math.max(other.height, lanes * LANE);
    inward.set(other, (inward.get(other) ?? 0) + (other === source ? 1 : -1) * facts.length);
  }
  const two = columnsIn(width) === 2, edge = Math.min(width / 2, two ? 440 : 240) - MARGIN;
  const sides = d3.sort(others, node => -Math.sign(inward.get(node)));
  const heights = d3.cumsum(sides, node => node.height + 8), families = Object.keys(FAMILIES);
  const half = two ? d3.bisect(heights, heights.at(-1) / 2 + 8) : 0;
  Object.assign(centre, {x: two ? 0 : centre.width / 2 - edge, y: 0});
  centre.stem = two ? 0 : 12 - centre.width / 2; // where its arrows start, from its middle
  centre.bend = two ? Math.max(centre.width / 2 + 14, edge / 6) : 26;
  for (const [side, own] of [[-1, sides.slice(0, half)], [1, sides.slice(half)]]) {
    const sorted = d3.sort(own, node => families.indexOf(node.entity.family));
    const column = two ? sorted : side > 0 ? [centre, ...sorted] : [];
    const filled = d3.sum(column, node => node.height);
    const gap = Math.max(6, Math.min(30, (height - 50 - filled) / column.length));
    const inner = edge - d3.max(own, node => node.width);
    let y = -(filled + gap * (column.length - 1)) / 2;
    for (const node of column) {
      node.y = y + node.height / 2;
      y += node.height + gap;
      if (node !== centre) node.x = side * (inner + node.width / 2);
    }
  }
}

// Of a few force layouts, the one with the most labels and the fewest arrows under other nodes.
function web(nodes, arrows, width, height) {
  const random = d3.randomLcg(1);
  const tried = d3.range(Math.min(8, Math.ceil(180 / nodes.length))).map(() => {
    for (const node of nodes) [node.x, node.y] = [width * (random() - 0.5), height * (random() - 0.5)];
    settle(nodes, arrows, width, height);
    for (const node of nodes) [node.left, node.top] = [node.x, node.y];
    for (const arrow of arrows) Object.assign(arrow, bow(arrow), {spot: null});
    placeLabels(arrows, nodes);
    const hidden = ({points}) => nodes.some(node => points.some(point => covers(node, point, 0)));
    const merit = d3.sum(arrows, arrow => Boolean(arrow.spot) - 2 * hidden(arrow));
    return {merit, places: nodes.map(({x, y}) => ({x, y}))};
  });
  d3.greatest(tried, ({merit}) => merit).places.forEach((place, at) => Object.assign(nodes[at], place));
}

// Moves the nodes until they fill a box of this size.
function settle(nodes, arrows, width, height) {
  const links = arrows.map(({source, target, texts}) => ({source, target, label: texts[1].width}));
  const spacing = Math.min(190, Math.sqrt(width * height / nodes.length));
  const simulation = d3.forceSimulation(nodes).stop()
    .force("link", d3.forceLink(links).distance(spacing * 0.6))
    .force("charge", d3.forceManyBody().strength(-3 * spacing))
    .force("x", d3.forceX().strength(0.12 * height / width))
    .force("y", d3.forceY().strength(0.12 * width / height));
  simulation.tick(150);
  for (const [axis, size] of [["x", width - 120], ["y", height - 60]]) {
    const extent = d3.extent(nodes, node => node[axis]);
    const reach = Math.min(size, 2 * (extent[1] - extent[0])) / 2;
    const scale = d3.scaleLinear(extent, [-reach, reach]);
    for (const node of nodes) node[axis] = scale(node[axis]);
  }
  // Then each arrow is given the length that its label needs.
  const length = ({source, target, label}) => {
    const angle = Math.atan2(target.y - source.y, target.x - source.x);
    const rim = ({width, height}) =>
      Math.min(width / Math.abs(Math.cos(angle)), height / Math.abs(Math.sin(angle))) / 2;
    const now = Math.hypot(target.x - source.x, target.y - source.y);
    return Math.max(spacing * 0.9, now * 0.97, label + 45 + rim(source) + rim(target));
  };
  simulation.force("charge", null).force("x", null).force("y", null)
    .force("link", d3.forceLink(links).strength(0.4))
    .force("room", d3.forceCollide(spacing * 0.4).strength(0.3))
    .force("clear", () => clear(nodes, links))
    .force("apart", () => separate(nodes, width, height, 14))
    .alpha(0.4).alphaDecay(0.012);
  for (let round = 0; round < 9; round++) {
    simulation.force("link").distance(length);
    simulation.tick(10);
  }
  for (let round = 0; round < 200 && separate(nodes, width, height, 4); round++);
}

// Pushes nodes off the arrows of others, which would seem to end at them.
function clear(nodes, links) {
  for (const {source, target} of links) {
    const length = Math.hypot(target.x - source.x, target.y - source.y) || 1;
    const x = (target.x - source.x) / length, y = (target.y - source.y) / length;
    for (const node of nodes) {
      const along = (node.x - source.x) * x + (node.y - source.y) * y;
      if (node === source || node === target || along < 0 || along > length) continue;
      const aside = (node.y - source.y) * x - (node.x - source.x) * y;
      const needed = (Math.abs(y) * node.width + Math.abs(x) * node.height) / 2 + 10;
      const push = Math.max(0, needed - Math.abs(aside)) * (aside < 0 ? -0.15 : 0.15);
      if (!push) continue;
      for (const [moved, share] of [[node, 1], [source, along / length - 1], [target, -along / length]]) {
        moved.x -= y * push * share;
        moved.y += x * push * share;
      }
    }
  }
}

// Pushes boxes out of each other and into the frame, and says whether any overlapped.
function separate(nodes, width, height, gap) {
  let moved = false;
  const within = (at, size, room) =>
    Math.max((size - room) / 2 + MARGIN, Math.min((room - size) / 2 - MARGIN, at));
  for (let i = 0; i < nodes.length; i++) {
    const a = nodes[i];
    a.x = within(a.x, a.width, width);
    a.y = within(a.y, a.height, height - 40);
    for (let j = 0; j < i; j++) {
      const b = nodes[j], x = (a.width + b.width) / 2 + gap - Math.abs(a.x - b.x);
      const y = (a.height + b.height) / 2 + gap - Math.abs(a.y - b.y);
      if (x <= 0 || y <= 0) continue;
      const axis = x < y ? "x" : "y", push = (Math.min(x, y) / 2 + 0.5) * (a[axis] < b[axis] ? -1 : 1);
      a[axis] += push;
      b[axis] -= push;
      moved = true;
    }
  }
  return moved;
}

const covers = (node, [x, y], gap) =>
  Math.abs(x - node.left) < node.width / 2 + gap && Math.abs(y - node.top) < node.height / 2 + gap;

// An arrow's `points` lie a few pixels apart and outside its nodes. They bear its label and its head.
function pointsAlong({source, target}, length, at) {
  const steps = Math.max(1, Math.min(400, Math.ceil(length / 3)));
  const points = d3.range(steps + 1).map(step => at(step / steps));
  const outside = points.filter(point => !covers(source, point, 1) && !covers(target, point, 1));
  return outside.length > 1 ? outside : [points[0], points.at(-1)];
}

function bow(arrow) {
  const {source, target} = arrow, lane = arrow.forward ? arrow.lane : -arrow.lane;
  const x = target.left - source.left, y = target.top - source.top, length = Math.hypot(x, y) || 1;
  const points = pointsAlong(arrow, length, t => {
    const aside = (Math.sign(lane) * 6 + lane * LANE * 4 * t * (1 - t)) / length;
    return [source.left + x * t - y * aside, source.top + y * t + x * aside];
  });
  return {points, path: d3.line()(points.filter((_, at) => !(at % 4) || at === points.length - 1))};
}

// It bends away from the centre and then runs level, so that its label reads as a line of text.
function branch(arrow, centre) {
  const outward = arrow.source === centre, other = outward ? arrow.target : arrow.source;
  const stem = centre.left + centre.stem, y = other.top + arrow.lane * LANE;
  const side = other.left < stem ? -1 : 1, knee = stem + side * centre.bend;
  const points = pointsAlong(arrow, Math.abs(other.left - knee), t => [knee + (other.left - knee) * t, y]);
  const path = `M${stem} ${centre.top}C${stem} ${y} ${stem} ${y} ${points[0]}L${points.at(-1)}`;
  return {points: outward ? points : points.reverse(), path};
}

// Gives each arrow a `spot` for its label, or none. `texts` are its wordings, the longest first.
// A label lies on no other label, node or arrow.
function placeLabels(arrows, nodes) {
  const taken = d3.quadtree(), cell = ([x, y]) => Math.round(x / 6) * 1e5 + Math.round(y / 6);
  const lines = new Map(); // the arrow that runs through each cell, or null for several
  for (const arrow of arrows) {
    for (const key of arrow.points.map(cell)) {
      lines.set(key, !lines.has(key) || lines.get(key) === arrow ? arrow : null);
    }
  }
  const crossed = (dot, arrow) => lines.has(cell(dot)) && lines.get(cell(dot)) !== arrow;
  for (const arrow of arrows) {
    const {points} = arrow, [x0, y0] = points[0], [x1, y1] = points.at(-1);
    const length = Math.hypot(x1 - x0, y1 - y0), angle = Math.atan((y1 - y0) / (x1 - x0 || 1e-9));
    for (const {text, width} of arrow.texts) {
      const slack = length - width - 16;
      for (const share of slack < 0 || arrow.spot ? [] : [0.5, 0.25, 0.75, 0, 1]) {
        const along = 4 + width / 2 + slack * share;
        const [x, y] = points[Math.round(along / length * (points.length - 1))];
        const dots = d3.range(-width / 2, width / 2 + 3, 4)
          .map(offset => [x + offset * Math.cos(angle), y + offset * Math.sin(angle)]);
        const blocked = dot =>
          crossed(dot, arrow) || taken.find(...dot, 13) || nodes.some(node => covers(node, dot, 1));
        if (dots.some(blocked)) continue;
        taken.addAll(dots);
        arrow.spot = {x, y, degrees: angle * 180 / Math.PI, text};
        break;
      }
    }
  }
}
