/** Long work that yields wherever its caller may pause it. */
export type Steps<Result> = Generator<void, Result, void>;

export function withoutPause<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
