const CAPACITY = 60;
const STEPS_PER_DEGREE = 1e7;

/** The last places where an object was, oldest first. */
export class TrackHistory {
  length = 0;
  private next = 0;
  private readonly ring = new Int32Array(2 * CAPACITY);

  push(latitude: number, longitude: number): void {
    this.ring[2 * this.next] = Math.round(latitude * STEPS_PER_DEGREE);
    this.ring[2 * this.next + 1] = Math.round(longitude * STEPS_PER_DEGREE);
    this.next = (this.next + 1) % CAPACITY;
    this.length = Math.min(this.length + 1, CAPACITY);
  }

  latitude(index: number): number {
    return this.read(index, 0);
  }

  longitude(index: number): number {
    return this.read(index, 1);
  }

  private read(index: number, field: number): number {
    const place = (this.next - this.length + index + CAPACITY) % CAPACITY;
    return (this.ring[2 * place + field] ?? 0) / STEPS_PER_DEGREE;
  }
}
