import { useCallback, useState } from "preact/hooks";
import { type Span, timeAt } from "../../history/scale";

/** Makes an element a time axis: a press or a drag on it calls `go`. */
export function useScrubbing(span: Span, go: (time: number) => void) {
  const [hover, setHover] = useState<number>();
  const [width, setWidth] = useState(1);
  const ref = useCallback((element: HTMLElement | null) => {
    if (!element) return;
    const resizing = new ResizeObserver(() => setWidth(Math.max(element.clientWidth, 1)));
    resizing.observe(element);
    return () => resizing.disconnect();
  }, []);
  type Pointing = PointerEvent & { currentTarget: HTMLElement };
  const timeOf = ({ currentTarget, clientX }: Pointing) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return timeAt(span, (clientX - left) / width);
  };
  const handlers = {
    ref,
    onPointerDown(event: Pointing) {
      if (event.button !== 0) return;
      // It would take the focus, and Space would stop meaning "pause".
      event.preventDefault();
      event.currentTarget.setPointerCapture(event.pointerId);
      go(timeOf(event));
    },
    onPointerMove(event: Pointing) {
      setHover(timeOf(event));
      if (event.currentTarget.hasPointerCapture(event.pointerId)) go(timeOf(event));
    },
    onPointerLeave: () => setHover(undefined),
  };
  return { hover, width, handlers };
}
