import { randomUUID } from 'node:crypto';

/** An id's time can differ from its instance's start, since ids keep their order and a heavy start keeps its id. */
export const ID_SLACK_MS = 3_600_000;

let lastTime = 0;
let count = 0;

/** Lower-case letters and digits that sort by time, which keeps indexes compact and lists in order. */
export function newId(now: number): string {
  count = now > lastTime ? 0 : count + 1;
  // After a clock that was far ahead is put right, searches by time would miss ids that stayed ahead with it.
  lastTime = lastTime - now > ID_SLACK_MS ? now : Math.max(lastTime, now);
  const time = firstIdAt(lastTime);
  return `${time}${count.toString(36).padStart(3, '0')}${randomUUID().slice(-12)}`;
}

/** No id that was made from this time on sorts before it. */
export function firstIdAt(time: number): string {
  return Math.max(0, Math.floor(time)).toString(36).padStart(9, '0');
}
