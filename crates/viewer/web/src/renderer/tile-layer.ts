import { BufferGeometry, Group, LinearFilter, Texture, Vector4 } from "three";
import type { MapModel } from "../map/map-model";
import type { Box } from "../map/mercator";
import { type Patch, type Tile, TileCache, tilesInView } from "../map/tiles";
import { flatMesh, type Shaders, type Uniforms, withSquare } from "./gpu";

const SHADERS: Shaders = {
  vertex: `
uniform vec4 onScreen;
uniform vec4 inImage;
in vec2 corner;
out vec2 uv;

void main() {
  uv = mix(inImage.xy, inImage.zw, corner);
  gl_Position = fromPixels(mix(onScreen.xy, onScreen.zw, corner));
}`,
  fragment: `
uniform sampler2D image;
in vec2 uv;

void main() {
  colour = vec4(texture(image, uv).rgb, 1.0);
}`,
};

type TileTexture = Texture<ImageBitmap>;

export interface TileSet {
  load(tile: Tile): Promise<ImageBitmap>;
  /** Each takes a quarter of a megabyte. */
  kept: number;
  deepest?: number;
}

/** Pictures of the ground. */
export class TileLayer {
  readonly group = new Group();
  private readonly square = withSquare(new BufferGeometry());
  private readonly cache: TileCache<TileTexture>;
  private readonly pool: ReturnType<TileLayer["addMesh"]>[] = [];

  constructor(
    private readonly map: MapModel,
    private readonly uniforms: Uniforms,
    private readonly set: TileSet,
    changed: () => void,
  ) {
    this.cache = new TileCache(
      {
        load: async (tile) => toTexture(await set.load(tile)),
        release(texture) {
          texture.dispose();
          texture.image.close();
        },
        changed,
      },
      set.kept,
    );
  }

  clear(): void {
    this.cache.clear();
  }

  get loading(): boolean {
    return this.cache.busy;
  }

  /** Draws only within `covers`. */
  update(covers: Box | undefined): void {
    const patches = covers
      ? this.cache.patches(tilesInView(this.map.view, covers, this.set.deepest))
      : [];
    for (const { mesh } of this.pool) mesh.visible = false;
    patches.forEach((patch, index) => {
      this.pool[index] ??= this.addMesh();
      if (covers) this.show(patch, covers, this.pool[index]);
    });
  }

  private show(
    { tile, source, image }: Patch<TileTexture>,
    covers: Box,
    target: ReturnType<TileLayer["addMesh"]>,
  ): void {
    const { view } = this.map;
    const shown = view.box();
    const side = 2 ** -tile.z;
    const turn = Math.floor(tile.x * side - covers.right) + 1;
    // Cut to the view as well, because a float cannot hold the far corner of a magnified tile.
    const left = Math.max(tile.x * side, covers.left + turn, shown.left);
    const right = Math.min((tile.x + 1) * side, covers.right + turn, shown.right);
    const top = Math.max(tile.y * side, covers.top, shown.top);
    const bottom = Math.min((tile.y + 1) * side, covers.bottom, shown.bottom);
    if (left >= right || top >= bottom) return;
    const x = (at: number) => (at - shown.left) * view.scale;
    const y = (at: number) => (at - shown.top) * view.scale;
    const u = (at: number) => at * 2 ** source.z - source.x;
    const v = (at: number) => at * 2 ** source.z - source.y;
    target.onScreen.value.set(x(left), y(top), x(right), y(bottom));
    target.inImage.value.set(u(left), v(top), u(right), v(bottom));
    target.image.value = image;
    target.mesh.visible = true;
  }

  private addMesh() {
    const own = {
      onScreen: { value: new Vector4() },
      inImage: { value: new Vector4() },
      image: { value: null as Texture | null },
    };
    const mesh = flatMesh(this.square, SHADERS, { ...this.uniforms, ...own });
    this.group.add(mesh);
    return { mesh, ...own };
  }
}

function toTexture(image: ImageBitmap): TileTexture {
  const texture = new Texture(image);
  texture.generateMipmaps = false;
  texture.minFilter = LinearFilter;
  texture.needsUpdate = true;
  return texture;
}
