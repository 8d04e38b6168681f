import {
  BufferAttribute,
  DynamicDrawUsage,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
} from "three";

/** One shape drawn many times. Each instance is a row of four-float attributes, written every frame. */
export class Instances {
  readonly geometry = new InstancedBufferGeometry();
  rows = new Float32Array(0);
  private buffer: InstancedInterleavedBuffer | undefined;
  private readonly stride: number;

  constructor(
    shape: Record<string, [values: Float32Array, size: number]>,
    private readonly fields: readonly string[],
  ) {
    this.stride = 4 * fields.length;
    for (const [name, [values, size]] of Object.entries(shape)) {
      this.geometry.setAttribute(name, new BufferAttribute(values, size));
    }
  }

  /** `write` gets each item, and where its row starts. */
  fill<T>(items: readonly T[], write: (item: T, rows: Float32Array, at: number) => void): void {
    const { geometry, stride } = this;
    if (!this.buffer || items.length * stride > this.rows.length) {
      // A buffer on the GPU cannot grow, so the old ones are freed.
      geometry.dispose();
      this.rows = new Float32Array(stride * Math.max(16, 2 * items.length));
      this.buffer = new InstancedInterleavedBuffer(this.rows, stride).setUsage(DynamicDrawUsage);
      for (const [index, name] of this.fields.entries()) {
        geometry.setAttribute(name, new InterleavedBufferAttribute(this.buffer, 4, 4 * index));
      }
    }
    for (let index = 0; index < items.length; index++)
      write(items[index] as T, this.rows, index * stride);
    geometry.instanceCount = items.length;
    this.buffer.clearUpdateRanges();
    this.buffer.addUpdateRange(0, Math.max(items.length, 1) * stride);
    this.buffer.needsUpdate = true;
  }
}

/** Writes red, green, blue and a fourth value. */
export function writeColour(rows: Float32Array, at: number, colour: number, fourth: number): void {
  rows[at] = (colour >> 16) / 255;
  rows[at + 1] = ((colour >> 8) & 255) / 255;
  rows[at + 2] = (colour & 255) / 255;
  rows[at + 3] = fourth;
}
