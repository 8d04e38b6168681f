// What all layers share: they draw flat, in CSS pixels, in the order in which they were added.

import {
  BufferAttribute,
  type BufferGeometry,
  DoubleSide,
  DynamicDrawUsage,
  GLSL3,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  type IUniform,
  Mesh,
  RawShaderMaterial,
} from "three";

export type Uniforms = Record<string, IUniform>;

export interface Shaders {
  vertex: string;
  /** Writes `colour`, with alpha already multiplied in. */
  fragment: string;
}

const PRECISION = "precision highp float;\nprecision highp int;\n";

const VERTEX_PRELUDE = `${PRECISION}
uniform vec2 viewport;

vec4 fromPixels(vec2 pixels) {
  return vec4((pixels / viewport * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}

vec3 unpackColour(float rgb) {
  return vec3(uvec3(rgb) >> uvec3(16, 8, 0) & 255u) / 255.0;
}
`;

export function flatMesh(
  geometry: BufferGeometry,
  shaders: Shaders,
  uniforms: Uniforms,
): Mesh<BufferGeometry, RawShaderMaterial> {
  const material = new RawShaderMaterial({
    glslVersion: GLSL3,
    vertexShader: VERTEX_PRELUDE + shaders.vertex,
    fragmentShader: `${PRECISION}out vec4 colour;\n${shaders.fragment}`,
    uniforms,
    transparent: true,
    premultipliedAlpha: true,
    depthTest: false,
    side: DoubleSide,
    forceSinglePass: true,
  });
  const mesh = new Mesh(geometry, material);
  mesh.frustumCulled = false;
  return mesh;
}

/** Gives the geometry one square, whose `corner` runs from (0, 0) to (1, 1). */
export function withSquare<T extends BufferGeometry>(geometry: T): T {
  geometry.setAttribute("corner", new BufferAttribute(Float32Array.of(0, 0, 1, 0, 0, 1, 1, 1), 2));
  geometry.setIndex([0, 1, 2, 2, 1, 3]);
  return geometry;
}

/** Any number of squares in one draw call, each with a row of floats for its attributes. */
export class Instances {
  readonly mesh: Mesh;
  /** Replaced when it grows: do not keep it across `row`. */
  data = new Float32Array(0);
  private readonly geometry = withSquare(new InstancedBufferGeometry());
  private readonly stride: number;
  private buffer: InstancedInterleavedBuffer | undefined;

  /** `attributes` gives each one's name and number of floats, in the row's order. */
  constructor(
    private readonly attributes: Record<string, number>,
    shaders: Shaders,
    uniforms: Uniforms,
  ) {
    this.stride = Object.values(attributes).reduce((sum, size) => sum + size);
    this.mesh = flatMesh(this.geometry, shaders, uniforms);
    this.mesh.visible = false;
  }

  /** Makes room for an instance, and gives where its row starts in `data`. */
  row(index: number): number {
    const start = index * this.stride;
    if (start >= this.data.length) this.grow(2 * index + 256);
    return start;
  }

  /** Sends the first `count` rows to the GPU, and draws that many from now on. */
  commit(count: number): void {
    this.geometry.instanceCount = count;
    this.mesh.visible = count > 0;
    if (!this.buffer || count === 0) return;
    this.buffer.addUpdateRange(0, count * this.stride);
    this.buffer.needsUpdate = true;
  }

  private grow(rows: number): void {
    const data = new Float32Array(rows * this.stride);
    data.set(this.data);
    this.data = data;
    // three.js cannot resize a buffer. Disposal frees the old one, and the geometry stays usable.
    this.geometry.dispose();
    this.buffer = new InstancedInterleavedBuffer(data, this.stride).setUsage(DynamicDrawUsage);
    let offset = 0;
    for (const [name, size] of Object.entries(this.attributes)) {
      this.geometry.setAttribute(name, new InterleavedBufferAttribute(this.buffer, size, offset));
      offset += size;
    }
  }
}
