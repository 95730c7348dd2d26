// Finds whole words, whatever their case, accents and apostrophes.

const LETTERS = {ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ß: "ss", æ: "ae", œ: "oe", ı: "i"};

// The words of a text, between spaces. "John's" is both "john" and "johns", unless it is asked for.
function fold(text, asked = false) {
  let plain = text.toLowerCase();
  if (/[^\0-\x7f]/.test(plain)) {
    plain = plain.replace(/[’‘ʼʻ´′]/g, "'").normalize("NFKD").toLowerCase()
      .replace(/[\p{M}\p{Cf}]/gu, "").replace(/[øłđðþßæœı]/g, letter => LETTERS[letter]);
  }
  plain = plain.replace(/\b([a-z])\.(?=[a-z]\b)/g, "$1").replace(/[^\p{L}\p{N}']+/gu, " ");
  if (plain.includes("'")) {
    const parted = asked ? [] : plain.split(" ").filter(word => word.includes("'"));
    plain = [plain.replaceAll("'", ""), ...parted.map(word => word.replaceAll("'", " "))].join(" ");
  }
  return ` ${plain.trim()} `;
}

const namesOf = entity => entity.names ??= [entity.label, ...entity.aliases].map(name => fold(name));
const wordsOf = sentence => sentence.words ??= fold(sentence.text);
const restOf = fact => fact.words ??=
  fold([fact.relation, fact.code, fact.attribution, fact.time, ...fact.qualifiers].join(" "));

// `named` are the entities with such a name. `stated` are the facts with the words in them, and
// `nearby` those that have them only in their sentence.
function search(query) {
  const whole = fold(query, true), words = whole.split(" ").filter(Boolean).map(word => ` ${word} `);
  const called = entity => namesOf(entity).includes(whole);
  if (!words.length) return {named: [], called, stated: [], nearby: []};
  // A last word that is nowhere in full is still being typed.
  const last = words.at(-1), typed = [...words.slice(0, -1), last.trimEnd()];
  const known = entities.some(entity => namesOf(entity).some(name => name.includes(last)))
    || sentences.some(sentence => wordsOf(sentence).includes(last))
    || facts.some(fact => restOf(fact).includes(last));
  const wanted = known ? words : typed;
  const stated = [], nearby = [];
  for (const fact of facts) {
    const {subject, object} = fact, own = [namesOf(subject)[0], namesOf(object)[0], restOf(fact)];
    const has = word => own.some(text => text.includes(word));
    if (wanted.every(has) || called(subject) || called(object)) stated.push(fact);
    else if (wanted.every(word => has(word) || wordsOf(fact.sentence).includes(word))) {
      nearby.push(fact);
    }
  }
  const fits = (entity, all) => namesOf(entity).some(name => all.every(word => name.includes(word)));
  const closeness = entity => called(entity) ? 2 : Number(fits(entity, words));
  return {named: entities.filter(entity => fits(entity, typed)), called, closeness, stated, nearby};
}
