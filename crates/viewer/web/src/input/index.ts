import { Input } from "./input";
import { listen } from "./listening";

export type { Screen, ScreenAction } from "./input";

/** The page has one keyboard, so it has one of these, which outlives any run. */
export const input = new Input();

/** To be called once, before anything else listens for keys. */
export const startInput = () => listen(input);
