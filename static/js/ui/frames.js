const LONGEST_FRAME_MS = 100;

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {Promise<void> | null} */
let nextPaint = null;

/**
 * Resolves once the coming frame is painted. Slow work, such as text layout or a request, waits
 * for this so that the cards start moving first.
 */
export function afterNextPaint() {
  nextPaint ??= new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    // A hidden tab paints nothing.
    setTimeout(resolve, LONGEST_FRAME_MS);
  }).then(() => {
    nextPaint = null;
  });
  return nextPaint;
}
