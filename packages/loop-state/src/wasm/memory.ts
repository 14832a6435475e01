/** Lays out a module's memory, and keeps what must be in it before the first run. */
export class Memory {
  size = 0;
  private readonly contents: { address: number; data: Int32Array | Float64Array }[] = [];
  private readonly named = new Map<string, number>();

  /** Aligned for a vector. */
  reserve(bytes: number): number {
    const address = this.size;
    this.size += 16 * Math.ceil(bytes / 16);
    return address;
  }

  place(data: Int32Array | Float64Array): number {
    const address = this.reserve(data.byteLength);
    this.contents.push({ address, data });
    return address;
  }

  /** The address of constant data, which is stored once under its name. */
  constant(name: string, make: () => Int32Array | Float64Array): number {
    const address = this.named.get(name) ?? this.place(make());
    this.named.set(name, address);
    return address;
  }

  fill(buffer: ArrayBuffer): void {
    const bytes = new Uint8Array(buffer);
    for (const { address, data } of this.contents)
      bytes.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), address);
  }
}
