export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function byId(a: { id: string }, b: { id: string }): number {
  return compareText(a.id, b.id);
}

export function unique<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

/** Groups in order of first appearance. */
export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The starting nodes and all that they lead to. */
export function reachable<Node>(
  starts: Iterable<Node>,
  next: (node: Node) => Iterable<Node>,
): Set<Node> {
  const found = new Set(starts);
  // A Set's iterator also visits what is added on the way.
  for (const node of found) for (const other of next(node)) found.add(other);
  return found;
}

/** Connected sets under a symmetric `neighbours`, each in the order of `nodes`. */
export function connected<Node>(
  nodes: readonly Node[],
  neighbours: (node: Node) => Iterable<Node>,
): Node[][] {
  const leaders = new Map<Node, Node>();
  for (const node of nodes) {
    if (leaders.has(node)) continue;
    for (const member of reachable([node], neighbours)) leaders.set(member, node);
  }
  return [...groupBy(nodes, (node) => leaders.get(node)).values()];
}

/**
 * The nodes with each after all that it leads to, and those that lead back to themselves.
 * Tarjan's algorithm, without recursion, since a chain can be longer than the call stack.
 */
export function dependencyOrder<Node>(
  nodes: readonly Node[],
  next: (node: Node) => readonly Node[],
): { order: Node[]; cyclic: Set<Node> } {
  const order: Node[] = [];
  const cyclic = new Set<Node>();
  const open: Node[] = [];
  const depths = new Map<Node, number>();
  const path: { node: Node; rest: Node[]; depth: number; low: number }[] = [];
  const enter = (node: Node): void => {
    path.push({ node, rest: next(node).toReversed(), depth: open.length, low: open.length });
    depths.set(node, open.push(node) - 1);
  };
  for (const root of nodes) {
    if (!depths.has(root)) enter(root);
    while (path.length > 0) {
      const top = path[path.length - 1];
      const other = top.rest.pop();
      if (other !== undefined) {
        const depth = depths.get(other);
        if (other === top.node) cyclic.add(other);
        if (depth === undefined) enter(other);
        else top.low = Math.min(top.low, depth);
        continue;
      }
      path.pop();
      if (top.low < top.depth) {
        path[path.length - 1].low = Math.min(path[path.length - 1].low, top.low);
        continue;
      }
      const component = open.splice(top.depth);
      for (const member of component) {
        depths.set(member, Infinity);
        order.push(member);
        if (component.length > 1) cyclic.add(member);
      }
    }
  }
  return { order, cyclic };
}
