/** Keeps the first of the things that go wrong, which the later ones mostly follow from. */
export class FirstFailure {
  /** Rejects with it. */
  readonly happened: Promise<never>;
  report!: (error: Error) => void;

  constructor() {
    this.happened = new Promise((_, reject) => {
      this.report = reject;
    });
    this.happened.catch(() => {});
  }

  /** The work's result, unless there is a failure first. */
  unless<T>(work: Promise<T>): Promise<T> {
    return Promise.race([this.happened, work]);
  }
}
