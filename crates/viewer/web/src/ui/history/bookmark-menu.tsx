import { useLayoutEffect, useRef } from "preact/hooks";
import type { Timeline } from "../../history/api";
import { shortTime } from "../../history/scale";
import type { Traveller } from "../../history/traveller";
import { IconButton } from "../icon-button";

const LONGEST_NAME = 100;

/** Adds, renames, removes and goes to bookmarks. */
export function BookmarkMenu({
  traveller,
  timeline,
}: {
  traveller: Traveller;
  timeline: Timeline;
}) {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);
  const bookmarks = [...timeline.bookmarks].sort((a, b) => a.time - b.time);
  return (
    <section
      class="card timeline-menu"
      aria-label="Bookmarks"
      onKeyDown={({ key }) => key === "Escape" && traveller.show({})}
    >
      <h2>Bookmarks</h2>
      <ul>
        {bookmarks.map((bookmark) => (
          <li key={bookmark.name}>
            <button
              type="button"
              class="moment"
              aria-label={`Go to ${bookmark.name}`}
              title="Go there"
              onClick={() => traveller.goTo(bookmark.time)}
            >
              {shortTime(bookmark.time)}
            </button>
            <input
              aria-label={`Rename ${bookmark.name}`}
              title="Rename"
              maxLength={LONGEST_NAME}
              defaultValue={bookmark.name}
              onChange={async ({ currentTarget }) => {
                await traveller.renameBookmark(bookmark, currentTarget.value);
                currentTarget.value = bookmark.name;
              }}
            />
            <IconButton
              icon="close"
              label={`Remove ${bookmark.name}`}
              onClick={() => traveller.removeBookmark(bookmark.name)}
            />
          </li>
        ))}
      </ul>
      <form
        onSubmit={async (event) => {
          event.preventDefault();
          const form = event.currentTarget;
          if (await traveller.addBookmark(field.current?.value)) form.reset();
        }}
      >
        <input
          ref={field}
          class="field"
          aria-label="New bookmark's name"
          placeholder="Name this moment"
          maxLength={LONGEST_NAME}
        />
        <button type="submit" class="push primary">
          Add at {shortTime(traveller.time)}
        </button>
      </form>
    </section>
  );
}
