// The graph, from the page's tables.

const rowsOf = name => JSON.parse(document.getElementById(`${name}-rows`).textContent);

// Types are coloured by family.
const FAMILIES = {
  person: "person", organisation: "organisation", place: "place", work: "work or event",
  name: "other name", value: "date or amount", concept: "concept",
};
const FAMILY_OF_TYPE = new Map(Object.entries({
  PER: "person", ORG: "organisation", LOC: "place", WORK: "work", PRODUCT: "work", EVENT: "work",
}));
// How much an entity of each kind tells a reader. A local one is an unresolved "he" or "the film".
const INTEREST = {name: 1, value: 0.3, concept: 0.15, local: 0.02};

const entities = rowsOf("entities").map(
  ([id, label, type, kind, aliases, mentions, documents, kbId], number) => ({
    id, label, type, kind, aliases: aliases ?? [], mentions, documents, kbId, number, facts: [],
    family: kind === "name" ? FAMILY_OF_TYPE.get(type) ?? "name"
      : kind === "value" ? "value" : "concept",
  }));
const entityById = new Map(entities.map(entity => [entity.id, entity]));

const documents = rowsOf("documents").map(
  ([source, id, title], number) => ({source, id, title, number}));

const sentences = rowsOf("sentences").map(
  ([document, index, page, text]) => ({document: documents[document], index, page, text}));

// Spans are the starts and ends of a slot's parts, in code points of the sentence.
const facts = rowsOf("facts").map(([
  subject, relation, object, confidence, sentence, subjectSpans, relationSpans, objectSpans,
  negated, modality, attribution, time, qualifiers, code, others,
]) => ({
  subject: entities[subject], relation, object: entities[object], confidence,
  sentence: sentences[sentence], subjectSpans, relationSpans, objectSpans,
  negated, modality, attribution, time, qualifiers: qualifiers ?? [], code,
  others, // the numbers of the other sentences that a merged fact stands for
  stance: negated ? "negated" : modality || attribution !== null ? "hedged" : "plain",
}));
for (const fact of facts) for (const entity of endsOf(fact)) entity.facts.push(fact);

function endsOf({subject, object}) {
  return subject === object ? [subject] : [subject, object];
}

function otherEnd(fact, entity) {
  return fact.subject === entity ? fact.object : fact.subject;
}

// Why a fact is not a plain assertion.
function caveatsOf({negated, modality, attribution}) {
  return [negated && "negated", modality, attribution !== null && `according to ${attribution}`]
    .filter(Boolean);
}

// The entities of some facts, each with its number of them. Names come first.
function tally(some) {
  const counts = new Uint32Array(entities.length), found = [];
  for (const {subject, object} of some) {
    if (!counts[subject.number]++) found.push(subject);
    if (object !== subject && !counts[object.number]++) found.push(object);
  }
  const count = entity => counts[entity.number];
  found.sort((a, b) => INTEREST[b.kind] - INTEREST[a.kind] || count(b) - count(a)
    || b.facts.length - a.facts.length || a.number - b.number);
  return {ranked: found, count};
}

// The best claims are confident, repeated, and between well-known names.
function worth(repeats) {
  const {subject, object, confidence, others} = repeats[0];
  const fame = entity => INTEREST[entity.kind] * (1 + Math.log(entity.facts.length) / 4);
  const sources = repeats.length + (others?.length ?? 0);
  return confidence ** 2 * (1 + fame(subject) + fame(object)) * (1 + Math.log(sources) / 4);
}

// Gathers the facts that say the same. Each group starts with its most confident.
function repeatsOf(some) {
  const groups = d3.group(some, fact => fact.subject.number * entities.length + fact.object.number);
  const claim = fact =>
    JSON.stringify([fact.relation.toLowerCase(), caveatsOf(fact), fact.time, fact.qualifiers]);
  return [...groups.values()]
    .flatMap(pair => pair.length > 1 ? [...d3.group(pair, claim).values()] : [pair])
    .map(group => group.length > 1 ? group.sort((a, b) => b.confidence - a.confidence) : group);
}
