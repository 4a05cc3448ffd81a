/** Far more than can be in doubt at one time. */
const MAX_REMEMBERED = 200;

/** Lets a caller that lost its connection repeat a call, and have it done once. */
export class Once<Result> {
  private readonly results = new Map<string, Promise<Result>>();

  /** A task that failed is forgotten, so that it can be tried again. */
  run(key: string | undefined, task: () => Promise<Result>): Promise<Result> {
    if (key === undefined) return task();

    const result = this.results.getOrInsertComputed(key, task);
    result.catch(() => this.results.delete(key));
    for (const old of [...this.results.keys()].slice(0, -MAX_REMEMBERED)) this.results.delete(old);
    return result;
  }
}
