import { printable } from "../../elements/names";
import { Signal } from "../../signal";
import * as air from "./air";
import { BUILDINGS } from "./buildings";
import * as ground from "./ground";
import { attackHelicopter, helicopter } from "./helicopters";
import { MARKERS } from "./markers";
import { person } from "./people";
import * as sea from "./sea";
import { LIVERY, type Model, model, Shape } from "./shape";
import type { Size } from "./walls";

const MOST_MODELS = 400;

export const MOVERS: Record<string, (posture: string) => Model> = {
  tank: ground.tank,
  carrier: ground.carrier,
  howitzer: ground.howitzer,
  truck: ground.truck,
  tanker: ground.tanker,
  "air-defence": ground.airDefence,
  car: ground.car,
  helicopter,
  "attack-helicopter": attackHelicopter,
  fighter: air.fighter,
  "light-aircraft": air.lightAircraft,
  transport: air.transport,
  drone: air.drone,
  "patrol-boat": sea.patrolBoat,
  corvette: sea.corvette,
  ferry: sea.ferry,
  submarine: sea.submarine,
  soldier: (posture) => person(posture, true),
  walker: (posture) => person(posture, false),
  "small-missile": () => air.missile(1.6),
  missile: () => air.missile(3.4),
  "large-missile": () => air.missile(5.5),
  shell: () => air.missile(0.8, false),
  "drop-tank": air.dropTank,
  pod: air.pod,
  crate: () => model(new Shape().box(LIVERY, [-1, 1], [-1, 1], [0, 2])),
};

const GENERATED = new Map<string, (size: Size, posture: string) => Model>([
  ...Object.entries(MOVERS).map(
    ([name, build]) => [name, (_: Size, posture: string) => build(posture)] as const,
  ),
  ...Object.entries({ ...BUILDINGS, ...MARKERS }),
]);

const USUAL_SIZE: Size = { length: 10, width: 10, height: 5 };

/** Reads what is in the scenario's `visuals` folder. */
export interface Files {
  model(file: string): Promise<Model>;
  picture(file: string): Promise<ImageBitmap>;
}

/** Makes each model once, and keeps those used last. Nothing here waits for a file. */
export class Library {
  /** A file has arrived, or has failed to. */
  readonly changed = new Signal();
  loading = 0;
  private readonly made = new Map<string, Model>();
  private readonly models = new Map<string, Model | undefined>();
  private readonly pictures = new Map<string, ImageBitmap | undefined>();

  constructor(
    private readonly files: Files,
    private readonly warn: (text: string) => void,
  ) {}

  named(name: string, size?: Size, posture = "standing"): Model {
    const key = size ? `${name} ${size.length} ${size.width} ${size.height}` : `${name} ${posture}`;
    return this.keep(key, () => {
      const build = GENERATED.get(name);
      if (build) return build(size ?? USUAL_SIZE, posture);
      const names = [...GENERATED.keys()].join(", ");
      this.warn(
        `There is no model "${printable(name)}", so a crate is drawn. Use one of: ${names}.`,
      );
      return this.named("crate");
    });
  }

  keep(key: string, build: () => Model): Model {
    const known = this.made.get(key);
    if (known) return known;
    const built = build();
    this.made.set(key, built);
    return built;
  }

  /** Between frames, forgets the oldest of the models that the last frame did not use. */
  trim(used: ReadonlySet<Model>): void {
    for (const [key, made] of this.made) {
      if (this.made.size <= MOST_MODELS) return;
      if (!used.has(made)) this.made.delete(key);
    }
  }

  /** Nothing until it has arrived, or if it is missing or broken. */
  modelIn(file: string): Model | undefined {
    return this.load(this.models, file, this.files.model, "a stock model is drawn");
  }

  pictureIn(file: string): ImageBitmap | undefined {
    return this.load(this.pictures, file, this.files.picture, "plain colour is drawn");
  }

  private load<T>(
    loaded: Map<string, T | undefined>,
    file: string,
    read: (file: string) => Promise<T>,
    instead: string,
  ): T | undefined {
    if (loaded.has(file)) return loaded.get(file);
    loaded.set(file, undefined);
    this.loading++;
    read(file)
      .then((result) => loaded.set(file, result))
      .catch((error: Error) => {
        const cause = printable(error.message, 300);
        this.warn(
          `"${printable(file)}" could not be read, so ${instead}: ${cause}. Mend it, and reload the page.`,
        );
      })
      .finally(() => {
        this.loading--;
        this.changed.emit();
      });
    return undefined;
  }
}
