/** @jsxImportSource preact */
import type { Action } from "@tickwork/turn-pipeline";
import type { ComponentChildren, VNode } from "preact";
import type { Session } from "./session.ts";

export interface PanelProps {
  readonly session: Session;
}

interface ButtonProps extends PanelProps {
  /** An action to play, or something else to do. */
  readonly does: Action | (() => void);
  /** For a screen reader, where the row that the button is in says what it acts on. */
  readonly label?: string;
  readonly isOff?: boolean;
  readonly class?: string;
  readonly children: ComponentChildren;
}

/** It waits while a model writes. It is never `disabled`, which would throw the keyboard's focus away. */
export function Button({
  session,
  does,
  label,
  isOff = false,
  children,
  ...rest
}: ButtonProps): VNode {
  const isIdle = isOff || session.pending !== undefined;
  const act = (): void => void (typeof does === "function" ? does() : session.play(does));
  return (
    <button
      type="button"
      {...rest}
      aria-label={label}
      aria-disabled={isIdle}
      onClick={isIdle ? undefined : act}
    >
      {children}
    </button>
  );
}
