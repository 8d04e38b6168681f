import { useEffect, useState } from "preact/hooks";
import type { Signal } from "../signal";

/**
 * Renders the component again when any of the signals fires: at once, and then no more often than
 * every `intervalMs`. The signals must stay the same for the component's life. Gives a number that
 * rises each time.
 */
export function useSignals(signals: Pick<Signal<unknown>, "listen">[], intervalMs = 0): number {
  const [revision, setRevision] = useState(0);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let missed = false;
    const refresh = () => {
      missed = timer !== undefined;
      if (missed) return;
      setRevision((previous) => previous + 1);
      timer = setTimeout(() => {
        timer = undefined;
        if (missed) refresh();
      }, intervalMs);
    };
    const subscriptions = signals.map((signal) => signal.listen(refresh));
    // Something may have happened between the first render and this subscription.
    refresh();
    return () => {
      clearTimeout(timer);
      for (const end of subscriptions) end();
    };
  }, []);
  return revision;
}
