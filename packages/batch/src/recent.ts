/** Enough for a few commands that share a worker. */
const JOBS_KEPT = 4;

/** What was made for the jobs seen last. */
export class Recent<Value> {
  private readonly values = new Map<string, Promise<Value>>();

  get(jobId: string, make: () => Promise<Value>): Promise<Value> {
    const value = this.values.get(jobId) ?? make();
    this.values.delete(jobId);
    this.values.set(jobId, value);
    if (this.values.size > JOBS_KEPT) this.values.delete([...this.values.keys()][0]);
    value.catch(() => this.values.delete(jobId));
    return value;
  }
}
