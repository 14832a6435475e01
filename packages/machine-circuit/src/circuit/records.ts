/** A part, installed or in a tray. In a tray it keeps the slot that it last had. */
export interface PartRecord {
  readonly schema_version: 1;
  readonly instance_id: string;
  readonly slot_id: string;
  readonly definition_id: string;
  readonly definition_revision: number;
  readonly integrity: number;
}

export interface WireRecord {
  readonly wire_id: string;
  readonly first_module: string;
  readonly first_port: string;
  readonly second_module: string;
  readonly second_port: string;
}

/** One recipient's share of an emission, waiting in the queue. */
export interface ReceiptRecord {
  readonly wire_id: string;
  readonly source_module: string;
  readonly source_port: string;
  readonly target_module: string;
  readonly target_port: string;
  readonly due_tick: number;
  readonly sequence: number;
}

export interface CircuitRecord {
  readonly schema_version: 1;
  readonly board_definition_id: string;
  readonly board_revision: number;
  readonly host_capabilities: readonly string[];
  readonly powered: boolean;
  readonly tick_number: number;
  readonly sequence: number;
  readonly modules: readonly PartRecord[];
  readonly wires: readonly WireRecord[];
  readonly pending: readonly ReceiptRecord[];
}

/** Never saved: the counters start again at a restore. */
export interface CircuitDiagnostics {
  readonly tick_number: number;
  readonly pending_deliveries: number;
  readonly installed_modules: number;
  readonly wires: number;
  readonly delivered: number;
  /** Failed attempts and cancelled receipts. */
  readonly dropped: number;
  /** Emissions refused as overloads. */
  readonly rejected: number;
  readonly peak_pending: number;
  readonly last_delivery_attempts: number;
  readonly oldest_pending_age_ticks: number;
  /** Absent until a handler has gone wrong. */
  readonly last_fault?: HandlerFault;
}

/** A handler that threw, left a state that its definition does not allow, or failed an update. */
export interface HandlerFault {
  readonly module_id: string;
  readonly tick: number;
  readonly error_code: string;
  readonly message: string;
  /** Null if nothing was thrown, or what was thrown is no Error. */
  readonly stack: string | null;
}
