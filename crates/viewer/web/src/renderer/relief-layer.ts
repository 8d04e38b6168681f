import { BufferGeometry, Group, LinearFilter, Texture, Vector4 } from "three";
import type { MapModel } from "../map/map-model";
import { type Patch, TileCache, tilesInView } from "../map/tiles";
import { fetchRelief } from "../stream/api";
import { flatMesh, type Shaders, type Uniforms, withSquare } from "./gpu";

/** 100 MB of textures. */
const TILES_KEPT = 384;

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

/** The server's shaded relief. */
export class ReliefLayer {
  readonly group = new Group();
  private readonly square = withSquare(new BufferGeometry());
  private readonly cache: TileCache<TileTexture>;
  private readonly pool: ReturnType<ReliefLayer["addMesh"]>[] = [];

  constructor(
    private readonly map: MapModel,
    private readonly uniforms: Uniforms,
    changed: () => void,
  ) {
    this.cache = new TileCache(
      {
        load: async ({ z, x, y }) => toTexture(await fetchRelief(z, x, y)),
        release(texture) {
          texture.dispose();
          texture.image.close();
        },
        changed,
      },
      TILES_KEPT,
    );
    // The next run at this address may have other terrain.
    map.mirror.started.listen(() => this.cache.clear());
  }

  get loading(): boolean {
    return this.cache.busy;
  }

  update(): void {
    const { view, terrain, mirror } = this.map;
    // Until the first frame, the view has not found its place.
    const patches = terrain && mirror.clock ? this.cache.patches(tilesInView(view, terrain)) : [];
    for (const { mesh } of this.pool) mesh.visible = false;
    patches.forEach((patch, index) => {
      this.pool[index] ??= this.addMesh();
      this.show(patch, this.pool[index]);
    });
  }

  private show(
    { tile, source, image }: Patch<TileTexture>,
    target: ReturnType<ReliefLayer["addMesh"]>,
  ): void {
    const { view } = this.map;
    const { left, top } = view.box();
    const x = (column: number) => (column / 2 ** tile.z - left) * view.scale;
    const y = (row: number) => (row / 2 ** tile.z - top) * view.scale;
    const part = 2 ** (source.z - tile.z);
    const [u, v] = [tile.x * part - source.x, tile.y * part - source.y];
    target.onScreen.value.set(x(tile.x), y(tile.y), x(tile.x + 1), y(tile.y + 1));
    target.inImage.value.set(u, v, u + part, v + part);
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
