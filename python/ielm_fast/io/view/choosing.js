// Chooses the part of a graph that is drawn.

const laneOf = fact => `${fact.subject.number} ${fact.stance}`;

// An entity with its most telling neighbours.
function around(centre, some, {ranked, count}, room) {
  const weight = entity =>
    INTEREST[entity.kind] * (count(entity) + Math.log(1 + entity.facts.length) / 2);
  const others = d3.sort(ranked.filter(entity => entity !== centre), entity => -weight(entity));
  const lanes = d3.rollup(some, own => new Set(own.map(laneOf)).size, fact => otherEnd(fact, centre));
  // A neighbour with several arrows takes more room.
  const needed = d3.cumsum(others, entity => (1 + lanes.get(entity)) / 2);
  return new Set([centre, ...others.filter((_, place) => !place || needed[place] < room)]);
}

// The main entities, then those that join them to each other, then a neighbour for each in turn.
function overview(some, {ranked, count}, room) {
  if (ranked.length <= room) return new Set(ranked);
  const chosen = new Set(ranked.slice(0, Math.ceil(room * 0.55)));
  const neighbours = new Map([...chosen].map(entity => [entity, new Set()])), joins = new Map();
  for (const {subject, object} of some) {
    if (subject === object) continue;
    neighbours.get(subject)?.add(object);
    neighbours.get(object)?.add(subject);
  }
  for (const own of neighbours.values()) {
    for (const entity of own) joins.set(entity, (joins.get(entity) ?? 0) + 1);
  }
  const weight = entity => INTEREST[entity.kind] * (joins.get(entity) ** 2 + Math.log(count(entity)));
  const waiting = [...neighbours.values()].map(own => ({
    drawn: [...own].filter(entity => chosen.has(entity)).length,
    own, next: d3.sort(own, weight),
  }));
  while (chosen.size < room) {
    for (const {next} of waiting) while (chosen.has(next.at(-1))) next.pop();
    const loneliest = d3.least(waiting.filter(({next}) => next.length), ({drawn}) => drawn);
    const entity = loneliest?.next.pop() ?? ranked.find(entity => !chosen.has(entity));
    chosen.add(entity);
    for (const main of waiting) main.drawn += main.own.has(entity);
  }
  return chosen;
}

// One arrow stands for the facts from one entity to another that have one stance. The arrows
// between two entities each get a `lane` of their own.
function arrowsBetween(nodes, some) {
  const nodeOf = new Map(nodes.map(node => [node.entity, node]));
  const drawn = some.filter(({subject, object}) =>
    subject !== object && nodeOf.has(subject) && nodeOf.has(object));
  const pairs = d3.group(drawn, ({subject, object}) => [subject.number, object.number].sort().join());
  return [...pairs.values()].flatMap(pair => {
    const groups = [...d3.group(pair, laneOf).values()];
    return groups.map((own, place) => {
      // It is labelled with a relation that is frequent and short.
      const relations = d3.sort(d3.group(own, fact => fact.relation).values(),
        same => -d3.sum(same, fact => fact.confidence) / Math.sqrt(10 + same[0].relation.length));
      const [first] = relations[0], forward = first.subject === pair[0].subject;
      return {
        source: nodeOf.get(first.subject), target: nodeOf.get(first.object), facts: own, first,
        further: relations.length - 1, lanes: groups.length,
        lane: place - (groups.length - 1) / 2, forward,
      };
    });
  });
}
