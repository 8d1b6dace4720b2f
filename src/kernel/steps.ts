/** Long work that yields wherever its caller may pause it. */
export type Steps<Result> = Generator<void, Result, void>;

export function withoutPause<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** Maps the items, with a chance to pause after each. */
export function* mapInSteps<Item, Result>(
  items: Iterable<Item>,
  map: (item: Item, index: number) => Result,
): Steps<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    results.push(map(item, results.length));
    yield;
  }
  return results;
}

/** As `mapInSteps`, where the work on one item has steps of its own. */
export function* stepThrough<Item, Result>(
  items: Iterable<Item>,
  map: (item: Item, index: number) => Steps<Result>,
): Steps<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    results.push(yield* map(item, results.length));
    yield;
  }
  return results;
}
