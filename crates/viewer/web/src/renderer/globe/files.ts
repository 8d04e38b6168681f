// Reads glTF models and pictures from the scenario's visuals folder.

import {
  type BufferGeometry,
  Color,
  LoadingManager,
  Matrix4,
  Mesh,
  type MeshStandardMaterial,
  type Object3D,
  Vector3,
} from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { Files } from "../../globe/models/library";
import {
  FINISH,
  type Model,
  type ModelPart,
  measured,
  type Mesh as Triangles,
} from "../../globe/models/shape";
import { request } from "../../stream/api";

const IMAGERY_PATIENCE_MS = 20_000;
/** glTF's front is +z and its top +y. */
const TO_BODY_AXES = new Matrix4().set(0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1);
const NOTHING: Triangles = {
  positions: new Float32Array(),
  normals: new Float32Array(),
  paints: new Float32Array(),
  uvs: new Float32Array(),
};

function routeOf(file: string): string {
  const steps = file.replace(/^visuals\//, "").split("/");
  if (steps.includes("..")) throw new Error("its path leaves the visuals folder");
  return `files/visuals/${steps.map(encodeURIComponent).join("/")}`;
}

export const visualFiles: Files = {
  picture: async (file) => createImageBitmap(await (await request(routeOf(file), {})).blob()),
  async model(file) {
    const response = await request(routeOf(file), {});
    const folder = new URL(".", response.url).href;
    const manager = new LoadingManager().setURLModifier((address) => {
      const isLocal =
        /^(data|blob):/.test(address) || new URL(address, folder).origin === location.origin;
      if (!isLocal) throw new Error("it refers to another host");
      return address;
    });
    const { scene } = await new GLTFLoader(manager).parseAsync(
      await response.arrayBuffer(),
      folder,
    );
    return modelOf(scene);
  },
};

/** Each named node becomes a part, which moves if it has the name of one that the object reports. */
export function modelOf(scene: Object3D): Model {
  const parts: ModelPart[] = [];
  const visit = (node: Object3D, parent: number | undefined) => {
    const placing = TO_BODY_AXES.clone().multiply(node.matrixWorld);
    const pivot = new Vector3().setFromMatrixPosition(placing).toArray();
    const mesh =
      node instanceof Mesh ? trianglesOf(node.geometry, node.material, placing) : NOTHING;
    const index = parts.push({ name: node.name.toLowerCase() || "body", parent, pivot, mesh }) - 1;
    for (const child of node.children) visit(child, index);
  };
  scene.updateMatrixWorld(true);
  visit(scene, undefined);
  const model = measured(parts);
  if (!(model.radius > 0 && Number.isFinite(model.radius)))
    throw new Error("it has no triangles to draw");
  return model;
}

function trianglesOf(
  source: BufferGeometry,
  material: MeshStandardMaterial,
  placing: Matrix4,
): Triangles {
  const geometry = (source.index ? source.toNonIndexed() : source.clone()).applyMatrix4(placing);
  if (!geometry.hasAttribute("normal")) geometry.computeVertexNormals();
  const { count } = geometry.getAttribute("position");
  const read = (name: string, size: number, otherwise: number) => {
    const attribute = geometry.attributes[name];
    return Float32Array.from(
      { length: count * size },
      (_, at) => attribute?.getComponent(Math.floor(at / size), at % size) ?? otherwise,
    );
  };
  const colours = read("color", 3, 1);
  const paints = new Float32Array(4 * count).fill(FINISH.plain);
  for (let at = 0; at < count; at++) {
    new Color()
      .fromArray(colours, 3 * at)
      .multiply(material.color)
      .convertLinearToSRGB()
      .toArray(paints, 4 * at);
  }
  const picture = material.map?.image as ImageBitmap | undefined;
  return {
    positions: read("position", 3, 0),
    normals: read("normal", 3, 0),
    uvs: read("uv", 2, 0),
    paints,
    picture,
  };
}

/** As an image, since the page's content policy lets nothing else come from another host. */
export async function fetchImagery(address: string): Promise<ImageBitmap> {
  const image = Object.assign(new Image(), { crossOrigin: "anonymous", src: address });
  const timer = setTimeout(() => image.removeAttribute("src"), IMAGERY_PATIENCE_MS);
  await image.decode().finally(() => clearTimeout(timer));
  return createImageBitmap(image);
}
