// Draws what gacha-pity has put into words.
import type { Listing } from "@tickwork/gacha-pity";
import type { ReactNode } from "react";
import { numbered, Table } from "../ui/layout.tsx";

export function Sentences({
  of,
  tone = "note",
}: {
  of: readonly string[];
  tone?: string;
}): ReactNode {
  return numbered(of).map(([i, text]) => (
    <p key={i} className={tone}>
      {text}
    </p>
  ));
}

export function ListingTable({ name, of }: { name: string; of: Listing }): ReactNode {
  return (
    <>
      <Table name={name} header={of.header} rows={of.rows} left={of.left} rowsAtFirst={15} />
      <Sentences of={of.notes} />
    </>
  );
}

interface Warning {
  readonly message: string;
  readonly file?: string;
  readonly line?: number;
}

export function Warnings({ of }: { of: readonly Warning[] }): ReactNode {
  const texts = of.map(({ file, line, message }) => {
    const place = [file, line].filter((part) => part !== undefined).join(":");
    return `△ ${place && `${place}: `}${message}`;
  });
  return <Sentences of={[...new Set(texts)]} tone="warning" />;
}
