// What a model has besides its diagram, parsed: units, tables, traits and rules.
import type { Path } from "@tickwork/documents";
import type { Each, Expression, Reference, Span, Written } from "../expression/syntax.ts";
import type { Activation } from "../graph/plan.ts";

export type Key = number | string;

export interface Table {
  readonly id: string;
  /** All numbers, in ascending order, or all text. */
  readonly keys: readonly Key[];
  /** A plain table has one column, whose name is empty. Null is an empty cell. */
  readonly columns: ReadonlyMap<string, readonly (Key | null)[]>;
}

export const isPlain = ({ columns }: Table): boolean => columns.has("");
export const hasNumberKeys = ({ keys }: Table): boolean => typeof keys[0] === "number";

/** An expression, and where it was written. */
export interface Term extends Written {
  readonly body: Expression;
}

export type Statement = Written &
  (
    | {
        readonly kind: "change";
        readonly target: Expression;
        readonly operator: string;
        readonly value: Expression;
      }
    | ({ readonly kind: "let"; readonly name: string; readonly value: Expression } & Span)
    | {
        readonly kind: "if";
        readonly branches: readonly { readonly test?: Term; readonly block: Block }[];
      }
    | { readonly kind: "for"; readonly each: Each; readonly block: Block }
    | { readonly kind: "run"; readonly rule: Reference; readonly key?: Expression }
    | { readonly kind: "reset"; readonly targets: readonly Expression[] }
    | { readonly kind: "end" }
  );

export type Block = readonly Statement[];

/** An entry of `pay` or `gain`. */
export interface Amount {
  readonly target: Term;
  readonly amount: Term;
}

export interface Rule {
  readonly id: string;
  readonly label: string;
  readonly path: Path;
  readonly activation: Activation;
  readonly every?: Term;
  readonly from?: Term;
  readonly each?: Each;
  readonly test?: Term;
  readonly choice?: Term & { readonly way: "lowest" | "highest" | "random" };
  readonly pay: readonly Amount[];
  readonly gain: readonly Amount[];
  readonly block: Block;
  readonly allow: readonly string[];
  /** Its earlier names, the latest first. */
  readonly was: readonly string[];
}

export interface Script {
  /** What a step is called. */
  readonly stepName: string;
  /** The steps in each other unit of time. */
  readonly units: ReadonlyMap<string, number>;
  readonly tables: ReadonlyMap<string, Table>;
  readonly traits: ReadonlyMap<string, Term>;
  readonly rules: ReadonlyMap<string, Rule>;
  /** Names that could not be read, so that their uses need no message of their own. */
  readonly broken: ReadonlySet<string>;
}

/** The block's statements and all those inside them. */
export function statementsOf(block: Block): Statement[] {
  return block.flatMap((each) => {
    const inner =
      each.kind === "if"
        ? each.branches.flatMap(({ block }) => block)
        : each.kind === "for"
          ? each.block
          : [];
    return [each, ...statementsOf(inner)];
  });
}

function expressionsIn(block: Block): Expression[] {
  return block.flatMap((each): Expression[] => {
    switch (each.kind) {
      case "change":
        return [each.target, each.value];
      case "let":
        return [each.value];
      case "if":
        return each.branches.flatMap(({ test, block }) => [
          ...(test ? [test.body] : []),
          ...expressionsIn(block),
        ]);
      case "for":
        return [each.each.set, ...expressionsIn(each.block)];
      case "run":
        return each.key ? [each.key] : [];
      default:
        return each.kind === "reset" ? [...each.targets] : [];
    }
  });
}

/** In the order that numbers a rule's draws. */
export function expressionsOf({
  test,
  choice,
  pay,
  gain,
  block,
  each,
  every,
  from,
}: Rule): Expression[] {
  const terms = [
    test,
    choice,
    ...[...pay, ...gain].flatMap(({ target, amount }) => [target, amount]),
  ];
  const bodies = (some: (Term | undefined)[]): Expression[] =>
    some.flatMap((term) => term?.body ?? []);
  return [
    ...bodies(terms),
    ...expressionsIn(block),
    ...(each ? [each.set] : []),
    ...bodies([every, from]),
  ];
}

/** The names of the rules that it runs. */
export function runsOf({ block }: Rule): string[] {
  return statementsOf(block).flatMap((each) => (each.kind === "run" ? each.rule.id : []));
}
