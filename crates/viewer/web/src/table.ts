/** Rows of a fixed size in one buffer, so that any number of objects makes no garbage. */
export class Table {
  /** Replaced when the table grows: do not keep it across `reserve`. */
  data = new DataView(new ArrayBuffer(0));
  capacity = 0;

  constructor(
    private readonly rowBytes: number,
    initialRows = 1024,
  ) {
    this.reserve(initialRows);
  }

  /** Makes room for that many rows, keeping what is there. New rows are zero. */
  reserve(rows: number): void {
    if (rows <= this.capacity) return;
    this.capacity = 2 ** Math.ceil(Math.log2(rows));
    const bytes = new Uint8Array(this.capacity * this.rowBytes);
    bytes.set(new Uint8Array(this.data.buffer));
    this.data = new DataView(bytes.buffer);
  }
}
