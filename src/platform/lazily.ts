/** An asynchronous function whose module is loaded on the first call. */
export function lazily<Job extends (...args: never[]) => Promise<unknown>>(load: () => Promise<Job>): Job {
  return (async (...args) => (await load())(...args)) as Job;
}
