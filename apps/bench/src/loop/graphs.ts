import { readFileSync } from "node:fs";

export interface GraphJson {
  schema: string;
  nodes: { id: string; data: Record<string, unknown> }[];
  edges: { id: string; source: string; target: string; data: Record<string, unknown> }[];
}

function fixture(name: string): GraphJson {
  return JSON.parse(readFileSync(`fixtures/loop/${name}`, "utf8"));
}

/** The hard-pity example with a ceiling of 90, rates of 0.6%, 5.1% and 94.3%, and this many tickets. */
export function banner(tickets: number): GraphJson {
  const changes: Record<string, object> = {
    tickets: { initial: tickets },
    roll_ssr: { flow: "6" },
    roll_sr: { flow: "51" },
    roll_r: { flow: "943" },
    allow_roll: { expr: "< 89" },
    allow_forced: { expr: ">= 89" },
  };
  const graph = fixture("hard-pity.json");
  for (const { id, data } of [...graph.nodes, ...graph.edges]) Object.assign(data, changes[id]);
  return graph;
}

/** Copies of the banner, each fed tickets by the commonest prize of the one before. */
export function chainOfBanners(nodes: number): GraphJson {
  const tile = banner(1000);
  const graph: GraphJson = { schema: tile.schema, nodes: [], edges: [] };
  for (let i = 0; i < nodes / tile.nodes.length; i++) {
    const own = (id: string): string => `${i}.${id}`;
    for (const node of tile.nodes) graph.nodes.push({ ...node, id: own(node.id) });
    for (const edge of tile.edges) {
      const feedsNext = edge.id === "bank_r" && graph.nodes.length < nodes;
      const target = feedsNext ? `${i + 1}.tickets` : own(edge.target);
      graph.edges.push({ ...edge, id: own(edge.id), source: own(edge.source), target });
    }
  }
  return graph;
}
