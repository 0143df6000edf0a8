// Matching what is typed against names, whatever their case, accents, punctuation or "the".

const PLAIN_LETTERS = {
  ø: "o",
  ł: "l",
  đ: "d",
  ð: "d",
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ı: "i",
  þ: "th",
};
const TIERS = 4;

/** "Guns N' Roses" has the words "guns n roses", the letters "gunsnroses" and the core "gunsroses". */
export function searchKeys(text) {
  const folded = text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^ -~]/gu, (sign) => PLAIN_LETTERS[sign] ?? (/\p{M}/u.test(sign) ? "" : sign))
    .trim();
  const words =
    folded
      .replace(/(?<=\w)\$|\$(?=[a-z])/g, "s")
      .replace(/(?<=[a-z])!(?=[a-z])/g, "i")
      .replace(/&| \+ /g, " and ")
      .replace(/['’.]/g, "")
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim() || folded; // a name may be all signs
  const letters = words.replaceAll(" ", "");
  const core = words.replace(/^the | (?:and|n)(?: the)? | the$| /g, "");
  return { folded, words: ` ${words}`, letters, core };
}

/** 0 for the name as it is written, 1 for it spelled otherwise, 2 for words that start so, 3 inside. */
function tierOf(name, query, starts) {
  if (name.folded === query.folded) return 0;
  if (name.core === query.core || name.letters === query.letters) return 1;
  if (name.core.startsWith(query.core) || starts.every((start) => name.words.includes(start))) {
    return 2;
  }
  return name.letters.includes(query.letters) ? 3 : null;
}

/** The best of `entries`, which are `searchKeys` with a `thing` each, the most prominent first. */
export function bestMatches(entries, text, most) {
  const query = searchKeys(text);
  const starts = query.words.match(/ [^ ]+/g) ?? [];
  const tiers = Array.from({ length: TIERS }, () => []);
  for (const entry of entries) {
    // A famous "The Who" goes before an obscure "Who", unless a spelling was typed to the letter.
    const tier = tierOf(entry, query, starts);
    const found = tiers[tier === 0 && query.folded === query.core ? 1 : tier];
    if (found?.length < most) found.push(entry.thing);
  }
  return tiers.flat().slice(0, most);
}
