import { useLayoutEffect, useRef } from "preact/hooks";
import { input } from "../input";
import { Backdrop } from "./backdrop";
import { focusFirst, focusOnHover, steer } from "./focus";
import { LogoScreen } from "./logo-screen";
import { MenuScreen } from "./menu-screen";
import type { Shell } from "./shell";
import "./screens.css";
import "./pages.css";

const LOGO_PICTURE_MS = 4000;
const MENU_PICTURE_MS = 10_000;
const LEAVES_A_FIELD = new Map<string, "up" | "down">([
  ["ArrowUp", "up"],
  ["ArrowDown", "down"],
]);

/** The logo screen and the menus. It is modal, so the simulation under it gets no input. */
export function Front({ shell }: { shell: Shell }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const { screen, way, showsFaults } = shell;
  useLayoutEffect(() => {
    const root = dialog.current;
    if (!root) return;
    root.showModal();
    return input.onAction((action) => (action === "back" ? shell.back() : steer(root, action)));
  }, []);
  useLayoutEffect(() => {
    if (!dialog.current) return;
    // A second press of whatever chose the scenario must not cancel it.
    if (screen === "menu") focusFirst(dialog.current);
    else dialog.current.focus();
  }, [screen, way, showsFaults, shell.menus === undefined]);

  const isOverRun = screen === "menu" && shell.session !== undefined;
  return (
    <dialog
      ref={dialog}
      class="front"
      aria-label="Theatrum"
      tabIndex={-1}
      data-screen={isOverRun ? "pause" : screen}
      onCancel={(event) => event.preventDefault()}
      onClose={({ currentTarget }) => currentTarget.isConnected && currentTarget.showModal()}
      onPointerMove={focusOnHover}
      onKeyDown={(event) => {
        // The input maps leave a text field's keys alone.
        const action = LEAVES_A_FIELD.get(event.key);
        const isInField = event.target instanceof Element && event.target.matches("input, select");
        if (action && isInField && steer(event.currentTarget, action)) event.preventDefault();
      }}
    >
      {!isOverRun && <Backdrop periodMs={screen === "logo" ? LOGO_PICTURE_MS : MENU_PICTURE_MS} />}
      {screen === "logo" ? <LogoScreen shell={shell} /> : <MenuScreen shell={shell} />}
    </dialog>
  );
}
