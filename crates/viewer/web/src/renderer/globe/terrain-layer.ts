import {
  BufferAttribute,
  BufferGeometry,
  CanvasTexture,
  DataTexture,
  DoubleSide,
  LinearFilter,
  Mesh,
  RedFormat,
  Scene,
  ShaderMaterial,
  type Texture,
  Vector2,
  Vector3,
  Vector4,
} from "three";
import type { Decal, Picture } from "../../globe/picture";
import { METRES_PER_DEGREE, RADIANS, subtract } from "../../globe/space";
import type { Imagery } from "../../globe/terrain/imagery";
import { overlaps, type Tile } from "../../globe/terrain/tile";
import { meshOf, tileCoordinates, tileIndices } from "../../globe/terrain/tile-mesh";
import type { Air } from "./air";
import { GROUND_FRAGMENT, GROUND_VERTEX, NOISE_PERIODS } from "./ground-shader";
import { landMask, paintTile } from "./tile-paint";

/** Beyond those in view. */
const MOST_SPARE_TILES = 80;
const MOST_REPAINTS_A_FRAME = 12;
/** Tiles this fine are small enough for the Earth's curve not to need all their posts. */
const LEVEL_OF_FLAT_TILES = 6;

const ACROSS = tileCoordinates();
const [ALL_POSTS, FEW_POSTS] = [tileIndices(1), tileIndices(4)];

function maskTexture({ texels, side }: ReturnType<typeof landMask>): DataTexture {
  const texture = new DataTexture(texels, side, side, RedFormat);
  texture.magFilter = texture.minFilter = LinearFilter;
  texture.needsUpdate = true;
  return texture;
}

/** One tile on the GPU. */
class Patch {
  readonly mesh: Mesh<BufferGeometry, ShaderMaterial>;
  readonly centre = new Vector3();
  /** Says what its paint shows. */
  painted = "";
  private readonly land: DataTexture;
  private readonly paint: { value: Texture };

  constructor(
    tile: Tile,
    private readonly air: Air,
    private readonly noPaint: Texture,
    noiseLatitude: number,
  ) {
    const { positions, normals, ground } = meshOf(tile);
    const { water, outside } = tile.posts;
    const isEven = (values: Float32Array) => values.every((value) => value === values[0]);
    const isPlain =
      tile.level >= LEVEL_OF_FLAT_TILES &&
      [tile.posts.heights, water, outside, tile.shallows].every(isEven);
    const geometry = new BufferGeometry()
      .setAttribute("position", new BufferAttribute(positions, 3))
      .setAttribute("normal", new BufferAttribute(normals, 3))
      .setAttribute("ground", new BufferAttribute(ground, 4))
      .setAttribute("across", new BufferAttribute(ACROSS, 2))
      .setIndex(new BufferAttribute(isPlain ? FEW_POSTS : ALL_POSTS, 1));
    this.land = maskTexture(
      outside.some(Boolean) ? landMask(tile) : { texels: Uint8Array.of(0), side: 1 },
    );
    this.paint = { value: noPaint };

    const { west, north } = tile.bounds;
    const eastward = METRES_PER_DEGREE * Math.cos(noiseLatitude * RADIANS);
    const starts = NOISE_PERIODS.flatMap((period) => [
      (west * eastward) % period,
      (-north * METRES_PER_DEGREE) % period,
    ]);
    const uniforms = {
      ...air,
      centre: { value: this.centre },
      corner: { value: new Vector3(west, north, tile.span) },
      noiseStart: { value: new Vector4().fromArray(starts) },
      noiseSize: { value: new Vector2(tile.span * eastward, tile.metres) },
      land: { value: this.land },
      paint: this.paint,
    };
    const material = new ShaderMaterial({
      uniforms,
      vertexShader: GROUND_VERTEX,
      fragmentShader: GROUND_FRAGMENT,
      side: DoubleSide,
    });
    this.mesh = new Mesh(geometry, material);
    this.mesh.frustumCulled = false;
  }

  setPaint(canvas: HTMLCanvasElement | undefined): void {
    if (this.paint.value !== this.noPaint) this.paint.value.dispose();
    this.paint.value = canvas
      ? Object.assign(new CanvasTexture(canvas), {
          flipY: false,
          premultiplyAlpha: true,
          anisotropy: this.air.noise.value.anisotropy,
        })
      : this.noPaint;
  }

  dispose(): void {
    this.setPaint(undefined);
    this.land.dispose();
    this.mesh.geometry.dispose();
    this.mesh.material.dispose();
  }
}

/** The ground and the sea, with whatever is painted on them. */
export class TerrainLayer {
  readonly scene = new Scene();
  /** Whether some tiles wait for their paint. */
  isBehind = false;
  /** Those drawn longest ago come first. */
  private readonly patches = new Map<Tile, Patch>();
  private readonly noPaint = new DataTexture(new Uint8Array(4), 1, 1);
  /** The ground's grain is true to scale at this latitude. */
  private noiseLatitude = 0;

  constructor(private readonly air: Air) {
    this.noPaint.needsUpdate = true;
  }

  update(picture: Picture, imagery: Imagery<ImageBitmap> | undefined): void {
    const latitude = Math.min(Math.abs(picture.view.place[0]), 80);
    if (picture.view.place[2] < 1e5 && Math.abs(latitude - this.noiseLatitude) > 12) {
      this.noiseLatitude = Math.round(latitude / 10) * 10;
      this.keepOnly(0);
    }
    const decals = [...picture.statics.decals, ...picture.moving.decals].sort(
      (a, b) => a.order - b.order,
    );
    let repaints = 0;
    this.isBehind = false;
    this.scene.clear();
    for (const tile of picture.tiles) {
      const known = this.patches.get(tile);
      const patch = known ?? new Patch(tile, this.air, this.noPaint, this.noiseLatitude);
      this.patches.delete(tile);
      this.patches.set(tile, patch);
      patch.centre.set(...subtract(tile.centre, picture.view.eye));
      this.scene.add(patch.mesh);

      const sheets = imagery?.over(tile.bounds, tile.level) ?? [];
      const lying = decals.filter((decal) => shows(tile, decal));
      const names = sheets.map(({ level, x, y }) => `${imagery?.template} ${level}/${x}/${y}`);
      const wanted = [...names, ...lying.map(({ key }) => key)].join();
      if (wanted === patch.painted) continue;
      // A new tile is painted at once, or its runway would blink.
      if (known && repaints++ >= MOST_REPAINTS_A_FRAME) this.isBehind = true;
      else {
        patch.setPaint(wanted ? paintTile(tile, sheets, lying) : undefined);
        patch.painted = wanted;
      }
    }
    this.keepOnly(picture.tiles.length + MOST_SPARE_TILES);
  }

  private keepOnly(count: number): void {
    for (const [tile, patch] of this.patches) {
      if (this.patches.size <= count) return;
      patch.dispose();
      this.patches.delete(tile);
    }
  }
}

/** A decal smaller than a texel or two is not worth a texture. */
function shows(tile: Tile, { bounds }: Decal): boolean {
  const size = Math.max(bounds.north - bounds.south, Math.abs(bounds.east - bounds.west));
  return size > tile.span / 300 && overlaps(tile.bounds, bounds);
}
