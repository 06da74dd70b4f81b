// Keeps a press that was meant for one request from approving another.

const HOLD_MS = 1000;

let [isHeld, timer, releasedAt, pressedAt, focusedId] = [false, 0, 0, Infinity, ""];

const buttons = () => [.../** @type {NodeListOf<HTMLButtonElement>} */ (document.querySelectorAll("button.approve"))];

const places = () => JSON.stringify(buttons().map((it) => [it.id, it.getBoundingClientRect()]));

function release() {
  [isHeld, releasedAt] = [false, performance.now()];
  for (const it of buttons()) it.disabled = false;
  // A disabled button loses the focus. Only the same request's gets it back.
  if (focusedId && document.activeElement === document.body) document.getElementById(focusedId)?.focus({ preventScroll: true });
  focusedId = "";
}

/** Disables every Approve button for a moment. */
export function hold(focused = document.activeElement) {
  if (focused?.matches("button.approve")) focusedId = focused.id;
  isHeld = true;
  for (const it of buttons()) it.disabled = true;
  clearTimeout(timer);
  timer = setTimeout(release, HOLD_MS);
}

/**
 * Changes the page, and holds the buttons if that brought, moved or removed one.
 * @param {() => void} rearrange
 */
export function guarded(rearrange) {
  const [before, focused] = [places(), document.activeElement];
  rearrange();
  if (places() !== before) hold(focused);
}

/**
 * The properties of an Approve button. It takes only a press that began after the last hold.
 * @param {() => unknown} approve
 */
export function approving(approve) {
  return { className: "primary approve", disabled: isHeld, onclick: () => void (pressedAt >= releasedAt && approve()) };
}

addEventListener("pointerdown", (event) => (pressedAt = event.timeStamp), true);
addEventListener("keydown", (event) => (pressedAt = event.repeat ? -1 : event.timeStamp), true);
// A screen reader's click may come with no press.
addEventListener("click", () => (pressedAt = Infinity));
for (const name of ["visibilitychange", "pageshow", "resize"]) addEventListener(name, () => hold(), true);
