const VOCABULARY = 1000;
const PAGES = 24;

export type Corpus = string[][];

/** Pages of made-up words whose frequencies follow Zipf's law, the same on every run. */
export function makeCorpus(pageBytes: number): Corpus {
  let state = 1;
  const random = (): number => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const letter = (): string => String.fromCharCode(97 + Math.floor(26 * random()));
  const words = Array.from({ length: VOCABULARY }, (_, rank) =>
    Array.from({ length: 3 + (rank % 7) }, letter).join(''),
  );
  return Array.from({ length: PAGES }, () => {
    const page: string[] = [];
    for (let bytes = 0; bytes < pageBytes; bytes += page.at(-1)!.length + 1) {
      page.push(words[Math.floor(VOCABULARY ** random()) - 1]!);
    }
    return page;
  });
}

/** What the counters get for the first pages of the input, which goes round the corpus: `PAGE WORD COUNT`. */
export function expectedCounts(corpus: Corpus, pages: number): Set<string> {
  const counts = corpus.map((page) =>
    [...new Set(page)].map((word) => `${word} ${page.filter((any) => any === word).length}`),
  );
  return new Set(
    Array.from({ length: pages }, (_, page) => counts[page % PAGES]!.map((count) => `${page} ${count}`)).flat(),
  );
}
