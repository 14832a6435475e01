// Unsaved edits, kept in the browser so that they outlast the page and the server.

/** A file as it was on disk when the edits began. */
export interface Base {
  readonly version: string;
  readonly content?: string;
}

/** By file: what it holds in the editor, and what this was made from. */
export type Draft = readonly (readonly [name: string, content: string, base: Base])[];

export class Drafts {
  private readonly prefix: string;
  private readonly key: string;

  /** Each tab has a draft of its own, so that one cannot wipe out another's. */
  constructor(model: string) {
    this.prefix = `tickwork-studio ${model} `;
    this.key = this.prefix + crypto.randomUUID();
  }

  /** Takes over the latest draft that no open tab is working on. */
  async adopt(): Promise<Draft> {
    void navigator.locks.request(this.key, () => new Promise(() => {}));
    try {
      const { held = [] } = await navigator.locks.query();
      // After a reload, the lock of the page before may linger.
      const previous = sessionStorage.getItem(this.prefix);
      const isReload = performance
        .getEntriesByType("navigation")
        .some((entry) => (entry as PerformanceNavigationTiming).type !== "navigate");
      const isOwn = (key: string): boolean => isReload && key === previous;
      const [latest] = Object.keys(localStorage)
        .filter((key) => key.startsWith(this.prefix))
        .filter((key) => isOwn(key) || !held.some(({ name }) => name === key))
        .map((key) => ({ key, ...JSON.parse(localStorage[key]) }))
        .sort((a, b) => Number(isOwn(b.key)) - Number(isOwn(a.key)) || b.at - a.at);
      sessionStorage.setItem(this.prefix, this.key);
      if (!latest) return [];
      localStorage.removeItem(latest.key);
      this.keep(latest.draft);
      return latest.draft;
    } catch {
      return [];
    }
  }

  /** False if the browser has no room, or lets pages keep nothing. */
  keep(draft: Draft): boolean {
    try {
      if (draft.length === 0) localStorage.removeItem(this.key);
      else localStorage.setItem(this.key, JSON.stringify({ at: Date.now(), draft }));
      return true;
    } catch {
      return draft.length === 0;
    }
  }
}
