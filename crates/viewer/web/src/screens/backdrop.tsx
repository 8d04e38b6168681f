import { useEffect, useState } from "preact/hooks";
import { fetchPictures } from "./api";

/** Shows the pictures in turn, each for so long. One that cannot be read is passed over. */
export function Backdrop({ periodMs }: { periodMs: number }) {
  const [count, setCount] = useState(0);
  const [turn, setTurn] = useState(0);
  // The newest fades in over the one before.
  const [shown, setShown] = useState<string[]>([]);
  useEffect(() => {
    fetchPictures().then(
      (pictures) => setCount(pictures.count),
      () => {},
    );
  }, []);
  useEffect(() => {
    if (count === 0) return;
    const image = new Image();
    const address = `api/v1/pictures/${turn % count}`;
    image.onload = () =>
      setShown((old) => [...old.slice(-1).filter((other) => other !== address), address]);
    image.onerror = () => turn < count && setTurn(turn + 1);
    image.src = address;
  }, [count, turn]);
  useEffect(() => {
    const timer = count > 1 ? setTimeout(() => setTurn(turn + 1), periodMs) : undefined;
    return () => clearTimeout(timer);
  }, [count, turn, periodMs]);
  return (
    <div class="backdrop">
      {shown.map((address) => (
        <img key={address} src={address} alt="" />
      ))}
    </div>
  );
}
